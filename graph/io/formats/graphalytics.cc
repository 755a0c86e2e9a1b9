#include "graph/io/formats/graphalytics.h"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <utility>

#include "common/errors.h"
#include "graph/io/format.h"
#include "graph/io/formats/weight_attribute.h"
#include "graph/io/table/cells.h"
#include "graph/io/table/names.h"
#include "graph/io/vertex_list.h"
#include "graph/io/word_reader.h"

namespace edgewise::graph {
namespace {

std::string StemOf(const std::string& path) {
  return std::filesystem::path(FileName(path).stem).lexically_normal();
}

bool IsFile(const std::string& path) {
  std::error_code missing;
  return std::filesystem::is_regular_file(path, missing);
}

}  // namespace

constexpr Format kGraphalytics = {
    .name = "graphalytics", .endings = {".v", ".e", ".properties"}, .takes = Format::kWeightColumn};

std::vector<std::string> WithGraphalyticsCompanions(const std::vector<std::string>& paths,
                                                    const ReadOptions& options) {
  if (!options.format.empty() && &FormatNamed(options.format) != &kGraphalytics) return paths;
  std::vector<std::string> all = paths;
  for (const std::string& path : paths) {
    if (FormatByEnding(path) != &kGraphalytics) continue;
    const FileName name(path);
    for (const std::string_view ending : kGraphalytics.endings) {
      const auto is_it = [&](const std::string& other) {
        return StemOf(other) == StemOf(path) && FileName(other).ending == ending;
      };
      if (std::ranges::any_of(all, is_it)) continue;
      const std::string plain = name.stem + std::string(ending);
      const std::array candidates = {plain + name.compression, plain};
      const auto* const found = std::ranges::find_if(candidates, IsFile);
      if (found != candidates.end()) all.push_back(*found);
    }
  }
  // The properties say how to read the edges, so they go first.
  const auto is_properties = [](const std::string& path) {
    return FileName(path).ending == ".properties";
  };
  std::vector<std::string> ordered;
  std::ranges::copy_if(all, std::back_inserter(ordered), is_properties);
  std::ranges::remove_copy_if(all, std::back_inserter(ordered), is_properties);
  return ordered;
}

void GraphalyticsReader::Read(LineReader& file) {
  const FileName name(file.name());
  Files& files = by_stem_.try_emplace(StemOf(file.name()), reading_).first->second;
  const auto take_as = [&](std::string& role) {
    if (!role.empty())
      Reject("{} and {} play the same part in one graph; name only one", role, file.name());
    role = file.name();
  };
  if (name.ending == ".v") {
    take_as(files.vertex_file);
    ForEachListedVertex(file,
                        [&](const ListedVertex& vertex) { files.vertices.Declare(vertex.id); });
  } else if (name.ending == ".properties") {
    take_as(files.property_file);
    ReadProperties(file, files);
  } else {
    take_as(files.edge_file);
    ReadEdges(file, files);
  }
}

void GraphalyticsReader::Finish() {
  for (auto& [stem, files] : by_stem_) AddToGraph(files);
  by_stem_.clear();
}

std::size_t GraphalyticsReader::WeightColumn(const Files& files) const {
  const ReadOptions& options = reading_.options;
  const Row& names = files.property_names;
  if (names.empty() || (!options.weight_column.empty() && !IsName(options.weight_column)))
    return WeightPosition(options, files.edge_file);
  const std::string name =
      options.weight_column.empty() ? files.weight_name : options.weight_column;
  if (const auto found = FindName(names, name)) return 2 + *found;
  if (!reading_.weighted() || (names.size() == 1 && options.weight_column.empty())) return 2;
  try {
    RejectWeightName(name, names);
  } catch (const Error& error) {
    Reject("{}: {}", files.property_file, error.what());
  }
}

void GraphalyticsReader::ReadEdges(LineReader& file, Files& files) const {
  const std::size_t weight_column = files.weight_column = WeightColumn(files);
  file.ForEachLine([&](std::string_view line) {
    WordReader words(line);
    if (words.empty() || LooksLikeComment(line)) return;
    const Edge edge{files.vertices.Mention(words.Take("the source"), file.number()),
                    files.vertices.Mention(words.Take("the target"), file.number())};
    files.edges.Add(edge, words.After(weight_column - 2), file.number());
  });
}

void GraphalyticsReader::ReadProperties(LineReader& file, Files& files) {
  file.ForEachLine([&](std::string_view line) {
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos || LooksLikeComment(line)) return;
    const std::string_view key = Trim(line.substr(0, equals));
    WordReader value(line.substr(equals + 1));
    if (key.ends_with(".meta.vertices")) {
      files.vertex_count = {value.TakeCount("the count of vertices", kMaxVertices), file.number(),
                            "vertex", "vertices"};
    } else if (key.ends_with(".meta.edges")) {
      files.edge_count = {value.TakeCount("the count of edges", kMaxDeclaredRows), file.number(),
                          "edge"};
    } else if (key.ends_with(".edge-properties.names")) {
      files.property_names = RowOf(value.rest(), ',');
    } else if (key.ends_with(".sssp.weight-property")) {
      files.weight_name = value.rest();
    } else if (key.ends_with(".directed")) {
      const std::string word = Lowercase(value.rest());
      if (word != "true" && word != "false") Reject("{} is neither true nor false", Quoted(word));
      files.direction = word == "true" ? Direction::kDirected : Direction::kUndirected;
    }
  });
}

void GraphalyticsReader::AddToGraph(Files& files) {
  if (files.edge_file.empty()) {
    Reject("{}: the edges belong in a file of the same name that ends in .e, and there is none",
           files.vertex_file.empty() ? files.property_file : files.vertex_file);
  }
  if (const std::size_t column = WeightColumn(files);
      reading_.wants_weights() && column != files.weight_column) {
    Reject(
        "{}: it comes after its edges, whose weights it puts in another column; pass "
        "--weight-column {}",
        files.property_file, column + 1);
  }
  if (files.edge_count) files.edge_count->Check(files.property_file, files.edges.size());
  if (!files.vertex_file.empty()) {
    if (files.vertex_count)
      files.vertex_count->Check(files.property_file, files.vertices.declared());
    files.vertices.CheckAllDeclared(files.edge_file, files.vertex_file);
  } else if (reading_.options.vertices_file.empty()) {
    if (files.vertex_count && files.vertex_count->value != files.vertices.size()) {
      Reject(
          "{}: line {}: this declares {}, but the edges have {}; put the .v file beside them, or "
          "name it with --vertices",
          files.property_file, files.vertex_count->line,
          Counted(files.vertex_count->value, "vertex", "vertices"), files.vertices.size());
    }
  }
  const DeclaredEdges::Placer place = files.vertices.AddToGraph(reading_, files.edge_file);
  std::move(files.edges).AddToGraph(files.edge_file, files.direction, place);
}

}  // namespace edgewise::graph
