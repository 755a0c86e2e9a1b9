// The options of one run, as its algorithm gets them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

#include "algorithms/options.h"
#include "common/frozen_columns.h"
#include "graph/edge_list.h"
#include "graph/frozen_graph.h"

namespace edgewise::algorithms {

// Options that have been checked, with ids turned into numbers. Those that were not set, and flags
// that are off, are absent.
struct Settings {
  using VertexSet = std::vector<VertexId>;  // Ascending, without repeats.
  using EdgeSet = std::vector<EdgeId>;      // Likewise, and the same type.

  // A side table. The columns of each kind are in the order of the option's declaration.
  struct Rows {
    std::vector<std::vector<VertexId>> vertices;
    std::vector<std::vector<double>> numbers;

    static auto Fields(auto& self) { return std::tie(self.vertices, self.numbers); }
  };

  using Value = std::variant<bool, std::int64_t, double, VertexSet, std::vector<double>, Rows>;
  template <OptionType kType>
  using ValueOf = std::tuple_element_t<
      static_cast<std::size_t>(kType),
      std::tuple<bool, std::int64_t, double, VertexSet, VertexSet, std::vector<double>, Rows>>;

  struct Entry {
    std::string name;
    Value value;

    static auto Fields(auto& self) { return std::tie(self.name, self.value); }
  };

  std::vector<Entry> entries;

  // Null if it is not set.
  template <typename T>
  const T* Find(std::string_view name) const {
    for (const Entry& entry : entries) {
      if (entry.name == name) return &std::get<T>(entry.value);
    }
    return nullptr;
  }
  template <OptionType kType>
  const ValueOf<kType>* Find(const Option<kType>& option) const {
    return Find<ValueOf<kType>>(option.name);
  }

  // For an option that lists edges.
  const EdgeSet* FindEdges(const OptionSpec& option) const { return Find<EdgeSet>(option.name); }

  void Set(const OptionSpec& option, Value value) {
    Unset(option);
    entries.push_back({std::string(option.name), std::move(value)});
  }
  void Unset(const OptionSpec& option) {
    std::erase_if(entries, [&](const Entry& entry) { return entry.name == option.name; });
  }

  // Unsets an option that lists vertices or edges, and returns those.
  std::vector<std::uint32_t> TakeNumbers(const OptionSpec& option);

  bool Has(const OptionSpec& option) const {
    return std::ranges::find(entries, option.name, &Entry::name) != entries.end();
  }

  // If it is not set, its fallback; or else false, 0 or empty.
  template <OptionType kType>
  ValueOf<kType> operator[](const Option<kType>& option) const {
    if (const auto* const value = Find(option)) return *value;
    if constexpr (kType == OptionType::kInteger || kType == OptionType::kNumber)
      return static_cast<ValueOf<kType>>(option.fallback.value_or(0));
    return {};
  }

  static auto Fields(auto& self) { return std::tie(self.entries); }
};

// `options` have passed CheckOptions. Refuses ids and edges that the graph does not have, and
// options that can do nothing on it.
Settings ResolveOptions(std::span<const OptionSpec> specs, const Options& options,
                        const graph::FrozenGraph& graph);

// The same, but all lists and tables are empty.
Settings WithoutAGraph(std::span<const OptionSpec> specs, const Options& options);

// Refuses likewise. `what` stands in front of the message, unless the list knows its lines.
Settings::VertexSet FindVertices(std::string_view what, const VertexList& list,
                                 const FrozenStrings& ids);

}  // namespace edgewise::algorithms
