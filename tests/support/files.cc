#include "tests/support/files.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "common/errors.h"

#include "common/machine.h"

namespace edgewise::test {

namespace fs = std::filesystem;

namespace {

// No test may read or leave anything in the state folder of the person who runs it.
// NOLINTBEGIN(bugprone-throwing-static-initialization): no test can run without it
const Scratch state_home;
// NOLINTNEXTLINE(concurrency-mt-unsafe): before main
[[maybe_unused]] const int is_set = setenv("XDG_STATE_HOME", state_home.Path("").c_str(), 1);
// NOLINTEND(bugprone-throwing-static-initialization)

}  // namespace

Scratch::Scratch() {
  std::string pattern = fs::temp_directory_path() / "edgewise-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) FailWithErrno(errno, pattern);
  folder_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

std::string Scratch::Write(const std::string& name, std::string_view text) const {
  std::ofstream(Path(name), std::ios::binary) << text;
  return Path(name);
}

std::vector<std::string> Scratch::Names() const {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

std::vector<std::string> FilesUnder(const fs::path& folder, const std::string& ending) {
  std::vector<std::string> files;
  std::error_code none;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, none)) {
    if (entry.is_regular_file(none) && entry.path().string().ends_with(ending))
      files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

std::string ReadFile(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

std::vector<std::vector<std::string>> ParseCsv(const std::string& text) {
  std::vector<std::vector<std::string>> rows;
  std::vector<std::string> row(1);
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') {
      if (!quoted && i > 0 && text[i - 1] == '"') row.back() += c;
      quoted = !quoted;
    } else if (quoted || (c != ',' && c != '\n' && c != '\r')) {
      row.back() += c;
    } else if (c == ',') {
      row.emplace_back();
    } else if (c == '\n') {
      rows.push_back(row);
      row = {""};
    }
  }
  return rows;
}

fs::path SourceFolder() { return Environment("EDGEWISE_BUNDLE").value_or(EDGEWISE_SOURCE); }

std::string ProgramPath(const std::string& name) {
  return fs::path(Environment("EDGEWISE_BUNDLE").value_or(EDGEWISE_BUILD)) / "bin" / name;
}

std::optional<fs::path> DataFolder() {
  const fs::path folder = Environment("EDGEWISE_DATA").value_or("");
  return fs::is_directory(folder) ? std::optional(folder) : std::nullopt;
}

}  // namespace edgewise::test
