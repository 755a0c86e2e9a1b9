// The text ids of vertices, by number and by text.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/frozen_columns.h"
#include "graph/edge_list.h"

namespace edgewise::graph {

inline constexpr std::size_t kMaxIdBytes = 65536;

// Refuses an id that is empty, too long or not UTF-8.
void CheckId(std::string_view id);

// Ids lie end to end, so a vertex costs its text and eight bytes.
class IdTable {
 public:
  VertexId size() const { return static_cast<VertexId>(starts_.size() - 1); }

  std::string_view operator[](VertexId v) const {
    return {text_.data() + starts_[v], text_.data() + starts_[v + 1]};
  }

  // Checks the id, but not that it is new.
  VertexId Append(std::string_view id);

  // Not a copy: it lasts until the table changes. `owner` is kept for as long.
  FrozenStrings Frozen(const std::shared_ptr<const void>& owner = {}) const {
    return {{starts_, owner}, {text_, owner}};
  }

 private:
  std::string text_;
  std::vector<std::int64_t> starts_{0};
};

// Finds vertices by id, in a table that outlives it.
class IdIndex {
 public:
  // Refuses a table that holds an id twice.
  explicit IdIndex(const IdTable& table);

  std::optional<VertexId> Find(std::string_view id) const;
  // Says that it will be asked for soon.
  [[gnu::always_inline, gnu::flatten]] void Prefetch(std::string_view id) const {
    vertices_.prefetch(id);
  }
  // Takes in a vertex that the table has gained.
  void Add(VertexId v);

 private:
  // The set holds numbers, but hashes and compares the ids that they stand for.
  struct ByText {
    using is_transparent = void;
    const IdTable* table;

    static std::string_view Text(std::string_view id) { return id; }
    std::string_view Text(VertexId v) const { return (*table)[v]; }
    std::size_t operator()(auto key) const { return std::hash<std::string_view>()(Text(key)); }
    bool operator()(auto a, auto b) const { return Text(a) == Text(b); }
  };

  const IdTable* table_;
  absl::flat_hash_set<VertexId, ByText, ByText> vertices_;
};

}  // namespace edgewise::graph
