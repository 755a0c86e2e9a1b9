#include "graph/io/vertex_list.h"

#include <algorithm>

#include "common/errors.h"
#include "common/text.h"
#include "graph/io/columnar/formats.h"
#include "graph/io/reading.h"
#include "graph/io/sources/parts.h"
#include "graph/io/table/dialect.h"
#include "graph/io/table/names.h"
#include "graph/io/table/row_reader.h"
#include "graph/io/table/weight_reader.h"

namespace edgewise::graph {
namespace {

constexpr char kWholeLine = '\n';  // No line holds this delimiter, so each is one cell.

bool IsWordAboveNumbers(const Sample& sample, std::size_t column) {
  return !IsNumber(CellOf(sample.rows.front(), column)) &&
         SampleColumn{Rows(sample.rows).subspan(1), column}.HasOnlyNumbers();
}

// The column of ids, if the first row is a header.
std::optional<std::size_t> NamedColumn(const Sample& sample) {
  const Row& names = sample.rows.front();
  if (const auto named = FindVertexColumn(names)) return named;
  if (names[0].empty()) return 1;
  return IsWordAboveNumbers(sample, 0) || IsWordAboveNumbers(sample, 1)
             ? std::optional<std::size_t>(0)
             : std::nullopt;
}

// An id may hold blanks, so this takes a header such as "id x y", with numbers below it.
bool IsTableBetweenBlanks(const Sample& sample) {
  return sample.rows.size() > 1 && sample.rows.front().size() > 1 &&
         NamesVertices(sample.rows.front().front()) && IsWordAboveNumbers(sample, 1);
}

// Without a header, the columns have the `names` that are given.
void ForEachInColumn(LineReader& file, char delimiter, std::size_t column, bool has_header,
                     const VertexVisitor& visit, Row names = {}) {
  RowReader rows(file, delimiter);
  const RowReader::IsRow is_row = [](std::string_view) { return false; };
  if (has_header && rows.Next(is_row)) names = rows.cells().ToRow();
  if (!names.empty() && names.back() == ";") names.pop_back();  // It ends the rows of TNTP.
  while (rows.Next(is_row)) {
    file.AtLine(rows.line(), [&] {
      CheckId(rows.cells()[column]);
      const auto cell = [&](std::size_t i) { return std::string(Unguarded(rows.cells()[i])); };
      visit({Unguarded(rows.cells()[column]), rows.line(), false, cell, &names});
    });
  }
}

}  // namespace

VertexId VertexAdder::operator()(const ListedVertex& listed) {
  const VertexId v = reading_.graph.AddVertex(listed.id, listed.line);
  Keeper& keeper = reading_.keeper;
  if (!keeper.is_on() || listed.names->size() < 2) return v;
  if (*listed.names != names_) {
    columns_ = keeper.of_vertices().Columns(names_ = *listed.names);
    for (std::size_t i = 0; listed.types != nullptr && i < columns_.size(); ++i)
      keeper.of_vertices().NoteType(columns_[i], (*listed.types)[i]);
  }
  const std::uint32_t row = keeper.NewVertexRow();
  for (std::size_t i = 0; i < columns_.size(); ++i)
    keeper.of_vertices().Set(columns_[i], row, listed.cell(i));
  keeper.LinkVertex(row, v);
  return v;
}

void ForEachListedVertex(LineReader& file, const VertexVisitor& visit) {
  const Sample sample = TakeSideSample(file);
  // The nodes of a TNTP network stand between any number of tabs and spaces.
  if (FileName(file.name()).ending == ".tntp" && !sample.rows.empty()) {
    const bool has_header = !IsDigit(sample.rows.front().front()[0]);
    return ForEachInColumn(file, kBlanks, 0, has_header, visit, {"node", "x", "y"});
  }
  if (sample.delimiter == kBlanks && IsTableBetweenBlanks(sample))
    return ForEachInColumn(file, kBlanks, 0, true, visit);
  const auto is_divided = [](const Row& row) { return row.size() >= 2; };
  if (sample.delimiter != kBlanks && sample.delimiter != '|' && sample.rows.size() > 1 &&
      std::ranges::all_of(Rows(sample.rows).first(2), is_divided)) {
    if (const auto column = NamedColumn(sample))
      return ForEachInColumn(file, sample.delimiter, *column, true, visit);
    const std::string_view start = file.text().Peek(kMaxIdBytes);
    const bool are_names =
        sample.delimiter == ',' && start.find(", ") == start.find(',');  // As "Doe, J" is.
    if (!are_names && SampleColumn{sample.rows, 0}.CountDistinct() == sample.rows.size())
      sample.Refuse(
          "these rows have several cells, and no header.\n  If one column holds the ids, name it "
          "`id`. If each line is one id, put it in double quotes.");
  }
  bool is_first = true;
  ForEachInColumn(file, kWholeLine, 0, false, [&](ListedVertex vertex) {
    vertex.may_be_header = std::exchange(is_first, false) &&
                           (NamesVertices(vertex.id) || Folded(vertex.id) == "source" ||
                            (sample.rows.size() > 1 && IsWordAboveNumbers(sample, 0)));
    visit(vertex);
  });
}

std::string ForEachListedVertex(const std::string& path, const std::string& encoding,
                                bool wants_cells, const VertexVisitor& visit) {
  std::string name;
  ForEachPart(path, [&](Input& bytes) {
    if (const std::optional<Container> container = FindContainer(bytes)) {
      if (name.empty()) name = bytes.name();
      return ForEachListedVertex({bytes, *container, Printable(path)}, wants_cells, visit);
    }
    if (!name.empty()) Reject("{}: a list of vertices is one file, not several", Printable(path));
    name = bytes.name();
    LineReader file(bytes, encoding);
    ForEachListedVertex(file, visit);
  });
  return name;
}

void ReadTableOfVertices(LineReader& file, const Sample& sample, Reading& reading) {
  const std::optional<std::size_t> column = NamedColumn(sample);
  const auto list = [&](const VertexVisitor& visit) {
    ForEachInColumn(file, sample.delimiter, column.value_or(0), column.has_value(), visit);
  };
  ReadTableOfVertices(list, sample, reading);
}

void ReadTableOfVertices(const std::function<void(const VertexVisitor&)>& list,
                         const Sample& sample, Reading& reading) {
  GraphAssembler& graph = reading.graph;
  std::vector<bool> is_listed;
  VertexAdder add(reading);
  reading.BeginFile(sample.file);
  list([&](const ListedVertex& listed) {
    const VertexId v = add(listed);
    is_listed.resize(graph.vertex_count());
    is_listed[v] = true;
  });
  reading.findings.notes.Add(sample.file, "this is a table of vertices");
  reading.last_checks.emplace_back([&graph, sample, is_listed]() mutable {
    is_listed.resize(graph.vertex_count());
    const auto joins_listed = [&](Edge edge) {
      return is_listed[edge.source] || is_listed[edge.target];
    };
    if (std::ranges::any_of(graph.Edges(), joins_listed)) return;
    sample.Refuse(
        "this is like a table of vertices, but no edge has their ids.\n  If the edges are in "
        "another file, name that alone. If these rows are edges, pass --format edgelist.");
  });
}

}  // namespace edgewise::graph

namespace edgewise {

VertexList ReadVertexList(const std::string& path, const std::string& encoding) {
  VertexList list;
  list.file = graph::ForEachListedVertex(
      path, encoding, /*wants_cells=*/false, [&](const graph::ListedVertex& vertex) {
        list.ids.emplace_back(vertex.id);
        if (vertex.types == nullptr) list.lines.push_back(vertex.line);
        list.first_may_be_header = list.first_may_be_header || vertex.may_be_header;
      });
  return list;
}

}  // namespace edgewise
