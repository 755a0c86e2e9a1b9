// A Parquet or Arrow file as the table that its writer had: with pandas' index in front, and with a
// column for each folder named KEY=VALUE that it lies in.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "common/columns.h"
#include "graph/io/columnar/arrow_library.h"
#include "graph/io/sources/input.h"
#include "graph/io/table/sample.h"

namespace edgewise::graph {

// By its signature.
std::optional<Container> ContainerOf(Input& bytes);

class ColumnarTable {
 public:
  // Folders count only below `root`, which is what the user named.
  ColumnarTable(Input& bytes, Container container, std::string_view root);

  const std::string& name() const { return name_; }
  const std::vector<ColumnarField>& fields() const { return fields_; }
  // An index without a name has none here either.
  const Row& names() const { return names_; }
  // Whether its metadata says that the rows are arcs.
  bool is_directed() const { return file_->metadata.contains(kDirectedKey); }

  // Reads only these columns. They come in this order, with the number of their first row from 0.
  // The table's name is put in front of any Error.
  using OnRows = std::function<void(const Columns&, std::uint64_t first_row)>;
  void Scan(std::span<const std::size_t> columns, const OnRows& take) const;

  // The header and the first rows, with the cells of these columns alone.
  Sample SampleOf(std::span<const std::size_t> columns) const;

  // Refuses a row that lacks a value, or whose value cannot be an id.
  void CheckHasValues(const TypedColumn& cells, std::uint64_t first_row) const;
  void CheckIds(std::size_t column, const TypedColumn& cells, std::uint64_t first_row) const;

 private:
  // Where the cells of a column come from: a column of the file, a count, or a folder's name.
  struct Counting {
    std::int64_t start = 0;
    std::int64_t step = 1;
  };
  using Origin = std::variant<std::size_t, Counting, std::string>;

  void AddIndex();
  void AddFolders(std::string_view root);
  void AddColumn(ColumnarField field, Origin origin);
  void ScanWhile(std::span<const std::size_t> columns, std::size_t rows,
                 const std::function<bool(const Columns&, std::uint64_t)>& take) const;

  const std::string name_;
  const std::stop_token stop_;
  const std::shared_ptr<const FileDescriptor> descriptor_;
  std::unique_ptr<ColumnarFile> file_;
  std::vector<ColumnarField> fields_;  // These three are by column.
  Row names_;
  std::vector<Origin> origins_;
};

// Empty where there is no value.
std::string TextAt(const TypedColumn& cells, std::size_t row);

}  // namespace edgewise::graph
