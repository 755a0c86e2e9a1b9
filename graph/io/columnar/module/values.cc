// Each value has one text, from which it can be made again. Arrow's casts give most of them.
#include <arrow/compute/cast.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/api.h>
#include <fmt/ranges.h>

#include <charconv>
#include <nlohmann/json.hpp>

#include "graph/io/columnar/module/module.h"

namespace edgewise::graph {
namespace {

using arrow::compute::Cast;
using Texts = arrow::LargeStringArray;

bool IsUuid(const arrow::DataType& type) {
  const auto* const extension = dynamic_cast<const arrow::ExtensionType*>(&type);
  return extension != nullptr && extension->extension_name() == "arrow.uuid";
}

bool HoldsBytes(const arrow::DataType& type) {
  using enum arrow::Type::type;
  return arrow::is_binary(type) || type.id() == BINARY_VIEW || type.id() == FIXED_SIZE_BINARY;
}

// Calls `text_of` for each row that has a value.
std::shared_ptr<Texts> MapRows(const arrow::Array& values, const auto& text_of) {
  arrow::LargeStringBuilder texts;
  for (std::int64_t row = 0; row < values.length(); ++row)
    Check(values.IsNull(row) ? texts.AppendNull() : texts.Append(text_of(row)));
  return std::static_pointer_cast<Texts>(Checked(texts.Finish()));
}

template <typename Array>
std::shared_ptr<Array> CastTo(const arrow::Array& values) {
  const TypePointer type = arrow::TypeTraits<typename Array::TypeClass>::type_singleton();
  return std::static_pointer_cast<Array>(Checked(Cast(values, type)));
}

// Arrow would write 12345678901 with an exponent, and so unlike the same id as an integer.
template <typename Array>
std::shared_ptr<Texts> TextOfFloats(const arrow::Array& values) {
  const std::shared_ptr<Array> floats = CastTo<Array>(values);
  return MapRows(values, [&](std::int64_t row) { return fmt::to_string(floats->Value(row)); });
}

std::shared_ptr<Texts> TextOfBytes(const arrow::Array& values, bool is_uuid) {
  const auto all = CastTo<arrow::LargeBinaryArray>(values);
  return MapRows(values, [&](std::int64_t row) {
    std::string hex =
        fmt::format("{:02x}", fmt::join(std::as_bytes(std::span(all->Value(row))), ""));
    if (is_uuid) hex.insert(20, "-").insert(16, "-").insert(12, "-").insert(8, "-");
    return hex;
  });
}

// In UTC, which needs no database of time zones.
std::shared_ptr<Texts> TextOfInstants(const arrow::Array& values, arrow::TimeUnit::type unit) {
  const auto times = CastTo<Texts>(*Checked(values.View(arrow::timestamp(unit))));
  return MapRows(values, [&](std::int64_t row) { return times->GetString(row) + 'Z'; });
}

// Text that is not hexadecimal gives bytes with another text, which is how callers tell.
arrow::Result<ArrayPointer> BytesOf(const Texts& texts, const TypePointer& type) {
  arrow::LargeBinaryBuilder all;
  std::vector<std::uint8_t> bytes;
  for (const std::optional<std::string_view> text : texts) {
    std::string hex(text.value_or(""));
    std::erase(hex, '-');
    bytes.resize(hex.size() / 2);
    for (std::size_t i = 0; i < bytes.size(); ++i)
      std::from_chars(&hex[2 * i], &hex[2 * i + 2], bytes[i], 16);
    ARROW_RETURN_NOT_OK(text ? all.Append(bytes.data(), std::ssize(bytes)) : all.AppendNull());
  }
  return Cast(*Checked(all.Finish()), type);
}

// For the types that have no cast from text, such as times of day.
arrow::Result<ArrayPointer> ParseEach(const Texts& texts, const TypePointer& type) {
  const std::unique_ptr<arrow::ArrayBuilder> values = Checked(arrow::MakeBuilder(type));
  for (const std::optional<std::string_view> text : texts) {
    const auto value = text ? arrow::Scalar::Parse(type, *text) : arrow::MakeNullScalar(type);
    ARROW_RETURN_NOT_OK(value.ok() ? values->AppendScalar(**value) : value.status());
  }
  return values->Finish();
}

}  // namespace

TypePointer Decoded(const TypePointer& type) {
  const auto* const dictionary = dynamic_cast<const arrow::DictionaryType*>(type.get());
  return dictionary != nullptr ? dictionary->value_type() : type;
}

std::shared_ptr<Texts> TextOf(const ArrayPointer& values) {
  const arrow::DataType& type = *values->type();
  if (type.id() == arrow::Type::DICTIONARY) {
    const auto& coded = static_cast<const arrow::DictionaryArray&>(*values);
    const bool is_view = arrow::is_binary_view_like(*coded.dictionary()->type());
    // Arrow cannot take rows from views, as Polars has them.
    return TextOf(is_view ? Checked(arrow::DictionaryArray::FromArrays(coded.indices(),
                                                                       TextOf(coded.dictionary())))
                          : Checked(Cast(coded, coded.dictionary()->type())));
  }
  if (type.id() == arrow::Type::EXTENSION) {
    const ArrayPointer& stored = static_cast<const arrow::ExtensionArray&>(*values).storage();
    return IsUuid(type) ? TextOfBytes(*stored, /*is_uuid=*/true) : TextOf(stored);
  }
  if (HoldsBytes(type)) return TextOfBytes(*values, /*is_uuid=*/false);
  if (type.id() == arrow::Type::DOUBLE) return TextOfFloats<arrow::DoubleArray>(*values);
  if (arrow::is_floating(type)) return TextOfFloats<arrow::FloatArray>(*values);
  if (const auto* const time = dynamic_cast<const arrow::TimestampType*>(&type);
      time != nullptr && !time->timezone().empty())
    return TextOfInstants(*values, time->unit());
  if (arrow::compute::CanCast(type, *arrow::large_utf8())) return CastTo<Texts>(*values);
  return MapRows(*values,
                 [&](std::int64_t row) { return Checked(values->GetScalar(row))->ToString(); });
}

arrow::Result<ArrayPointer> ValuesOf(const Texts& texts, const TypePointer& type) {
  if (const auto* const extension = dynamic_cast<const arrow::ExtensionType*>(type.get())) {
    const arrow::Result<ArrayPointer> stored = ValuesOf(texts, extension->storage_type());
    return stored.ok() ? arrow::ExtensionType::WrapArray(type, *stored) : stored;
  }
  arrow::LargeStringBuilder builder;
  for (const std::optional<std::string_view> text : texts)
    Check(text.value_or("").empty() ? builder.AppendNull() : builder.Append(*text));
  const auto given = std::static_pointer_cast<Texts>(Checked(builder.Finish()));
  if (HoldsBytes(*type)) return BytesOf(*given, type);
  return arrow::compute::CanCast(*given->type(), *type) ? Cast(*given, type)
                                                        : ParseEach(*given, type);
}

Texts ViewOf(std::span<const std::int64_t> offsets, std::span<const char> bytes) {
  return {std::ssize(offsets) - 1, arrow::Buffer::Wrap(offsets.data(), offsets.size()),
          arrow::Buffer::Wrap(bytes.data(), bytes.size())};
}

std::string PackType(const arrow::Schema& schema, int field) {
  const std::shared_ptr<arrow::Field>& own = schema.field(field);
  const auto metadata = std::make_shared<arrow::KeyValueMetadata>();
  // GeoParquet describes its columns in the metadata of the whole table.
  const std::string geo = schema.metadata() ? schema.metadata()->Get("geo").ValueOr("") : "";
  nlohmann::json described = nlohmann::json::parse(geo, nullptr, /*allow_exceptions=*/false);
  if (described.is_object() && described["primary_column"] == own->name() &&
      described["columns"].contains(own->name()) && described["columns"][own->name()].is_object()) {
    nlohmann::json column = described["columns"][own->name()];
    for (const char* const of_all_rows : {"bbox", "covering"}) column.erase(of_all_rows);
    described["columns"] = {{own->name(), column}};
    metadata->Append("geo", described.dump());
  }
  const arrow::Schema alone({own->WithName("")->WithType(Decoded(own->type()))->WithNullable(true)},
                            metadata);
  return Checked(arrow::ipc::SerializeSchema(alone))->ToString();
}

std::shared_ptr<arrow::Schema> UnpackType(const std::string& type) {
  arrow::io::BufferReader bytes(arrow::Buffer::FromString(type));
  arrow::ipc::DictionaryMemo dictionaries;
  std::shared_ptr<arrow::Schema> schema = Checked(arrow::ipc::ReadSchema(&bytes, &dictionaries));
  if (schema->num_fields() != 1) Reject("the type of a column is a schema with one field");
  return schema;
}

}  // namespace edgewise::graph
