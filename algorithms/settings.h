// An algorithm's options: how they are declared, checked, and handed to it.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

#include "edgewise/algorithm.h"
#include "graph/edge_list.h"

namespace edgewise {

class IdTable;

struct OptionSpec {
  OptionInfo info;
  double least = 0;  // The range of an integer or a number.
  double most = std::numeric_limits<double>::max();
  std::vector<std::string> excludes;
  std::string needs;
  bool is_required = false;
  bool needs_rounded_weights = false;
};

// Options that have been checked, with ids turned into numbers. Those that were not set, and flags
// that are off, are absent.
struct Settings {
  using VertexSet = std::vector<VertexId>;  // Ascending, without repeats.
  using Value = std::variant<bool, std::int64_t, double, VertexSet>;

  struct Entry {
    std::string name;
    Value value;

    static auto Fields(auto& self) { return std::tie(self.name, self.value); }
  };

  std::vector<Entry> entries;

  template <typename T>
  const T* Find(std::string_view name) const {
    for (const Entry& entry : entries) {
      if (entry.name == name) return &std::get<T>(entry.value);
    }
    return nullptr;
  }

  template <typename T>
  T Get(std::string_view name, const T& otherwise = {}) const {
    const T* value = Find<T>(name);
    return value != nullptr ? *value : otherwise;
  }

  static auto Fields(auto& self) { return std::tie(self.entries); }
};

// Checks all that can be checked without the graph.
void CheckOptions(std::string_view algorithm, std::span<const OptionSpec> specs,
                  const Options& options);

// `options` have passed CheckOptions. Refuses ids that the graph does not have, and options that
// can do nothing on it.
Settings ResolveOptions(std::span<const OptionSpec> specs, const Options& options,
                        const IdTable& ids, WeightKind weights);

// Likewise. `what` stands in front of the message, unless the list knows its lines.
Settings::VertexSet FindVertices(std::string_view what, const VertexList& list, const IdTable& ids);

}  // namespace edgewise
