// Where a command writes a table or a graph: standard output, or a file that appears whole.
#pragma once

#include <optional>
#include <string>

#include "clients/cli/parsing/command.h"
#include "common/atomic_file.h"
#include "graph/io/output.h"
#include "graph/io/table/row_writer.h"

namespace edgewise::cli {

class Destination {
 public:
  // "-" is standard output. Opens a file at once, so that a bad path is found before hours of work.
  explicit Destination(const std::string& path);
  Destination(const Destination&) = delete;
  Destination& operator=(const Destination&) = delete;
  ~Destination() = default;

  bool Replaces(const AtomicFile& other) const { return file_ && file_->Replaces(other); }
  graph::Output& out() { return out_; }
  // Also shows the writer's warnings.
  void Commit();

 private:
  std::optional<AtomicFile> file_;
  graph::Output out_;
};

// Refuses a `path` that is one of the `inputs`. `what` names it in the message.
void CheckNotAnInput(const std::string& what, const std::string& path,
                     const std::vector<std::string>& inputs);

Parameter SpreadsheetFlag();
Parameter NoSpreadsheetFlag();
// Refuses those flags unless the output `has_cells`.
graph::Formulas FormulasOf(const Arguments& arguments, bool has_cells);

}  // namespace edgewise::cli
