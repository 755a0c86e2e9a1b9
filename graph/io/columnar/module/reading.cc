// Files are read by pieces at their offsets, so a column that nobody asks for is never touched.
#include <arrow/compute/cast.h>
#include <arrow/io/file.h>
#include <arrow/ipc/api.h>
#include <fcntl.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>

#include <limits>

#include "common/columns.h"
#include "graph/io/columnar/module/module.h"

namespace edgewise::graph {
namespace {

using Source = std::shared_ptr<arrow::io::RandomAccessFile>;

int FloatDigitsOf(const arrow::DataType& type) {
  switch (type.id()) {
    case arrow::Type::HALF_FLOAT: return 11;
    case arrow::Type::FLOAT: return std::numeric_limits<float>::digits;
    case arrow::Type::DOUBLE: return std::numeric_limits<double>::digits;
    default: return 0;
  }
}

TypedColumn ColumnOf(const ArrayPointer& values) {
  TypedColumn column;
  ArrayPointer made;
  if (arrow::is_integer(*Decoded(values->type())))
    made = arrow::compute::Cast(*values, arrow::int64()).ValueOr(nullptr);
  if (made) {
    const auto& integers = static_cast<const arrow::Int64Array&>(*made);
    column = IntegersOf(std::span(integers.raw_values(), integers.length()));
  } else {
    Strings& cells = column.values.emplace<Strings>();
    const std::shared_ptr<arrow::LargeStringArray> texts = TextOf(values);
    for (const std::optional<std::string_view> text : *texts) cells.push_back(text.value_or(""));
    made = texts;
  }
  if (made->null_count() > 0)
    MarkRows(column, [&](std::size_t row) { return made->IsValid(static_cast<int64_t>(row)); });
  return column;
}

class OpenedFile : public ColumnarFile {
 protected:
  void Describe(const arrow::Schema& schema) {
    for (int i = 0; i < schema.num_fields(); ++i) {
      const TypePointer type = Decoded(schema.field(i)->type());
      const bool is_nested = arrow::is_nested(type->storage_id());
      fields.push_back({schema.field(i)->name(), is_nested ? "" : PackType(schema, i),
                        FloatDigitsOf(*type), is_nested});
    }
    if (!schema.metadata()) return;
    for (auto& [key, value] : schema.metadata()->sorted_pairs()) metadata[key] = std::move(value);
  }

  // Returns whether to go on. One batch may be a whole file, whose text would be far larger.
  static bool Hand(const arrow::RecordBatch& batch, std::size_t rows, const OnColumns& take) {
    Check(batch.ValidateFull());
    const auto step = static_cast<std::int64_t>(rows);
    for (std::int64_t first = 0; first < batch.num_rows(); first += step) {
      Columns columns;
      for (const ArrayPointer& values : batch.columns())
        columns.push_back(ColumnOf(values->Slice(first, step)));
      if (!take(std::move(columns))) return false;
    }
    return true;
  }

  static void HandAll(arrow::RecordBatchReader& batches, std::size_t rows, const OnColumns& take) {
    for (arrow::Result<std::shared_ptr<arrow::RecordBatch>> batch : batches) {
      if (!Hand(*Checked(std::move(batch)), rows, take)) return;
    }
  }
};

class ParquetFile final : public OpenedFile {
 public:
  explicit ParquetFile(const Source& source) {
    parquet::ReaderProperties pages;
    pages.enable_buffered_stream();  // A page at a time, and not a whole group of rows.
    pages.set_page_checksum_verification(true);
    parquet::ArrowReaderProperties arrays;
    arrays.set_pre_buffer(false);
    arrays.set_arrow_extensions_enabled(true);
    parquet::arrow::FileReaderBuilder builder;
    Check(builder.Open(source, pages));
    file_ = Checked(builder.properties(arrays)->Build());
    std::shared_ptr<arrow::Schema> schema;
    Check(file_->GetSchema(&schema));
    Describe(*schema);
  }

  void Scan(std::span<const std::size_t> columns, std::size_t rows,
            const OnColumns& take) override {
    std::vector<int> leaves;
    for (const std::size_t column : columns)
      AddLeaves(file_->manifest().schema_fields[column], leaves);
    file_->set_batch_size(static_cast<std::int64_t>(rows));
    const auto groups = std::views::iota(0, file_->num_row_groups());
    HandAll(*Checked(file_->GetRecordBatchReader({groups.begin(), groups.end()}, leaves)), rows,
            take);
  }

 private:
  // Parquet counts the columns inside nested ones.
  static void AddLeaves(const parquet::arrow::SchemaField& field, std::vector<int>& leaves) {
    if (field.is_leaf()) leaves.push_back(field.column_index);
    for (const parquet::arrow::SchemaField& child : field.children) AddLeaves(child, leaves);
  }

  std::unique_ptr<parquet::arrow::FileReader> file_;
};

class IpcFile final : public OpenedFile {
 public:
  IpcFile(Source source, bool is_stream) : source_(std::move(source)), is_stream_(is_stream) {
    Describe(*(is_stream ? OpenStream({})->schema() : OpenWhole({})->schema()));
  }

  void Scan(std::span<const std::size_t> columns, std::size_t rows,
            const OnColumns& take) override {
    arrow::ipc::IpcReadOptions options;
    options.included_fields.assign(columns.begin(), columns.end());
    options.use_threads = false;
    if (is_stream_) return HandAll(*OpenStream(options), rows, take);
    const auto file = OpenWhole(options);
    for (int i = 0; i < file->num_record_batches(); ++i) {
      if (!Hand(*Checked(file->ReadRecordBatch(i)), rows, take)) return;
    }
  }

 private:
  std::shared_ptr<arrow::RecordBatchReader> OpenStream(const arrow::ipc::IpcReadOptions& options) {
    Check(source_->Seek(0));
    return Checked(arrow::ipc::RecordBatchStreamReader::Open(source_, options));
  }

  std::shared_ptr<arrow::ipc::RecordBatchFileReader> OpenWhole(
      const arrow::ipc::IpcReadOptions& options) {
    return Checked(arrow::ipc::RecordBatchFileReader::Open(source_, options));
  }

  const Source source_;
  const bool is_stream_;
};

}  // namespace

std::unique_ptr<ColumnarFile> OpenFile(Container container, int descriptor) {
  const Source source =
      Checked(arrow::io::ReadableFile::Open(fcntl(descriptor, F_DUPFD_CLOEXEC, 0)));
  if (container == Container::kParquet) return std::make_unique<ParquetFile>(source);
  return std::make_unique<IpcFile>(source, container == Container::kArrowStream);
}

}  // namespace edgewise::graph
