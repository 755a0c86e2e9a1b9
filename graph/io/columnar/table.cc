#include "graph/io/columnar/table.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "common/match.h"
#include "common/text.h"
#include "graph/io/table/weight_reader.h"

namespace edgewise::graph {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kRowsInABatch = 1 << 15;
constexpr std::size_t kLongestSampledCell = 256;

// What pandas and Dask call an index that had no name.
bool IsNamelessIndex(std::string_view name) {
  return name.starts_with("__index_level_") || name == "__null_dask_index__";
}

void InFile(const std::string& file, const auto& action) {
  try {
    action();
  } catch (const Error& error) {
    Fail(error.code(), "{}: {}", file, error.what());
  }
}

}  // namespace

std::optional<Container> ContainerOf(Input& bytes) {
  const std::string_view start = bytes.Peek(8);
  if (start.starts_with("PAR1\x15")) return Container::kParquet;
  if (start.starts_with("ARROW1\0"sv)) return Container::kArrowFile;
  if (start.starts_with("\xFF\xFF\xFF\xFF")) return Container::kArrowStream;
  return std::nullopt;
}

ColumnarTable::ColumnarTable(Input& bytes, Container container, std::string_view root)
    : name_(bytes.name()), stop_(bytes.stop()), descriptor_(bytes.AsFile()) {
  InFile(name_, [&] { file_ = LoadArrow().Open(container, descriptor_->get()); });
  AddIndex();
  for (std::size_t i = 0; i < file_->fields.size(); ++i) {
    const auto is_it = [i](const Origin& own) { return own.index() == 0 && std::get<0>(own) == i; };
    if (std::ranges::none_of(origins_, is_it)) AddColumn(file_->fields[i], i);
  }
  AddFolders(root);
}

// pandas stores it after the other columns, or not at all if it only counts.
void ColumnarTable::AddIndex() {
  const auto entry = file_->metadata.find("pandas");
  if (entry == file_->metadata.end()) return;
  try {
    const auto pandas = nlohmann::json::parse(entry->second);
    for (const nlohmann::json& level : pandas.at("index_columns")) {
      const nlohmann::json& name = level.is_object() ? level.at("name") : level;
      if (!name.is_string()) continue;
      const auto& own = file_->fields;
      const auto stored = std::ranges::find(own, name.get<std::string>(), &ColumnarField::name);
      if (level.is_object() && stored == own.end()) {
        AddColumn({name}, Counting{level.at("start"), level.at("step")});
      } else if (level.is_string() && stored != own.end()) {
        AddColumn(*stored, static_cast<std::size_t>(stored - own.begin()));
      }
    }
  } catch (const nlohmann::json::exception& error) {
    Reject("{}: what it says of pandas' index makes no sense: {}", name_, error.what());
  }
}

void ColumnarTable::AddFolders(std::string_view root) {
  if (!name_.starts_with(root)) return;
  for (const std::string folder : std::filesystem::path(name_.substr(root.size())).parent_path()) {
    const std::size_t sign = folder.find('=');
    const std::string key = PercentDecoded(folder.substr(0, sign));
    if (sign == std::string::npos || std::ranges::count(names_, key) > 0) continue;
    const std::string value = PercentDecoded(folder.substr(sign + 1));
    AddColumn({key}, value == "__HIVE_DEFAULT_PARTITION__" ? "" : value);
  }
}

void ColumnarTable::AddColumn(ColumnarField field, Origin origin) {
  names_.push_back(IsNamelessIndex(field.name) ? "" : field.name);
  fields_.push_back(std::move(field));
  origins_.push_back(std::move(origin));
}

void ColumnarTable::ScanWhile(
    std::span<const std::size_t> columns, std::size_t rows,
    const std::function<bool(const Columns&, std::uint64_t)>& take) const {
  std::set<std::size_t> stored;
  for (const std::size_t column : columns) {
    if (const auto* const own = std::get_if<std::size_t>(&origins_[column])) stored.insert(*own);
  }
  if (file_->fields.empty()) return;
  if (stored.empty()) stored.insert(0);  // Something must tell how many rows there are.

  std::uint64_t first_row = 0;
  const auto arrange = [&](Columns read) {
    CheckNotStopped(stop_);
    const std::size_t count = read.front().size();
    Columns arranged;
    for (const std::size_t column : columns) {
      TypedColumn& cells = arranged.emplace_back();
      Match(
          origins_[column],
          [&](std::size_t own) {
            cells = std::move(read[std::distance(stored.begin(), stored.find(own))]);
          },
          [&](Counting counting) {
            auto& numbers = cells.values.emplace<TypedColumn::Integers>(count);
            for (std::uint64_t row = first_row; std::int64_t& number : numbers)
              number = static_cast<std::int64_t>(counting.start + row++ * counting.step);
          },
          [&](const std::string& value) {
            Strings& texts = cells.values.emplace<Strings>();
            while (texts.size() < count) texts.push_back(value);
          });
      cells.name = fields_[column].name;
    }
    return take(arranged, std::exchange(first_row, first_row + count));
  };
  InFile(name_, [&] { file_->Scan(std::vector(stored.begin(), stored.end()), rows, arrange); });
}

void ColumnarTable::Scan(std::span<const std::size_t> columns, const OnRows& take) const {
  ScanWhile(columns, kRowsInABatch, [&](const Columns& cells, std::uint64_t first_row) {
    take(cells, first_row);
    return true;
  });
}

Sample ColumnarTable::SampleOf(std::span<const std::size_t> columns) const {
  Sample sample{.file = name_, .rows = {names_}, .first_width = names_.size()};
  const auto take = [&](const Columns& cells, std::uint64_t /*first_row*/) {
    for (std::size_t row = 0; row < cells.front().size(); ++row) {
      if (sample.rows.size() == kSampleRows) return sample.is_whole = false;
      Row& texts = sample.rows.emplace_back(names_.size());
      for (std::size_t i = 0; i < columns.size(); ++i)
        texts[columns[i]] = TextAt(cells[i], row).substr(0, kLongestSampledCell);
    }
    return true;
  };
  if (!columns.empty()) ScanWhile(columns, kSampleRows, take);
  sample.lines.resize(sample.rows.size());
  return sample;
}

void ColumnarTable::CheckHasValues(const TypedColumn& cells, std::uint64_t first_row) const {
  for (std::size_t row = 0; cells.nullable && row < cells.size(); ++row) {
    if (!cells.has_value(row))
      Reject("row {} has no value in {}; mend or remove it", first_row + row, Quoted(cells.name));
  }
}

void ColumnarTable::CheckIds(std::size_t column, const TypedColumn& cells,
                             std::uint64_t first_row) const {
  const ColumnarField& field = fields_[column];
  if (field.is_nested) Reject("{} holds lists or records, which are no ids", Quoted(field.name));
  CheckHasValues(cells, first_row);
  if (field.float_digits == 0) return;
  // pandas turns whole numbers into floats as soon as one is missing, which merges the large ones.
  for (std::size_t row = 0; row < cells.size(); ++row) {
    const std::string_view id = cells.strings()[row];
    const std::optional<double> number = NumberIn(id);
    if (!number || std::isnan(*number))
      Reject("row {} has no value in {}; mend or remove it", first_row + row, Quoted(field.name));
    if (std::abs(*number) >= std::ldexp(1, field.float_digits)) {
      Reject(
          "row {}: the id {} is a float, which cannot tell whole numbers of that size apart; save "
          "the ids as integers or as text",
          first_row + row, id);
    }
  }
}

std::string TextAt(const TypedColumn& cells, std::size_t row) {
  if (!cells.has_value(row)) return "";
  return Match(cells.values, [&](const auto& values) { return fmt::to_string(values[row]); });
}

}  // namespace edgewise::graph
