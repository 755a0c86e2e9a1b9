// Text that came from a typed column gets that type back.
#include <arrow/compute/cast.h>
#include <arrow/io/interfaces.h>
#include <arrow/ipc/api.h>
#include <parquet/arrow/writer.h>

#include <exception>

#include "common/match.h"
#include "graph/io/columnar/module/module.h"

namespace edgewise::graph {
namespace {

// An error of the sink must not fly through Arrow, so it waits here.
class SinkStream final : public arrow::io::OutputStream {
 public:
  explicit SinkStream(std::function<void(std::string_view)> sink) : sink_(std::move(sink)) {}

  using OutputStream::Write;
  arrow::Status Write(const void* data, std::int64_t size) override {
    try {
      if (sink_) sink_({static_cast<const char*>(data), static_cast<std::size_t>(size)});
    } catch (const std::exception& error) {
      failure_ = std::current_exception();
      return arrow::Status::IOError(error.what());
    }
    written_ += size;
    return arrow::Status::OK();
  }
  arrow::Result<std::int64_t> Tell() const override { return written_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

  void CheckWritten(const arrow::Status& status) const {
    if (failure_) std::rethrow_exception(failure_);
    Check(status);
  }
  void Abandon() { sink_ = nullptr; }

 private:
  std::function<void(std::string_view)> sink_;
  std::int64_t written_ = 0;
  std::exception_ptr failure_;
};

std::shared_ptr<arrow::Schema> SchemaOf(std::span<const TypedColumn> columns,
                                        std::shared_ptr<arrow::KeyValueMetadata> metadata) {
  arrow::FieldVector fields;
  for (const TypedColumn& column : columns) {
    if (!column.arrow_type.empty()) {
      const std::shared_ptr<arrow::Schema> own = UnpackType(column.arrow_type);
      fields.push_back(own->field(0)->WithName(column.name));
      if (own->metadata()) metadata = metadata->Merge(*own->metadata());
      continue;
    }
    const TypePointer type = Match(
        column.values, [](const TypedColumn::Doubles&) { return arrow::float64(); },
        [](const TypedColumn::Integers&) { return arrow::int64(); },
        [](const Strings&) { return arrow::utf8(); });
    fields.push_back(arrow::field(column.name, type));
  }
  return arrow::schema(std::move(fields), metadata);
}

// A row without an id has empty text, so only numbers need their bitmap.
ArrayPointer ArrayOf(const TypedColumn& column, const TypePointer& type) {
  return Match(
      column.values,
      [&](const Strings& text) {
        return Checked(ValuesOf(ViewOf(text.offsets, text.bytes), type));
      },
      [&](const auto& numbers) {
        const auto validity = column.nullable ? arrow::Buffer::Wrap(column.validity) : nullptr;
        return arrow::MakeArray(arrow::ArrayData::Make(type, std::ssize(numbers),
                                                       {validity, arrow::Buffer::Wrap(numbers)}));
      });
}

class Writer final : public ColumnarWriter {
 public:
  Writer(Container container, std::function<void(std::string_view)> sink)
      : container_(container), stream_(std::make_shared<SinkStream>(std::move(sink))) {}
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  // Parquet's writer would add a footer, and a table that broke off would then look whole.
  ~Writer() override { stream_->Abandon(); }

  void AddConstant(std::string name, std::string text) override {
    const auto value = arrow::DictionaryScalar::Make(
        arrow::MakeScalar(std::int8_t{0}),
        Checked(arrow::MakeArrayFromScalar(arrow::StringScalar(std::move(text)), 1)));
    constants_.emplace_back(std::move(name), value);
  }

  void AddMetadata(std::string key, std::string value) override {
    metadata_->Append(std::move(key), std::move(value));
  }

  void Add(std::span<const TypedColumn> columns) override {
    if (!schema_) Begin(SchemaOf(columns, metadata_));
    const std::int64_t rows = std::ssize(columns.front());
    arrow::ArrayVector arrays;
    for (int i = 0; const TypedColumn& column : columns)
      arrays.push_back(ArrayOf(column, schema_->field(i++)->type()));
    for (const auto& [name, value] : constants_)
      arrays.push_back(Checked(arrow::MakeArrayFromScalar(*value, rows)));
    const auto batch = arrow::RecordBatch::Make(schema_, rows, arrays);
    stream_->CheckWritten(parquet_ ? parquet_->WriteRecordBatch(*batch)
                                   : ipc_->WriteRecordBatch(*batch));
  }

  void Finish() override { stream_->CheckWritten(parquet_ ? parquet_->Close() : ipc_->Close()); }

 private:
  void Begin(std::shared_ptr<arrow::Schema> schema) {
    schema_ = std::move(schema);
    for (const auto& [name, value] : constants_)
      schema_ = Checked(schema_->AddField(schema_->num_fields(), arrow::field(name, value->type)));
    if (container_ != Container::kParquet) {
      ipc_ = Checked(arrow::ipc::MakeFileWriter(stream_, schema_));
      return;
    }
    parquet::WriterProperties::Builder pages;
    pages.compression(arrow::Compression::SNAPPY)->enable_page_checksum();
    parquet_ = Checked(parquet::arrow::FileWriter::Open(
        *schema_, arrow::default_memory_pool(), stream_, pages.build(),
        parquet::ArrowWriterProperties::Builder().store_schema()->build()));
  }

  const Container container_;
  const std::shared_ptr<SinkStream> stream_;
  std::vector<std::pair<std::string, std::shared_ptr<arrow::Scalar>>> constants_;
  std::shared_ptr<arrow::KeyValueMetadata> metadata_ = std::make_shared<arrow::KeyValueMetadata>();
  std::shared_ptr<arrow::Schema> schema_;
  std::unique_ptr<parquet::arrow::FileWriter> parquet_;
  std::shared_ptr<arrow::ipc::RecordBatchWriter> ipc_;
};

}  // namespace

std::unique_ptr<ColumnarWriter> NewWriter(Container container,
                                          std::function<void(std::string_view)> sink) {
  return std::make_unique<Writer>(container, std::move(sink));
}

}  // namespace edgewise::graph
