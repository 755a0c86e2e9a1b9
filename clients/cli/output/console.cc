#include "clients/cli/output/console.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "common/atomic_file.h"
#include "common/errors.h"

namespace edgewise::cli {

void Print(std::string_view text) {
  if (!WriteAll(STDOUT_FILENO, text)) FailWithErrno(errno, "cannot write to standard output");
}

void PrintColumns(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i + 1 < row.size(); ++i)
      text += fmt::format("{:{}}  ", row[i], widths[i]);
    text += row.back() + '\n';
  }
  Print(text);
}

void PrintAside(std::string_view text) { WriteAll(STDERR_FILENO, text); }

Parameter QuietFlag() {
  return {.name = "--quiet",
          .help = "Leave only warnings and errors on standard error",
          .short_name = "-q"};
}

Parameter JsonFlag() { return {.name = "--json", .help = "Print JSON"}; }

void Console::Note(std::string_view text) const {
  if (!quiet_) PrintAside(fmt::format("{}\n", text));
}

void Console::Warn(std::string_view text) { PrintAside(fmt::format("warning: {}\n", text)); }

}  // namespace edgewise::cli
