#include "protocol/rows_codec.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "common/errors.h"
#include "common/text.h"
#include "graph/io/rows.h"
#include "graph/io/table/layout.h"
#include "protocol/table_codec.h"

namespace edgewise::protocol {
namespace {

using RowsRequest = v1::UploadRowsRequest;

graph::ColumnView ViewOf(const v1::Cells& cells) {
  if (cells.has_integers())
    return std::span(cells.integers().values().data(), cells.integers().values_size());
  if (cells.has_numbers())
    return std::span(cells.numbers().values().data(), cells.numbers().values_size());
  return std::vector<std::string_view>(cells.text().values().begin(), cells.text().values().end());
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

graph::Sample SampleOf(const v1::PickColumnsRequest& table) {
  graph::Sample sample{.rows = {graph::Row(table.names().begin(), table.names().end())},
                       .is_whole = !table.has_more_rows()};
  sample.first_width = sample.rows.front().size();
  if (sample.first_width < 2 || sample.first_width > graph::kMaxCells)
    Reject("the table has {}, but needs a source and a target, and can have {}",
           Counted(sample.first_width, "column"), Counted(graph::kMaxCells, "column"));
  for (const v1::TextValues& row : table.rows()) {
    if (row.values_size() != table.names_size() || sample.rows.size() == graph::kSampleRows)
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
  const graph::Layout layout = graph::LayOut(
      SampleOf(table), {.weighted = table.weighted(),
                        .format = table.is_edge_list() ? "edgelist" : "",
                        .header = true,
                        .source_column = from_one(given.has_source(), given.source()),
                        .target_column = from_one(given.has_target(), given.target()),
                        .weight_column = from_one(given.has_weight(), given.weight())});
  v1::PickColumnsResponse response;
  response.set_is_matrix(layout.kind == graph::TableKind::kMatrix);
  if (response.is_matrix()) return response;
  v1::ColumnPositions& picked = *response.mutable_picked();
  picked.set_source(static_cast<std::uint32_t>(layout.source));
  picked.set_target(static_cast<std::uint32_t>(layout.target));
  if (table.weighted() || given.has_weight())
    picked.set_weight(static_cast<std::uint32_t>(*layout.weight));
  if (layout.direction) picked.set_direction(static_cast<std::uint32_t>(*layout.direction));
  return response;
}

graph::AssembledGraph ReadRows(const v1::RowsHeader& header, const Source<RowsRequest>& source) {
  graph::RowsReader rows(OptionsOf(header), header.states_directions());
  for (RowsRequest request; rows.count() <= header.rows() && source(request);) {
    if (request.has_rows()) {
      const v1::RowChunk& chunk = request.rows();
      rows.AddRows(ViewOf(chunk.sources()), ViewOf(chunk.targets()), ViewOf(chunk.weights()),
                   ViewOf(chunk.directions()));
    } else if (request.has_vertices()) {
      rows.AddVertices(ViewOf(request.vertices()));
    } else {
      Reject("after its header, an upload holds only vertices and rows");
    }
  }
  if (rows.count() != header.rows())
    Reject("the upload declares {}, but holds {}", Counted(header.rows(), "row"), rows.count());
  return std::move(rows).Finish();
}

void WritePart(const std::string& upload, std::uint32_t number, const Columns& rows,
               const Sink<v1::UploadPartRequest>& sink) {
  v1::UploadPartRequest request;
  request.mutable_header()->set_upload(upload);
  request.mutable_header()->set_number(number);
  request.mutable_header()->set_rows(rows.empty() ? 0 : rows.front().size());
  if (!sink(request)) return;
  InSlices(rows, kMessageBytes, [&](Columns slice) {
    *request.mutable_rows() = Encode(RecordBatch{std::move(slice)});
    return sink(request);
  });
}

void ReadPart(const v1::PartHeader& header, const Source<v1::UploadPartRequest>& source,
              const std::function<void(const Columns&)>& take) {
  std::optional<std::uint64_t> count;
  for (v1::UploadPartRequest request; count.value_or(0) <= header.rows() && source(request);) {
    const RecordBatch batch = Decode(request.rows());
    take(batch.columns);
    count = count.value_or(0) + batch.rows();
  }
  if (!count) Reject("a part has at least one batch, if only to name its columns");
  if (count != header.rows())
    Reject("the part declares {}, but holds {}", Counted(header.rows(), "row"), *count);
}

v1::RowsHeader HeaderOf(const JoinOptions& rules, const UploadOptions& options) {
  v1::RowsHeader header;
  header.set_name(options.name);
  header.set_replace(options.replace);
  if (rules.directed) header.set_directed(*rules.directed);
  header.set_multigraph(rules.multigraph);
  header.set_ids(static_cast<v1::IdRule>(rules.ids));
  header.set_repeats(static_cast<v1::RepeatRule>(rules.repeats));
  return header;
}

JoinOptions RulesOf(const v1::RowsHeader& header) {
  const ReadOptions options = OptionsOf(header);
  return {options.directed, options.multigraph, options.ids, options.repeats};
}

}  // namespace edgewise::protocol
