#include "protocol/kept_codec.h"

#include "common/errors.h"
#include "common/text.h"

namespace edgewise::protocol {
namespace {

bool WriteKeptColumn(const graph::KeptColumn& column, bool of_vertices,
                     const Sink<v1::UploadGraphRequest>& sink) {
  std::size_t row = 0;
  do {
    v1::UploadGraphRequest request;
    v1::ColumnChunk& chunk = *request.mutable_column();
    if (row == 0) {
      chunk.set_name(column.name);
      chunk.set_arrow_type(column.type);
    }
    chunk.set_of_vertices(of_vertices);
    for (std::size_t bytes = 0; row < column.cells.size() && bytes < kMessageBytes; ++row) {
      chunk.add_cells(column.cells[row].data(), column.cells[row].size());
      bytes += column.cells[row].size() + kValueBytes;
    }
    if (!sink(request)) return false;
  } while (row < column.cells.size());
  return true;
}

}  // namespace

bool WriteKeptInput(const graph::KeptInput& kept, const Sink<v1::UploadGraphRequest>& sink) {
  const auto numbers = [](v1::UploadGraphRequest& request) {
    return request.mutable_input_rows()->mutable_edges();
  };
  const auto all = [&](const std::vector<graph::KeptColumn>& columns, bool of_vertices) {
    return std::ranges::all_of(
        columns, [&](const auto& column) { return WriteKeptColumn(column, of_vertices, sink); });
  };
  return WriteNumbers(kept.rows.As<std::uint32_t>(), numbers, sink) && all(kept.of_rows, false) &&
         all(kept.of_vertices, true);
}

KeptReceiver::KeptReceiver(const v1::GraphHeader& header, std::filesystem::path folder)
    : folder_(std::move(folder)),
      row_count_(header.input_rows()),
      vertex_count_(header.graph().vertices()),
      kept_{.srid = header.srid(), .id_type = graph::CheckedType(header.id_type())},
      rows_(folder_) {}

void KeptReceiver::Take(const v1::InputRowChunk& chunk) {
  rows_.Append(std::span(chunk.edges().data(), chunk.edges().size()));
  if (rows_.size() > row_count_ * sizeof(graph::InputRow))
    Reject("the upload has more than the {} that it declares", Counted(row_count_, "input row"));
}

void KeptReceiver::Take(const v1::ColumnChunk& chunk) {
  const auto end_cell = [this] {
    const std::uint64_t end = column_->text.size();
    column_->offsets.Append(std::span(&end, 1));
  };
  if (chunk.has_name()) {
    CloseColumn();
    graph::CheckKeptName(chunk.name(),
                         (chunk.of_vertices() ? kept_.of_vertices : kept_.of_rows).size());
    column_ = {chunk.name(), chunk.of_vertices(), Spool(folder_), Spool(folder_),
               graph::CheckedType(chunk.arrow_type())};
    end_cell();
  }
  if (!column_) Reject("the first chunk of a column has its name");
  for (const std::string& cell : chunk.cells()) {
    graph::CheckKeptCell(cell);
    column_->text.Append(std::span(cell));
    end_cell();
  }
  const std::uint64_t most = column_->of_vertices ? vertex_count_ : row_count_;
  if (column_->offsets.size() / sizeof(std::uint64_t) > most + 1)
    Reject("the column {} has more than its {}", Quoted(column_->name), Counted(most, "cell"));
}

graph::KeptInput KeptReceiver::Finish() && {
  CloseColumn();
  if (rows_.size() != row_count_ * sizeof(graph::InputRow))
    Reject("the upload has less than the {} that it declares", Counted(row_count_, "input row"));
  kept_.rows = std::move(rows_).Finish<graph::InputRow>();
  return std::move(kept_);
}

void KeptReceiver::CloseColumn() {
  if (!column_) return;
  (column_->of_vertices ? kept_.of_vertices : kept_.of_rows)
      .push_back({column_->name,
                  {std::move(column_->offsets).Finish<std::int64_t>(),
                   std::move(column_->text).Finish<char>()},
                  column_->type});
  column_.reset();
}

}  // namespace edgewise::protocol
