// All that we ask of Arrow's library. That is several times the size of the program, so module/
// wraps it in a library of its own, which is loaded when a Parquet or Arrow file is first met.
//
// The engine knows each value by its text, and a type only as bytes to hand back to Arrow.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/frozen_columns.h"
#include "edgewise/table.h"

namespace edgewise::graph {

enum class Container : std::uint8_t { kParquet, kArrowFile, kArrowStream };

// In the metadata of a file of arcs that may have no row to say so.
inline constexpr std::string_view kDirectedKey = "edgewise:directed";

struct ColumnarField {
  std::string name;
  std::string type;      // As TypedColumn::arrow_type. Empty if the file does not say.
  int float_digits = 0;  // Of a floating-point type: the bits of its significand.
  bool is_nested = false;
};

// Returns whether to go on.
using OnColumns = std::function<bool(std::vector<TypedColumn>)>;

class ColumnarFile {
 public:
  virtual ~ColumnarFile() = default;

  // Reads these columns, which ascend, and no others. They come as integers or as text, in batches
  // of at most so many rows, or as the file has them.
  virtual void Scan(std::span<const std::size_t> columns, std::size_t rows,
                    const OnColumns& take) = 0;

  std::vector<ColumnarField> fields;
  std::map<std::string, std::string, std::less<>> metadata;
};

class ColumnarWriter {
 public:
  virtual ~ColumnarWriter() = default;

  // Before the first rows: gives the file a last column with this text in each row, as a
  // dictionary.
  virtual void AddConstant(std::string name, std::string text) = 0;
  // Also before them.
  virtual void AddMetadata(std::string key, std::string value) = 0;
  // At least once, and always with the same columns.
  virtual void Add(std::span<const TypedColumn> columns) = 0;
  virtual void Finish() = 0;
};

class ArrowLibrary {
 public:
  virtual ~ArrowLibrary() = default;

  // The descriptor is of a plain file, and outlives the result.
  virtual std::unique_ptr<ColumnarFile> Open(Container container, int descriptor) const = 0;
  virtual std::unique_ptr<ColumnarWriter> Write(
      Container container, std::function<void(std::string_view)> sink) const = 0;
  // Whether each of the texts, laid out as Strings are, is empty or that of a value of this type.
  virtual bool Restores(const std::string& type, std::span<const std::int64_t> offsets,
                        std::span<const char> bytes) const = 0;
};

// Refuses, with the remedy, if this build has none.
const ArrowLibrary& LoadArrow();

// Of the types that a column has had in its files, the first that all its texts fit. Empty if none.
std::string FittingType(std::span<const std::string> types, const FrozenStrings& texts);

}  // namespace edgewise::graph
