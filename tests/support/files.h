// Files that tests make, and the folders that they read.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace edgewise::test {

// A new folder, removed with this object.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::string Path(const std::string& name) const { return folder_ / name; }
  // Returns the path.
  std::string Write(const std::string& name, std::string_view text) const;
  // Sorted.
  std::vector<std::string> Names() const;

 private:
  std::filesystem::path folder_;
};

// At any depth, sorted.
std::vector<std::string> FilesUnder(const std::filesystem::path& folder,
                                    const std::string& ending = "");

// Empty if there is no such file.
std::string ReadFile(const std::filesystem::path& path);

// With quotes undone.
std::vector<std::vector<std::string>> ParseCsv(const std::string& text);

// In a bundle for another machine, both are under the folder that EDGEWISE_BUNDLE names.
std::filesystem::path SourceFolder();
std::string ProgramPath(const std::string& name = "edgewise");
// The folder that EDGEWISE_DATA names, if it is there.
std::optional<std::filesystem::path> DataFolder();

}  // namespace edgewise::test
