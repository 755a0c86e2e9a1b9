#include <algorithm>
#include <numeric>

#include "common/text.h"
#include "graph/io/columnar/formats.h"
#include "graph/io/formats/matrix.h"
#include "graph/io/rows.h"
#include "graph/io/table/names.h"
#include "graph/io/table/row_writer.h"

namespace edgewise::graph {
namespace {

// The parts of a graph go by the first, since other rows might be judged otherwise. None for a
// part without rows that would need some.
std::optional<Layout> LayOutColumns(const ColumnarTable& table, const Reading& reading) {
  if (reading.last_layout && reading.last_layout->names == table.names())
    return reading.last_layout;
  if (reading.options.format == kMatrix.name) return Layout{TableKind::kMatrix};
  if (table.names().size() < 2 || table.names().size() > kMaxCells) {
    Reject("{}: the table has {}, but needs a source and a target, and can have {}", table.name(),
           Counted(table.names().size(), "column"), Counted(kMaxCells, "column"));
  }
  ReadOptions options = reading.options;
  options.header = true;
  std::vector<std::size_t> sampled = ColumnsToSample(table.names(), options);
  std::erase_if(sampled, [&](std::size_t column) { return table.fields()[column].is_nested; });
  const auto needs_rows = [&](std::size_t column) {
    return !table.is_directed() || !NamesTypes(table.names()[column]);
  };
  const Sample sample = table.SampleOf(sampled);
  if (sample.rows.size() == 1 && std::ranges::any_of(sampled, needs_rows)) return std::nullopt;
  return LayOut(sample, options);
}

// It is small, since it grows with the square of its vertices. So its text does for the reader.
void ReadColumnarMatrix(const ColumnarTable& table, Reading& reading) {
  std::vector<std::size_t> all(table.names().size());
  std::iota(all.begin(), all.end(), 0);
  std::string text;
  Output out([&](std::string_view more) { text += more; });
  RowWriter rows(out, ',', Formulas::kGuard);
  for (const std::string& name : table.names()) rows.AddText(name);
  rows.EndRow();
  table.Scan(all, [&](const Columns& columns, std::uint64_t /*first_row*/) {
    for (std::size_t row = 0; row < columns.front().size(); ++row) {
      for (const TypedColumn& cells : columns) rows.AddText(TextAt(cells, row));
      rows.EndRow();
    }
  });
  out.Flush();
  Input bytes = Input::Of(table.name(), text);
  LineReader file(bytes);
  reading.keeper.NoteIdType(table.fields().front().type);
  ReadMatrix(file, table.SampleOf(all), reading, /*has_header=*/true);
}

class ColumnarEdges {
 public:
  ColumnarEdges(const ColumnarTable& table, const Layout& layout, Reading& reading)
      : table_(table), layout_(layout), reading_(reading) {}

  void Read() && {
    reading_.SettleWeights(table_.name(), layout_.weight.has_value());
    reading_.NoteLayout(table_.name(), layout_);
    RowAdder rows(reading_, table_.name(), table_.is_directed(), layout_.direction.has_value());
    ChooseColumns();
    table_.Scan(columns_, [&](const Columns& cells, std::uint64_t first_row) {
      const auto view = [&](std::optional<std::size_t> column) {
        if (!column) return ColumnView();
        table_.CheckHasValues(cells[PlaceOf(*column)], first_row);
        return ViewOf(cells[PlaceOf(*column)]);
      };
      for (const std::size_t end : {layout_.source, layout_.target})
        table_.CheckIds(end, cells[PlaceOf(end)], first_row);
      const std::uint32_t first_kept = reading_.keeper.row();
      rows.Add(view(layout_.source), view(layout_.target), view(weight_), view(layout_.direction));
      if (!reading_.keeper.is_on()) return;  // It may have found only now that it is not needed.
      for (const auto& [column, kept] : kept_) Keep(cells[PlaceOf(column)], kept, first_kept);
    });
    std::move(rows).Finish();
  }

 private:
  void ChooseColumns() {
    Keeper& keeper = reading_.keeper;
    if (reading_.weighted()) weight_ = layout_.weight;
    columns_ = {layout_.source, layout_.target};
    for (const std::size_t end : columns_) keeper.NoteIdType(table_.fields()[end].type);
    for (const std::optional<std::size_t> column : {weight_, layout_.direction}) {
      if (column) columns_.push_back(*column);
    }
    if (!keeper.is_on()) return;
    Row names;
    for (const ColumnarField& field : table_.fields()) names.push_back(field.name);
    const std::vector<std::size_t> places = keeper.of_rows().Columns(names);
    for (std::size_t column = 0; column < places.size(); ++column) {
      if (places[column] == CellTable::kDropped) continue;
      keeper.of_rows().NoteType(places[column], table_.fields()[column].type);
      kept_.emplace_back(column, places[column]);
      if (PlaceOf(column) == columns_.size()) columns_.push_back(column);
    }
  }

  std::size_t PlaceOf(std::size_t column) const {
    return std::ranges::find(columns_, column) - columns_.begin();
  }

  void Keep(const TypedColumn& cells, std::size_t kept, std::uint32_t first_row) {
    for (std::uint32_t row = 0; row < cells.size(); ++row)
      reading_.keeper.of_rows().Set(kept, first_row + row, TextAt(cells, row));
  }

  const ColumnarTable& table_;
  const Layout& layout_;
  Reading& reading_;
  std::optional<std::size_t> weight_;                      // If it is used.
  std::vector<std::size_t> columns_;                       // Those that are read.
  std::vector<std::pair<std::size_t, std::size_t>> kept_;  // Each with the keeper's column.
};

}  // namespace

std::optional<Container> FindContainer(Input& bytes, const Format* given) {
  if (const std::optional<Container> container = ContainerOf(bytes)) return container;
  const Format* const format = given != nullptr ? given : FormatByEnding(bytes.name());
  if (format == &kParquet) return Container::kParquet;
  return format == &kArrow ? std::optional(Container::kArrowFile) : std::nullopt;
}

const Format& FormatOf(Container container) {
  return container == Container::kParquet ? kParquet : kArrow;
}

void ReadColumnarGraph(const ColumnarTable& table, Reading& reading) {
  std::optional<Layout> layout = LayOutColumns(table, reading);
  if (!layout) return;
  if (layout->kind == TableKind::kMatrix) return ReadColumnarMatrix(table, reading);
  if (layout->kind == TableKind::kVertices) {
    const auto list = [&](const VertexVisitor& visit) {
      ForEachListedVertex(table, reading.keeper.is_on(), visit);
    };
    return ReadTableOfVertices(list, table.SampleOf({}), reading);
  }
  ColumnarEdges(table, *layout, reading).Read();
  reading.last_layout = std::move(layout);
}

}  // namespace edgewise::graph
