// Gathers the cells that are to be kept of the files, whatever their format.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <string>
#include <vector>

#include "graph/assembler.h"

namespace edgewise::graph {

struct Attribute {
  std::string key;
  std::string value;
};

// Columns go by their names, so the parts of a graph may have different ones. Cells may come in any
// order of rows.
class CellTable {
 public:
  static constexpr std::size_t kDropped = ~std::size_t{0};

  explicit CellTable(std::vector<std::string> wanted) : wanted_(std::move(wanted)) {}

  // Beside those, from now on.
  void Want(std::string name) {
    if (!WantsAll(wanted_)) wanted_.push_back(std::move(name));
  }

  // All that it has been asked for, kept or not.
  const std::vector<std::string>& names() const { return names_; }

  // For Set. Of a header, a name that comes again gets a number.
  std::size_t Column(std::string_view name);
  std::vector<std::size_t> Columns(std::span<const std::string> header);

  void Set(std::size_t column, std::uint32_t row, std::string_view cell);
  // That which a file gives it.
  void NoteType(std::size_t column, const std::string& type);

  // With so many cells each. `place_of` says which a row's is; without it, that is its own number.
  std::vector<KeptColumn> Finish(std::size_t count,
                                 std::span<const std::uint32_t> place_of = {}) &&;

 private:
  struct Gathered {
    std::string name;
    Strings cells;
    std::vector<std::uint32_t> rows;  // By cell.
    std::vector<std::string> types;
  };

  std::vector<std::string> wanted_;
  std::vector<std::string> names_;
  absl::flat_hash_map<std::string, std::size_t> column_of_;
  std::vector<Gathered> columns_;
};

// A reader sets the cells of a row while it is the current one, and ends it. Then, or later, it
// links that row to what the assembler has made of it.
class Keeper {
 public:
  // Keeps both references.
  Keeper(const ReadOptions& options, GraphAssembler& graph);

  bool is_on() const { return is_on_; }
  bool is_asked() const { return !options_.keep_columns.empty(); }

  // The files name more than ends and weights. Unless it is asked, that must be said before the
  // first edge goes into the graph, and that is when Begin is due.
  void NoteMore() { has_more_ = true; }
  // The rows have keys. Those are kept even unasked, since a list of edges may go by them. It is
  // due before the first row.
  void NoteKeys();
  void LookForKeys(std::span<const Attribute> of_first_row);
  void Begin();

  CellTable& of_rows() { return of_rows_; }
  std::uint32_t row() const { return row_count_; }
  void Describe(std::span<const Attribute> attributes, std::string_view weight_name);
  void EndRow();
  // To the edge that was added last.
  void Link(std::uint32_t row);
  void EndLinkedRow() {
    if (!is_on_) return;
    EndRow();
    Link(row_count_ - 1);
  }

  // The same for vertices. Each returns the row.
  CellTable& of_vertices() { return of_vertices_; }
  std::uint32_t NewVertexRow();
  std::uint32_t DescribeVertex(std::span<const Attribute> attributes);
  void LinkVertex(std::uint32_t row, VertexId v) { vertex_of_[row] = v; }

  void set_srid(std::uint32_t srid) { srid_ = srid; }
  // That of a column of ids. It counts even if nothing else is kept.
  void NoteIdType(const std::string& type);

  // Refuses a column that was asked for, and that no file has.
  KeptInput Finish(const AssembledGraph& assembled) &&;

 private:
  const ReadOptions& options_;
  GraphAssembler& graph_;
  bool is_on_;
  bool has_more_ = false;
  bool has_keys_ = false;
  bool has_begun_ = false;
  CellTable of_rows_;
  CellTable of_vertices_;
  std::uint32_t row_count_ = 0;
  std::vector<InputRow> rows_;  // Until the end, these have the assembler's rows for edges.
  std::vector<VertexId> vertex_of_;
  std::uint32_t srid_ = 0;
  std::vector<std::string> id_types_;
};

}  // namespace edgewise::graph
