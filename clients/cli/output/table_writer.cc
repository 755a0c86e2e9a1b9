#include "clients/cli/output/table_writer.h"

#include <absl/container/flat_hash_set.h>
#include <fmt/compile.h>

#include <cmath>
#include <filesystem>
#include <optional>
#include <string_view>
#include <utility>

#include "clients/cli/output/json.h"
#include "common/errors.h"
#include "common/match.h"
#include "common/text.h"
#include "graph/io/formats/graphml_writer.h"

namespace edgewise::cli {
namespace {

std::string Digits(double number) { return fmt::format(FMT_COMPILE("{}"), number); }

// As Java, JavaScript and Python all read it.
std::string_view Infinity(double number) { return number > 0 ? "Infinity" : "-Infinity"; }

class DelimitedWriter final : public TableWriter {
 public:
  DelimitedWriter(Output& out, char delimiter, Formulas formulas)
      : cells_(out, delimiter, formulas) {}

  void Add(const Table& rows) override {
    if (!std::exchange(has_header_, true)) {
      for (const Column& column : rows.columns) cells_.AddText(column.name);
      cells_.EndRow();
    }
    for (std::size_t row = 0, count = rows.rows(); row < count; ++row) {
      for (const Column& column : rows.columns) {
        Match(
            column.values, [&](const Column::Text& text) { cells_.AddText(text[row]); },
            [&](const Column::Numbers& numbers) {
              cells_.AddNumber(std::isnan(numbers[row]) ? "" : Digits(numbers[row]));
            });
      }
      cells_.EndRow();
    }
  }

 private:
  RowWriter cells_;
  bool has_header_ = false;
};

class JsonLinesWriter final : public TableWriter {
 public:
  explicit JsonLinesWriter(Output& out) : out_(out) {}

  void Add(const Table& rows) override {
    std::vector<std::string> keys;
    keys.reserve(rows.columns.size());
    for (const Column& column : rows.columns)
      keys.push_back((keys.empty() ? '{' : ',') + JsonString(column.name) + ':');
    for (std::size_t row = 0, count = rows.rows(); row < count; ++row) {
      for (std::size_t i = 0; i < keys.size(); ++i) {
        out_.Write(keys[i]);
        out_.Write(ValueOf(rows.columns[i], row));
      }
      out_.Write("}\n");
    }
  }

 private:
  // JSON has no number for infinity, and many readers refuse one that overflows.
  static std::string ValueOf(const Column& column, std::size_t row) {
    if (const auto* text = std::get_if<Column::Text>(&column.values))
      return JsonString((*text)[row]);
    const double number = std::get<Column::Numbers>(column.values)[row];
    if (std::isnan(number)) return "null";
    return std::isinf(number) ? JsonString(Infinity(number)) : Digits(number);
  }

  Output& out_;
};

// Rows of vertices become nodes. Rows of edges become edges, and their ends nodes.
class GraphWriter final : public TableWriter {
 public:
  explicit GraphWriter(Output& out) : out_(out) {}

  void Add(const Table& rows) override {
    const bool of_edges = rows.columns.front().name == "source";
    const auto columns = std::span(rows.columns).subspan(of_edges ? 2 : 1);
    if (!graph_) Begin(columns, of_edges, rows.directed);
    std::vector<std::optional<std::string>> values(columns.size());
    for (std::size_t row = 0, count = rows.rows(); row < count; ++row) {
      const auto id = [&](std::size_t column) -> const std::string& {
        return std::get<Column::Text>(rows.columns[column].values)[row];
      };
      for (std::size_t i = 0; i < columns.size(); ++i) values[i] = ValueOf(columns[i], row);
      of_edges ? AddEdge(id(0), id(1), values) : graph_->AddNode(id(0), values);
    }
  }

  void Finish() override { graph_->Finish(); }

 private:
  void Begin(std::span<const Column> columns, bool of_edges, bool directed) {
    std::vector<GraphMlWriter::Key> node_keys;
    std::vector<GraphMlWriter::Key> edge_keys;
    for (const Column& column : columns) {
      (of_edges ? edge_keys : node_keys)
          .push_back({column.name, std::holds_alternative<Column::Numbers>(column.values)});
    }
    graph_.emplace(out_, directed, std::move(node_keys), std::move(edge_keys));
  }

  void AddEdge(const std::string& source, const std::string& target, GraphMlWriter::Values values) {
    if (nodes_.insert(source).second) graph_->AddNode(source);
    if (nodes_.insert(target).second) graph_->AddNode(target);
    graph_->AddEdge(source, target, values);
  }

  static std::optional<std::string> ValueOf(const Column& column, std::size_t row) {
    if (const auto* text = std::get_if<Column::Text>(&column.values)) return (*text)[row];
    const double number = std::get<Column::Numbers>(column.values)[row];
    if (std::isnan(number)) return std::nullopt;
    return std::isinf(number) ? std::string(Infinity(number)) : Digits(number);
  }

  Output& out_;
  std::optional<GraphMlWriter> graph_;
  absl::flat_hash_set<std::string> nodes_;  // The ends of the edges so far.
};

}  // namespace

TableFormat FormatOf(const std::string& path) {
  const std::string ending = Lowercase(std::filesystem::path(path).extension().string());
  if (ending.empty() || ending == ".csv" || ending == ".txt") return TableFormat::kCsv;
  if (ending == ".tsv") return TableFormat::kTsv;
  if (ending == ".jsonl" || ending == ".ndjson") return TableFormat::kJsonLines;
  if (ending == ".graphml") return TableFormat::kGraphMl;
  Reject("cannot write {} files; end the name in .csv, .tsv, .jsonl or .graphml",
         Printable(ending));
}

std::unique_ptr<TableWriter> TableWriter::For(TableFormat format, Output& out, Formulas formulas) {
  if (format == TableFormat::kJsonLines) return std::make_unique<JsonLinesWriter>(out);
  if (format == TableFormat::kGraphMl) return std::make_unique<GraphWriter>(out);
  return std::make_unique<DelimitedWriter>(out, format == TableFormat::kTsv ? '\t' : ',', formulas);
}

}  // namespace edgewise::cli
