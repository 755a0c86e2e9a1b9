#include "coordinator/steps/result_rows.h"

#include <algorithm>

#include "common/errors.h"
#include "graph/geometry.h"
#include "graph/partition.h"
#include "protocol/stream.h"

namespace edgewise::coordinator {
namespace {

using algorithms::RowKind;

bool WantsInputRows(const ResultOptions& options) {
  return !options.keep_columns.empty() || options.row_numbers;
}

// Makes the lines that a user gets. They are the table's own rows, unless all rows of the input are
// wanted. For a table of vertices, those are the vertices.
class Joiner {
 public:
  Joiner(const ResultTable& table, const graph::FrozenGraph& graph, const ResultOptions& options)
      : table_(table),
        graph_(graph),
        options_(options),
        places_(graph.kept),
        of_edges_(table.spec.subject() == RowKind::kEdges),
        is_by_input_(WantsInputRows(options) && table.tops.empty()),
        shown_(table.Rows()),
        kept_(graph::FindKept(graph::NamesOf(columns()), options.keep_columns)) {
    if (const auto drawn = of_edges_ ? places_.line_column() : places_.point_column();
        drawn && options.geometry)
      std::erase(kept_, *drawn);
    if (is_by_input_) {
      FindTableRows();
    } else if (of_edges_ && (WantsInputRows(options) || options.geometry)) {
      FindInputRows();
    }
  }

  std::size_t size() const {
    if (!is_by_input_) return shown_.size();
    return of_edges_ ? graph_.kept.rows.size() : graph_.ids.size();
  }

  RecordBatch Gather(std::size_t first, std::size_t count) const {
    if (!WantsInputRows(options_) && !options_.geometry) {
      std::vector<std::uint32_t> rows(count);
      for (std::uint32_t& row : rows) row = shown_[first++];
      return table_.Gather(graph_, rows);
    }
    std::vector<Line> lines(count);
    for (Line& line : lines) line = is_by_input_ ? LineOfInput(first++) : LineOfTable(first++);
    RecordBatch batch{.directed = graph_.topology.directed};
    if (options_.row_numbers) {
      batch.columns.push_back(IntegersOf(lines | std::views::transform(&Line::input)));
      batch.columns.back().name = "row";
    }
    if (!of_edges_ || options_.keep_ids || !WantsInputRows(options_)) AddIds(lines, batch);
    AddKept(lines, batch);
    AddScores(lines, batch);
    if (options_.geometry) AddPlaces(lines, batch);
    return batch;
  }

 private:
  static constexpr std::uint32_t kNoRow = ~0U;

  struct Line {
    std::uint32_t input = kNoRow;
    std::uint32_t subject = 0;                             // An edge or a vertex.
    std::array<std::uint32_t, 2> rows = {kNoRow, kNoRow};  // Of the table, whose scores it adds up.
    bool has_score = true;                                 // Not if the table lacks its subject.
  };

  const std::vector<graph::KeptColumn>& columns() const {
    return of_edges_ ? graph_.kept.of_rows : graph_.kept.of_vertices;
  }

  void FindTableRows() {
    row_of_.assign(of_edges_ ? graph_.topology.edge_count() : graph_.ids.size(), kNoRow);
    for (std::uint32_t row = 0; row < shown_.size(); ++row) {
      if (table_.spec.rows != RowKind::kAny || table_.columns.front().has_value(row))
        row_of_[table_.SubjectOf(row)] = row;
    }
  }

  // An edge goes by the first row that has its weight.
  void FindInputRows() {
    row_of_.assign(graph_.topology.edge_count(), kNoRow);
    for (auto row = static_cast<std::uint32_t>(graph_.kept.rows.size()); row-- > 0;) {
      for (const graph::RowEdge own : graph_.kept.rows[row]) {
        if (own.exists() && (own.has_score() || row_of_[own.edge()] == kNoRow))
          row_of_[own.edge()] = row;
      }
    }
  }

  Line LineOfTable(std::size_t i) const {
    const std::uint32_t subject = table_.SubjectOf(shown_[i]);
    return {of_edges_ ? row_of_[subject] : subject, subject, {shown_[i], kNoRow}};
  }

  Line LineOfInput(std::size_t i) const {
    const auto input = static_cast<std::uint32_t>(i);
    const graph::InputRow own = of_edges_ ? graph_.kept.rows[i] : graph::InputRow{{{input}, {}}};
    Line line{.input = input, .subject = own[0].edge(), .has_score = false};
    for (std::size_t count = 0; const graph::RowEdge one : own) {
      if (!one.exists() || row_of_[one.edge()] == kNoRow) continue;
      line.has_score = true;
      if (one.has_score()) line.rows[count++] = row_of_[one.edge()];
    }
    return line;
  }

  static void Add(TypedColumn column, RecordBatch& batch) {
    std::vector<std::string> taken(batch.columns.size());
    std::ranges::transform(batch.columns, taken.begin(), &TypedColumn::name);
    column.name = graph::FreeName(column.name, taken);
    batch.columns.push_back(std::move(column));
  }

  static void AddText(const std::string& name, std::span<const Line> lines, RecordBatch& batch,
                      const auto& text_of) {
    Strings cells;
    for (const Line& line : lines) cells.push_back(text_of(line));
    Add({std::move(cells), name}, batch);
  }

  void AddIds(std::span<const Line> lines, RecordBatch& batch) const {
    const auto add = [&](const char* name, const auto& vertex_of) {
      AddText(name, lines, batch,
              [&](const Line& line) { return graph_.ids[vertex_of(line.subject)]; });
      batch.columns.back().holds_ids = true;
      batch.columns.back().arrow_type = graph_.kept.id_type;
    };
    if (!of_edges_) return add("vertex", std::identity());
    add("source", [&](EdgeId edge) { return graph_.topology.edges[edge].source; });
    add("target", [&](EdgeId edge) { return graph_.topology.edges[edge].target; });
  }

  // Ids take the place of the columns that have their names.
  void AddKept(std::span<const Line> lines, RecordBatch& batch) const {
    for (const std::size_t i : kept_) {
      const graph::KeptColumn& column = columns()[i];
      const auto same = std::ranges::find(batch.columns, column.name, &TypedColumn::name);
      if (same != batch.columns.end() && same->holds_ids) continue;
      AddText(column.name, lines, batch, [&](const Line& line) {
        return line.input != kNoRow ? column.cells[line.input] : "";
      });
      batch.columns.back().arrow_type = column.type;
    }
  }

  void AddScores(std::span<const Line> lines, RecordBatch& batch) const {
    std::vector<std::uint32_t> rows;
    for (const Line& line : lines)
      std::ranges::remove_copy(line.rows, std::back_inserter(rows), kNoRow);
    const bool may_lack_rows =
        is_by_input_ && (table_.selection || table_.spec.rows == RowKind::kAny);
    const RecordBatch own = table_.Gather(graph_, rows);
    for (const TypedColumn& column : own.columns | std::views::drop(of_edges_ ? 2 : 1))
      Add(Spread(column, lines, may_lack_rows), batch);
  }

  // `column` has a value for each row of each line.
  static TypedColumn Spread(const TypedColumn& column, std::span<const Line> lines, bool may_lack) {
    TypedColumn spread{
        .name = column.name, .holds_ids = column.holds_ids, .arrow_type = column.arrow_type};
    std::vector<bool> has_value;
    Match(column.values, [&]<typename Values>(const Values& values) {
      Values& out = spread.values.emplace<Values>();
      for (std::size_t next = 0; const Line& line : lines) {
        const std::size_t count = 2 - std::ranges::count(line.rows, kNoRow);
        has_value.push_back(line.has_score && (count == 0 || column.has_value(next)));
        out.push_back(count > 0 ? values[next] : std::remove_cvref_t<decltype(values[0])>());
        if constexpr (!std::is_same_v<Values, Strings>) {
          if (count == 2) out.back() += values[next + 1];
        }
        next += count;
      }
    });
    if (may_lack || column.nullable) MarkRows(spread, [&](std::size_t i) { return has_value[i]; });
    return spread;
  }

  void AddPlaces(std::span<const Line> lines, RecordBatch& batch) const {
    AddText("geometry", lines, batch, [&](const Line& line) {
      if (!of_edges_) return places_.OfVertex(line.subject);
      return places_.OfEdge(graph_.topology.edges[line.subject],
                            line.input != kNoRow ? std::optional(line.input) : std::nullopt);
    });
  }

  const ResultTable& table_;
  const graph::FrozenGraph& graph_;
  const ResultOptions& options_;
  const graph::Places places_;
  const bool of_edges_;
  const bool is_by_input_;
  const RowOrder shown_;
  std::vector<std::size_t> kept_;
  // By subject: its row of the table if the lines are by input, and else that of the input.
  std::vector<std::uint32_t> row_of_;
};

std::size_t BytesOf(const RecordBatch& batch) {
  std::size_t bytes = batch.rows() * batch.columns.size() * protocol::kValueBytes;
  for (const TypedColumn& column : batch.columns) {
    if (const auto* const text = std::get_if<Strings>(&column.values)) bytes += text->bytes.size();
  }
  return bytes;
}

// Edges name their ends in no order, so those ids stay.
void ShedRows(const ResultTable& table, const graph::FrozenGraph& graph) {
  for (const FrozenColumn& column : table.columns) column.Shed();
  for (const graph::KeptColumn& column : graph.kept.of_rows) column.cells.Shed();
  graph.kept.rows.Shed();
  graph.topology.edges.Shed();
  if (table.spec.rows == RowKind::kVertices) graph.ids.Shed();
}

}  // namespace

void CheckCanJoin(const GraphInfo& graph, RowKind subject, const ResultOptions& options) {
  if (!WantsInputRows(options) && !options.geometry) return;
  if (subject == RowKind::kAny)
    Reject("only a table of edges or of vertices has columns to keep, or places on a map");
  const bool of_edges = subject == RowKind::kEdges;
  const std::vector<std::string>& names = of_edges ? graph.edge_columns : graph.vertex_columns;
  if (!options.keep_columns.empty() && names.empty() && graph.edges > 0) {
    Reject("{}.\n  A stored graph has the columns that it was loaded with; see --keep-columns.",
           of_edges
               ? "the graph has kept no columns of its rows"
               : "the scores are of vertices, which have no columns; give some with --vertices");
  }
  graph::FindKept(names, options.keep_columns);
  if (options.geometry && !(of_edges ? graph.places_edges : graph.places_vertices)) {
    Reject(
        "a map needs a geometry: {}the columns x and y of the vertices, in the file or in "
        "--vertices.\n  A stored graph must have kept them when it was loaded.",
        of_edges ? "a column of WKT lines, or " : "");
  }
}

// The size of a part is known only once it is made. So one that is far too large is made again.
void StreamRows(const ResultTable& table, const ResultOptions& options, std::size_t part_bytes,
                const std::function<bool(RecordBatch)>& sink) {
  constexpr std::size_t kRowsToShed = 1 << 17;
  const std::shared_ptr<const GraphContent> content = table.graph->Open();
  const graph::FrozenGraph& graph = content->graph;
  CheckCanJoin(table.graph->info, table.spec.subject(), options);
  if (options.row_numbers && graph.kept.rows.empty() && graph.topology.edge_count() > 0)
    Reject("the graph has not kept its rows; load it with --keep-columns");
  if (options.share >= options.shares)
    Reject("there is no share {} of {}; they count from 0", options.share, options.shares);
  const Joiner lines(table, graph, options);
  const std::size_t most =
      part_bytes / (protocol::kValueBytes * table.spec.ColumnNames().size()) + 1;
  const auto share_begin = [&](std::uint32_t share) -> std::size_t {
    return graph::ShareBegin(static_cast<std::uint32_t>(lines.size()), share, options.shares);
  };
  const std::size_t end = share_begin(options.share + 1);
  for (std::size_t first = share_begin(options.share), count = most;;) {
    const std::size_t taken = std::min(count, end - first);
    RecordBatch part = lines.Gather(first, taken);
    const std::size_t times_too_large = BytesOf(part) / part_bytes;
    count = times_too_large > 1 ? taken / times_too_large + 1 : std::min(2 * count, most);
    if (times_too_large > 4 && taken > 1) continue;
    if (first % kRowsToShed + taken >= kRowsToShed) ShedRows(table, graph);
    first += taken;
    if (!sink(std::move(part)) || first == end) return;
  }
}

}  // namespace edgewise::coordinator
