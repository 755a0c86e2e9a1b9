#include "graph/io/sources/parts.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <utility>

#include "common/errors.h"
#include "common/text.h"
#include "graph/io/limits.h"
#include "graph/io/sources/archive.h"
#include "graph/io/sources/codecs.h"

namespace edgewise::graph {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

constexpr std::string_view kSpreadsheet =
    "a spreadsheet; save the sheet that holds the edges as CSV, and read that";

struct Binary {
  std::string_view signature;
  std::string_view meaning;
};

constexpr std::array kBinaries = {
    Binary{"PARE\x15", "an encrypted Parquet file; save its edges without encryption"},
    Binary{"FEA1\0"sv, "of Feather's first version; save it again, which gives an Arrow file"},
    Binary{"SQLite format 3\0"sv, "an SQLite database; write its edges as CSV, and read that"},
    Binary{"\xD0\xCF\x11\xE0", kSpreadsheet},
    Binary{"7z\xBC\xAF\x27\x1C", "a 7z archive; unpack it first"},
    Binary{"Rar!\x1A\x07", "a RAR archive; unpack it first"},
    Binary{"\x04\x22\x4D\x18", "compressed with LZ4; unpack it first"},
};

// Excel, OpenDocument and Numbers files are zip archives, with paths that start like these.
constexpr std::array kSpreadsheetPaths = {
    "[Content_Types].xml"sv, "_rels/"sv, "docProps/"sv, "xl/"sv, "mimetype"sv, "Index/Document"sv};

// What lies beside the parts of a graph: markers and checksums, and notes for the reader.
bool IsNoPart(const fs::path& path) {
  const auto is_hidden = [](const std::string& name) {
    return (name.starts_with('.') && name != "." && name != "..") || name.starts_with('_');
  };
  if (std::ranges::any_of(path, is_hidden)) return true;
  const std::string name = Lowercase(path.filename().string());
  const std::string word = name.substr(0, name.find('.'));
  if (word == "readme" || word == "license" || name == "thumbs.db" || name == "desktop.ini")
    return true;
  // KONECT puts meta.NAME and ent.NAME beside its out.NAME.
  const std::string ending = FileName(name).ending;
  return (word == "meta" || word == "ent") && word != name && ending != ".csv" &&
         ending != ".tsv" && ending != ".txt";
}

std::vector<fs::path> FilesIn(const fs::path& folder) {
  std::vector<fs::path> files;
  try {
    using Walk = fs::recursive_directory_iterator;
    for (Walk entry(folder); entry != Walk(); ++entry) {
      const bool is_folder = entry->is_directory() && !entry->is_symlink();
      if (is_folder && !IsNoPart(entry->path().filename())) continue;
      entry.disable_recursion_pending();
      files.push_back(entry->path());
    }
  } catch (const fs::filesystem_error& error) {
    FailWithErrno(error.code().value(), Printable(folder.string()));
  }
  // Those of Graphalytics say how to read the others, so they go first.
  const auto others = std::ranges::partition(
      files, [](const fs::path& file) { return FileName(file.native()).ending == ".properties"; });
  std::ranges::sort(files.begin(), others.begin(), NaturalLess, &fs::path::native);
  std::ranges::sort(others, NaturalLess, &fs::path::native);
  return files;
}

class Unpacker {
 public:
  Unpacker(const PartReader& read, Replaced* replaced) : read_(read), replaced_(replaced) {}

  void Unpack(Input& input, int depth = 0) {
    if (depth > kMaxArchiveNesting) {
      Reject("{}: archives are nested more than {} deep; unpack the file first", input.name(),
             kMaxArchiveNesting);
    }
    if (ByteSource source = Decompressed(input)) {
      Input unpacked(input.name(), std::move(source));
      Unpack(unpacked, depth + 1);
    } else if (const std::unique_ptr<Archive> archive = Archive::Open(input)) {
      UnpackArchive(*archive, input.name(), depth);
    } else {
      for (const auto& [signature, meaning] : kBinaries) {
        if (input.Peek(signature.size()) == signature)
          Reject("{}: this is {}", input.name(), meaning);
      }
      ++parts_;
      read_(input);
    }
  }

  void UnpackFolder(const fs::path& folder) {
    for (const fs::path& file : FilesIn(folder)) {
      if (file.filename() == "_delta_log" || file.filename() == ".hoodie") {
        Reject(
            "{}: this is a Delta or Hudi table, whose files also hold rows that were deleted; "
            "export it as plain Parquet",
            Printable(file.parent_path().string()));
      }
      if (IsNoPart(file.filename())) {
        left_out_.push_back(file.lexically_relative(folder));
        continue;
      }
      if (std::error_code error; !fs::is_regular_file(file, error))
        Reject("{}: this is no plain file; name the parts one by one", Printable(file.string()));
      Input input = Input::Open(file);
      Unpack(input);
    }
  }

  std::vector<std::string> Finish(const std::string& name) && {
    if (parts_ == 0) Reject("{}: there is no file in it to read a graph from", name);
    return std::move(left_out_);
  }

 private:
  void UnpackArchive(Archive& archive, const std::string& name, int depth) {
    std::map<fs::path, std::uint64_t> numbers;  // Of the last member that had each path.
    std::string updated;
    for (std::uint64_t number = 0; const auto path = archive.NextFile(); ++number) {
      const auto starts_path = [&](std::string_view start) { return path->starts_with(start); };
      if (std::ranges::any_of(kSpreadsheetPaths, starts_path))
        Reject("{}: this is {}", name, kSpreadsheet);
      if (IsNoPart(*path)) {
        left_out_.push_back(*path);
        continue;
      }
      if (replaced_ != nullptr && replaced_->contains({name, number})) continue;
      const auto [earlier, is_new] =
          numbers.try_emplace(fs::path(*path).lexically_normal(), number);
      if (!is_new) {
        updated = *path;
        if (replaced_ != nullptr) replaced_->emplace(name, std::exchange(earlier->second, number));
      }
      if (!updated.empty()) continue;
      Input file(path->empty() ? name : name + '/' + Printable(*path),
                 [&](std::span<char> out) { return archive.Read(out); });
      Unpack(file, depth + 1);
    }
    if (updated.empty()) return;
    Reject(
        "{}: {} is replaced by a later member of that name; name the archive as a file, or unpack "
        "it",
        name, Quoted(updated));
  }

  const PartReader& read_;
  Replaced* const replaced_;
  std::size_t parts_ = 0;
  std::vector<std::string> left_out_;
};

}  // namespace

std::vector<std::string> ForEachPart(const std::string& path, const PartReader& read,
                                     Replaced* replaced) {
  if (std::error_code error; path == "-" || !fs::is_directory(path, error)) {
    Input input = Input::Open(path);
    return ForEachPart(input, read, replaced);
  }
  Unpacker unpacker(read, replaced);
  unpacker.UnpackFolder(path);
  return std::move(unpacker).Finish(Printable(path));
}

std::vector<std::string> ForEachPart(Input& input, const PartReader& read, Replaced* replaced) {
  Unpacker unpacker(read, replaced);
  unpacker.Unpack(input);
  return std::move(unpacker).Finish(input.name());
}

}  // namespace edgewise::graph
