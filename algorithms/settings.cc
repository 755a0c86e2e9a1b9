#include "algorithms/settings.h"

#include <algorithm>
#include <optional>

#include "common/errors.h"
#include "common/match.h"
#include "common/text.h"
#include "graph/id_table.h"

namespace edgewise {
namespace {

const OptionSpec* FindSpec(std::span<const OptionSpec> specs, std::string_view name) {
  const auto found =
      std::ranges::find_if(specs, [&](const OptionSpec& spec) { return spec.info.name == name; });
  return found == specs.end() ? nullptr : &*found;
}

bool IsSet(const Options& options, const std::string& name) {
  const auto found = options.find(name);
  if (found == options.end()) return false;
  const bool* flag = std::get_if<bool>(&found->second);
  return flag == nullptr || *flag;
}

std::string_view Wanted(OptionType type) {
  switch (type) {
    case OptionType::kFlag: return "true or false";
    case OptionType::kInteger: return "a whole number";
    case OptionType::kNumber: return "a number";
    case OptionType::kVertex: return "a vertex";
    case OptionType::kVertices: break;
  }
  return "a list of vertices";
}

void CheckRange(const OptionSpec& spec, auto value) {
  const auto number = static_cast<double>(value);
  if (number >= spec.least && number <= spec.most) return;
  if (spec.most == OptionSpec().most) {
    Reject("--{} must be at least {}, not {}", spec.info.name, spec.least, value);
  }
  Reject("--{} must be from {} to {}, not {}", spec.info.name, spec.least, spec.most, value);
}

void CheckValue(const OptionSpec& spec, const OptionValue& value) {
  const auto expect = [&](auto... types) {
    if (((spec.info.type != types) && ...)) {
      Reject("--{} takes {}", spec.info.name, Wanted(spec.info.type));
    }
  };
  Match(
      value, [&](bool) { expect(OptionType::kFlag); },
      [&](std::int64_t integer) {
        expect(OptionType::kInteger, OptionType::kNumber);
        CheckRange(spec, integer);
      },
      [&](double number) {
        expect(OptionType::kNumber);
        CheckRange(spec, number);
      },
      [&](const VertexList& list) {
        expect(OptionType::kVertices, OptionType::kVertex);
        if (spec.info.type == OptionType::kVertex && list.ids.size() > 1)
          Reject("--{} takes one vertex, not {}", spec.info.name, list.ids.size());
        if (list.ids.empty()) Reject("--{} lists no vertex", spec.info.name);
      });
}

}  // namespace

void CheckOptions(std::string_view algorithm, std::span<const OptionSpec> specs,
                  const Options& options) {
  for (const auto& [name, value] : options) {
    const OptionSpec* spec = FindSpec(specs, name);
    if (spec == nullptr) {
      Reject("{} has no option {}; `edgewise algorithms` lists those it has", algorithm,
             Quoted("--" + name));
    }
    CheckValue(*spec, value);
    if (!IsSet(options, name)) continue;
    for (const std::string& other : spec->excludes) {
      if (IsSet(options, other)) Reject("--{} and --{} exclude each other; drop one", name, other);
    }
    if (!spec->needs.empty() && !IsSet(options, spec->needs)) {
      Reject("--{} does nothing without --{}", name, spec->needs);
    }
  }
  for (const OptionSpec& spec : specs) {
    if (spec.is_required && !options.contains(spec.info.name))
      Reject("{} needs --{}, which takes {}", algorithm, spec.info.name, Wanted(spec.info.type));
  }
}

Settings::VertexSet FindVertices(std::string_view what, const VertexList& list,
                                 const IdTable& ids) {
  const IdIndex index(ids);
  Settings::VertexSet vertices;
  for (std::size_t i = 0; i < list.ids.size(); ++i) {
    const std::optional<VertexId> vertex = index.Find(list.ids[i]);
    if (!vertex && i == 0 && list.first_may_be_header && list.ids.size() > 1) continue;
    if (!vertex) {
      const std::string place =
          i < list.lines.size() ? fmt::format("{}: line {}", Printable(list.file), list.lines[i])
                                : std::string(what);
      Reject("{}: the graph has no vertex {}; ids must be written as in the graph", place,
             Quoted(list.ids[i]));
    }
    vertices.push_back(*vertex);
  }
  std::ranges::sort(vertices);
  vertices.erase(std::ranges::unique(vertices).begin(), vertices.end());
  return vertices;
}

Settings ResolveOptions(std::span<const OptionSpec> specs, const Options& options,
                        const IdTable& ids, WeightKind weights) {
  using Value = Settings::Value;
  Settings settings;
  for (const OptionSpec& spec : specs) {
    const OptionInfo& option = spec.info;
    if (!IsSet(options, option.name)) continue;
    if (spec.needs_rounded_weights && weights != WeightKind::kRounded) {
      Reject("--{} does nothing here: it is for rounded weights, and {}; drop it", option.name,
             weights == WeightKind::kNone ? "the graph has none"
                                          : "these are exact decimals, which tie only when equal");
    }
    Value value = Match(
        options.at(option.name), [](auto plain) { return Value(plain); },
        [&](std::int64_t integer) {
          return option.type == OptionType::kNumber ? Value(static_cast<double>(integer))
                                                    : Value(integer);
        },
        [&](const VertexList& list) { return Value(FindVertices("--" + option.name, list, ids)); });
    settings.entries.push_back({option.name, std::move(value)});
  }
  return settings;
}

}  // namespace edgewise
