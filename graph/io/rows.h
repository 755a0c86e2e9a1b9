// A graph from rows that lie in columns, by the rules for a file.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "edgewise/table.h"
#include "graph/io/declared.h"

namespace edgewise::graph {

// Each stands for its text: an integer for its digits, and a double for the shortest decimal that
// reads back as it. An id cannot be a double.
using ColumnView = std::variant<std::span<const std::int64_t>, std::span<const double>,
                                std::vector<std::string_view>>;

// Refuses a column that lacks a value.
ColumnView ViewOf(const TypedColumn& column);

// Adds the rows of one table to a graph that is being read. A frame has no `file`.
class RowAdder {
 public:
  RowAdder(Reading& reading, std::string file, bool is_directed, bool states_directions);

  std::uint64_t count() const { return count_; }

  // The last two are empty unless the rows have them. Refuses a bad row by its number, from 0.
  void Add(const ColumnView& sources, const ColumnView& targets, const ColumnView& weights,
           const ColumnView& directions);
  void Finish() &&;

 private:
  void NoteDirections(const ColumnView& directions);
  bool AddNumbered(const ColumnView& sources, const ColumnView& targets, const ColumnView& weights);

  Reading& reading_;
  const std::string file_;
  const bool states_directions_;
  std::optional<DeclaredEdges> typed_;  // The rows that wait until all have stated theirs.
  std::uint64_t count_ = 0;
};

// A graph of one such table, which a program holds.
class RowsReader {
 public:
  RowsReader(ReadOptions options, bool states_directions);

  std::uint64_t count() const { return rows_.count(); }

  // Says how many rows will come.
  void Expect(std::uint64_t rows) { reading_.graph.Expect(rows); }
  void AddVertices(const ColumnView& ids);
  void AddRows(const ColumnView& sources, const ColumnView& targets, const ColumnView& weights,
               const ColumnView& directions) {
    rows_.Add(sources, targets, weights, directions);
  }
  // Of rows that have been added, if the options keep columns.
  void KeepCells(std::string_view name, std::uint32_t first_row, const ColumnView& cells);
  void set_srid(std::uint32_t srid) { reading_.keeper.set_srid(srid); }

  AssembledGraph Finish() &&;

 private:
  const ReadOptions options_;
  Reading reading_{options_};
  RowAdder rows_;
};

}  // namespace edgewise::graph
