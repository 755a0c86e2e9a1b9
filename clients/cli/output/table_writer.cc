#include "clients/cli/output/table_writer.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string_view>
#include <utility>

#include "clients/cli/output/cell.h"
#include "clients/cli/output/json.h"
#include "clients/cli/output/maps.h"
#include "common/errors.h"
#include "common/match.h"
#include "common/text.h"
#include "graph/io/columnar/batch_writer.h"
#include "graph/io/format.h"
#include "graph/io/formats/graphml_writer.h"
#include "graph/kept_input.h"

namespace edgewise::cli {
namespace {

class DelimitedWriter final : public TableWriter {
 public:
  DelimitedWriter(graph::Output& out, char delimiter, graph::Formulas formulas)
      : cells_(out, delimiter, formulas) {}

  void Add(const RecordBatch& rows) override {
    if (!std::exchange(has_header_, true)) {
      for (const TypedColumn& column : rows.columns) cells_.AddText(column.name);
      cells_.EndRow();
    }
    for (std::size_t row = 0, count = rows.rows(); row < count; ++row) {
      for (const TypedColumn& column : rows.columns) {
        const std::optional<Cell> cell = Cell::At(column, row);
        if (cell && cell->strings() != nullptr) {
          cells_.AddText((*cell->strings())[row]);
        } else {
          cells_.AddNumber(cell ? cell->TextIn(digits_) : "");
        }
      }
      cells_.EndRow();
    }
  }

 private:
  graph::RowWriter cells_;
  fmt::memory_buffer digits_;
  bool has_header_ = false;
};

class JsonLinesWriter final : public TableWriter {
 public:
  explicit JsonLinesWriter(graph::Output& out) : out_(out) {}

  void Add(const RecordBatch& rows) override {
    std::vector<std::string> keys;
    keys.reserve(rows.columns.size());
    for (const TypedColumn& column : rows.columns)
      keys.push_back((keys.empty() ? '{' : ',') + JsonString(column.name) + ':');
    for (std::size_t row = 0, count = rows.rows(); row < count; ++row) {
      for (std::size_t i = 0; i < keys.size(); ++i) {
        out_.Write(keys[i]);
        out_.Write(JsonAt(rows.columns[i], row));
      }
      out_.Write("}\n");
    }
  }

 private:
  graph::Output& out_;
};

class TypedWriter final : public TableWriter {
 public:
  TypedWriter(graph::Output& out, graph::Container container) : file_(container, out) {}

  void Add(const RecordBatch& rows) override { file_.Add(rows); }
  void Finish() override { file_.Finish(); }

 private:
  graph::BatchWriter file_;
};

// Rows of vertices become nodes. Rows of edges become edges, and their ends nodes.
class GraphWriter final : public TableWriter {
 public:
  explicit GraphWriter(graph::Output& out) : out_(out) {}

  void Add(const RecordBatch& rows) override {
    const bool of_edges = rows.columns.front().name == "source";
    if (!of_edges && rows.columns.front().name != "vertex")
      Reject("GraphML holds only tables of edges or of vertices; write this one as .csv");
    const auto columns = std::span(rows.columns).subspan(of_edges ? 2 : 1);
    if (!graph_) Begin(columns, of_edges, rows.directed);
    std::vector<std::optional<std::string>> values(columns.size());
    for (std::size_t row = 0, count = rows.rows(); row < count; ++row) {
      const auto id = [&](std::size_t column) { return rows.columns[column].strings()[row]; };
      for (std::size_t i = 0; i < columns.size(); ++i) {
        const std::optional<Cell> cell = Cell::At(columns[i], row);
        values[i] = cell ? std::optional(cell->Infinity().value_or(cell->Text())) : std::nullopt;
      }
      of_edges ? AddEdge(id(0), id(1), values) : graph_->AddNode(id(0), values);
    }
  }

  void Finish() override { graph_->Finish(); }

 private:
  void Begin(std::span<const TypedColumn> columns, bool of_edges, bool directed) {
    std::vector<graph::GraphMlWriter::Key> node_keys;
    std::vector<graph::GraphMlWriter::Key> edge_keys;
    std::vector<std::string> taken = {"label"};  // The writer gives that to each node.
    for (const TypedColumn& column : columns) {
      const std::string_view type = Match(
          column.values, [](const TypedColumn::Doubles&) { return "double"; },
          [](const TypedColumn::Integers&) { return "long"; },
          [](const Strings&) { return "string"; });
      taken.push_back(graph::FreeName(column.name, taken));
      (of_edges ? edge_keys : node_keys).push_back({taken.back(), type});
    }
    graph_.emplace(out_, directed, std::move(node_keys), std::move(edge_keys));
  }

  void AddEdge(std::string_view source, std::string_view target,
               graph::GraphMlWriter::Values values) {
    if (nodes_.emplace(source).second) graph_->AddNode(source);
    if (nodes_.emplace(target).second) graph_->AddNode(target);
    graph_->AddEdge(source, target, values);
  }

  graph::Output& out_;
  std::optional<graph::GraphMlWriter> graph_;
  absl::flat_hash_set<std::string> nodes_;  // The ends of the edges so far.
};

}  // namespace

TableFormat FormatOf(const std::string& path) {
  const std::string ending = Lowercase(std::filesystem::path(path).extension().string());
  if (ending.empty() || ending == ".csv" || ending == ".txt") return TableFormat::kCsv;
  if (ending == ".tsv") return TableFormat::kTsv;
  if (std::ranges::count(graph::kParquet.endings, ending) > 0) return TableFormat::kParquet;
  if (std::ranges::count(graph::kArrow.endings, ending) > 0) return TableFormat::kArrow;
  if (ending == ".jsonl" || ending == ".ndjson") return TableFormat::kJsonLines;
  if (ending == ".graphml") return TableFormat::kGraphMl;
  if (ending == ".geojson") return TableFormat::kGeoJson;
  if (ending == ".svg") return TableFormat::kSvg;
  Reject(
      "cannot write {} files; end the name in .csv, .tsv, .parquet, .arrow, .jsonl, .graphml, "
      ".geojson or .svg",
      Printable(ending));
}

std::unique_ptr<TableWriter> TableWriter::For(TableFormat format, graph::Output& out,
                                              graph::Formulas formulas, const std::string& by) {
  if (format == TableFormat::kParquet)
    return std::make_unique<TypedWriter>(out, graph::Container::kParquet);
  if (format == TableFormat::kArrow)
    return std::make_unique<TypedWriter>(out, graph::Container::kArrowFile);
  if (format == TableFormat::kGeoJson) return NewGeoJsonWriter(out);
  if (format == TableFormat::kSvg) return NewSvgWriter(out, by);
  if (format == TableFormat::kJsonLines) return std::make_unique<JsonLinesWriter>(out);
  if (format == TableFormat::kGraphMl) return std::make_unique<GraphWriter>(out);
  return std::make_unique<DelimitedWriter>(out, format == TableFormat::kTsv ? '\t' : ',', formulas);
}

}  // namespace edgewise::cli
