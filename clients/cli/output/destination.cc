#include "clients/cli/output/destination.h"

#include <filesystem>

#include "clients/cli/output/console.h"
#include "common/errors.h"
#include "common/text.h"

namespace edgewise::cli {

Destination::Destination(const std::string& path)
    : out_([this](std::string_view text) { file_ ? file_->Write(text) : Print(text); }) {
  if (path != "-") file_.emplace(path);
}

void Destination::Commit() {
  out_.Flush();
  if (file_) file_->Commit();
  for (const std::string& warning : out_.warnings()) Console::Warn(warning);
}

void CheckNotAnInput(const std::string& what, const std::string& path,
                     const std::vector<std::string>& inputs) {
  namespace fs = std::filesystem;
  std::error_code missing;
  if (!fs::is_regular_file(path, missing)) return;
  for (const std::string& input : inputs) {
    bool is_read = fs::equivalent(path, input, missing);
    // It may be a part in a folder.
    for (fs::path inner = fs::canonical(path, missing); inner.has_relative_path();) {
      inner = inner.parent_path();
      is_read = is_read || fs::equivalent(inner, input, missing);
    }
    if (is_read) Reject("{} would overwrite the input {}; choose another name", what, Quoted(path));
  }
}

Parameter SpreadsheetFlag() {
  return {.name = "--spreadsheet",
          .help = "In CSV and TSV, put ' before ids that a spreadsheet would run (default)"};
}

Parameter NoSpreadsheetFlag() {
  return {.name = "--no-spreadsheet", .help = "Write such ids as they are"};
}

graph::Formulas FormulasOf(const Arguments& arguments, bool has_cells) {
  if (!has_cells)
    arguments.Forbid({"--spreadsheet", "--no-spreadsheet"}, "goes with CSV and TSV only");
  return arguments.Either("--spreadsheet", "--no-spreadsheet").value_or(true)
             ? graph::Formulas::kGuard
             : graph::Formulas::kLeave;
}

}  // namespace edgewise::cli
