#include "protocol/rows_codec.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "common/errors.h"
#include "common/text.h"
#include "graph/io/declared.h"
#include "graph/io/table/layout.h"

namespace edgewise {
namespace {

using RowsRequest = v1::UploadRowsRequest;

int SizeOf(const v1::Cells& cells) {
  return cells.text().values_size() + cells.integers().values_size() +
         cells.numbers().values_size();
}

std::string TextAt(const v1::Cells& cells, int row) {
  if (cells.has_text()) return cells.text().values(row);
  return cells.has_integers() ? std::to_string(cells.integers().values(row))
                              : fmt::format("{}", cells.numbers().values(row));
}

std::string IdAt(const v1::Cells& cells, int row) {
  if (cells.has_numbers()) Reject("ids are text or integers, not floating-point numbers");
  return TextAt(cells, row);
}

ReadOptions OptionsOf(const v1::RowsHeader& header) {
  if (!v1::IdRule_IsValid(header.ids()) || !v1::RepeatRule_IsValid(header.repeats()))
    Reject("the header has a rule for ids or repeats that is not known");
  static_assert(int{v1::ID_RULE_LOOSE} == static_cast<int>(IdRule::kLoose) &&
                int{v1::REPEAT_RULE_SUM} == static_cast<int>(RepeatRule::kSum));
  return {.directed = header.has_directed() ? std::optional(header.directed()) : std::nullopt,
          .weighted = header.weighted(),
          .multigraph = header.multigraph(),
          .ids = static_cast<IdRule>(header.ids()),
          .repeats = static_cast<RepeatRule>(header.repeats())};
}

class RowsReader {
 public:
  explicit RowsReader(const v1::RowsHeader& header) : options_(OptionsOf(header)) {
    CheckRepeatRule(reading_.graph.options());
    if (header.states_directions()) typed_.emplace(reading_);
  }

  std::uint64_t count() const { return count_; }

  void AddVertices(const v1::Cells& ids) {
    for (int i = 0; i < SizeOf(ids); ++i) reading_.graph.AddVertex(IdAt(ids, i));
  }

  void AddRows(const v1::RowChunk& chunk) {
    const int size = SizeOf(chunk.sources());
    if (SizeOf(chunk.targets()) != size ||
        SizeOf(chunk.weights()) != (options_.weighted ? size : 0) ||
        SizeOf(chunk.directions()) != (typed_ ? size : 0)) {
      Reject("each row needs a source, a target, {} weight and {} direction",
             options_.weighted ? "a" : "no", typed_ ? "a" : "no");
    }
    for (int row = 0; row < size; ++row, ++count_) {
      const std::string source = IdAt(chunk.sources(), row);
      const std::string target = IdAt(chunk.targets(), row);
      try {
        std::optional<Decimal> weight;
        if (options_.weighted) weight = ParseWeight(TextAt(chunk.weights(), row));
        if (!typed_) {
          reading_.graph.AddEdge(source, target, weight, count_ + 1);
          continue;
        }
        typed_->AddParsed(reading_.graph.AddEnds(source, target, count_ + 1), weight, count_ + 1,
                          WayOfType(TextAt(chunk.directions(), row)));
      } catch (const Error& error) {
        Fail(error.code(), "row {}, from {} to {}: {}", count_, Quoted(source), Quoted(target),
             error.what());
      }
    }
  }

  AssembledGraph Finish() && {
    if (typed_) std::move(*typed_).AddToGraph("", Direction::kUndirected, std::identity());
    return std::move(reading_.graph).Finish();
  }

 private:
  const ReadOptions options_;
  Reading reading_{options_};
  std::optional<DeclaredEdges> typed_;  // Rows that state their direction wait until all have.
  std::uint64_t count_ = 0;
};

Sample SampleOf(const v1::PickColumnsRequest& table) {
  Sample sample{.rows = {Row(table.names().begin(), table.names().end())},
                .is_whole = !table.has_more_rows()};
  sample.first_width = sample.rows.front().size();
  if (sample.first_width < 2 || sample.first_width > kMaxCells)
    Reject("the table has {}, but needs a source and a target, and can have {}",
           Counted(sample.first_width, "column"), Counted(kMaxCells, "column"));
  for (const v1::TextValues& row : table.rows()) {
    if (row.values_size() != table.names_size() || sample.rows.size() == kSampleRows)
      Reject("there can be a thousand rows, each with a cell for each name");
    sample.rows.emplace_back(row.values().begin(), row.values().end());
  }
  sample.lines.resize(sample.rows.size());
  return sample;
}

}  // namespace

v1::PickColumnsResponse PickColumnsOf(const v1::PickColumnsRequest& table) {
  const auto from_one = [](bool is_given, std::uint64_t position) {
    return is_given ? std::to_string(position + 1) : "";
  };
  const v1::ColumnPositions& given = table.given();
  const Layout layout =
      LayOut(SampleOf(table), {.weighted = table.weighted(),
                               .format = table.is_edge_list() ? "edgelist" : "",
                               .header = true,
                               .source_column = from_one(given.has_source(), given.source()),
                               .target_column = from_one(given.has_target(), given.target()),
                               .weight_column = from_one(given.has_weight(), given.weight())});
  v1::PickColumnsResponse response;
  response.set_is_matrix(layout.kind == TableKind::kMatrix);
  if (response.is_matrix()) return response;
  v1::ColumnPositions& picked = *response.mutable_picked();
  picked.set_source(static_cast<std::uint32_t>(layout.source));
  picked.set_target(static_cast<std::uint32_t>(layout.target));
  if (table.weighted() || given.has_weight())
    picked.set_weight(static_cast<std::uint32_t>(*layout.weight));
  if (layout.direction) picked.set_direction(static_cast<std::uint32_t>(*layout.direction));
  return response;
}

v1::RowsHeader ReadRowsHeader(const Source<RowsRequest>& source) {
  RowsRequest request;
  if (!source(request) || !request.has_header()) Reject("an upload must start with its header");
  return request.header();
}

AssembledGraph ReadRows(const v1::RowsHeader& header, const Source<RowsRequest>& source) {
  RowsReader rows(header);
  for (RowsRequest request; rows.count() <= header.rows() && source(request);) {
    if (request.has_rows()) {
      rows.AddRows(request.rows());
    } else if (request.has_vertices()) {
      rows.AddVertices(request.vertices());
    } else {
      Reject("after its header, an upload holds only vertices and rows");
    }
  }
  if (rows.count() != header.rows())
    Reject("the upload declares {}, but holds {}", Counted(header.rows(), "row"), rows.count());
  return std::move(rows).Finish();
}

}  // namespace edgewise
