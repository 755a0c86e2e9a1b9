#include "algorithms/options.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "common/errors.h"
#include "common/ids.h"
#include "common/match.h"
#include "common/text.h"

namespace edgewise::algorithms {
namespace {

void CheckRange(const OptionSpec& spec, auto value) {
  const auto number = static_cast<double>(value);
  if (number >= spec.least && number <= spec.most) return;
  if (spec.most >= OptionSpec().most)
    Reject("--{} must be at least {}, not {}", spec.name, spec.least, value);
  Reject("--{} must be from {} to {}, not {}", spec.name, spec.least, spec.most, value);
}

void CheckSideTable(const OptionSpec& spec, const SideTable& table) {
  if (table.columns.empty() || table.columns.front().size() == 0)
    Reject("--{} has no rows", spec.name);
  const std::size_t count = table.columns.size();
  if (count > spec.columns.size() || (count < spec.columns.size() && spec.columns[count].required))
    Reject("--{} takes {}, not {}", spec.name, Counted(spec.columns.size(), "column"), count);
  for (std::size_t i = 0; const Column& column : table.columns) {
    const OptionSpec::Field& field = spec.columns[i++];
    const auto* const numbers = std::get_if<Column::Numbers>(&column.values);
    if (column.size() != table.columns.front().size() || field.is_vertex == (numbers != nullptr)) {
      Reject("--{} needs {} in each row, as its {}", spec.name,
             field.is_vertex ? "an id" : "a number", field.name);
    }
    for (std::size_t row = 0; numbers != nullptr && row < numbers->size(); ++row) {
      if (std::isfinite((*numbers)[row]) && (*numbers)[row] >= 0) continue;
      Reject("--{}: the {} in row {} is {}, but must be finite and not negative", spec.name,
             field.name, row, (*numbers)[row]);
    }
  }
}

void CheckValue(const OptionSpec& spec, const OptionValue& value) {
  using enum OptionType;
  const auto expect = [&](auto... types) {
    if (((spec.type != types) && ...))
      Reject("--{} takes {}", spec.name, WordsFor(spec.type).wanted);
  };
  Match(
      value, [&](bool) { expect(kFlag); },
      [&](std::int64_t integer) {
        expect(kInteger, kNumber, kNumbers);
        CheckRange(spec, integer);
      },
      [&](double number) {
        expect(kNumber, kNumbers);
        CheckRange(spec, number);
      },
      [&](const std::vector<double>& numbers) {
        expect(kNumbers);
        if (numbers.empty()) Reject("--{} lists no number", spec.name);
        for (const double number : numbers) CheckRange(spec, number);
      },
      [&](const VertexList& list) {
        expect(kVertices, kVertex);
        if (spec.type == kVertex && list.ids.size() > 1)
          Reject("--{} takes one vertex, not {}", spec.name, list.ids.size());
        if (list.ids.empty()) Reject("--{} lists no vertex", spec.name);
      },
      [&](const SideTable& table) {
        expect(kTable);
        CheckSideTable(spec, table);
      });
}

}  // namespace

OptionInfo OptionSpec::Info() const {
  OptionInfo info{std::string(name), type, std::string(help), required};
  if (fallback) info.help += fmt::format(" (default {})", *fallback);
  for (const Field& field : columns)
    info.columns.push_back({std::string(field.name), field.is_vertex, field.required});
  return info;
}

OptionWords WordsFor(OptionType type) {
  constexpr std::array<OptionWords, 7> kByType = {{{"flag", "true or false", ""},
                                                   {"integer", "a whole number", "N"},
                                                   {"number", "a number", "X"},
                                                   {"vertices", "a list of vertices", "FILE"},
                                                   {"vertex", "a vertex", "ID"},
                                                   {"numbers", "one number or several", "X,..."},
                                                   {"table", "a table", "FILE"}}};
  return kByType.at(Raw(type));
}

bool IsSet(const Options& options, std::string_view name) {
  const auto found = options.find(std::string(name));
  if (found == options.end()) return false;
  const bool* flag = std::get_if<bool>(&found->second);
  return flag == nullptr || *flag;
}

void CheckOptions(std::string_view algorithm, std::span<const OptionSpec> specs,
                  const Options& options) {
  for (const auto& [name, value] : options) {
    const auto spec = std::ranges::find(specs, name, &OptionSpec::name);
    if (spec == specs.end()) {
      Reject("{} has no option {}; `edgewise algorithms` lists those it has", algorithm,
             Quoted("--" + name));
    }
    CheckValue(*spec, value);
    if (!IsSet(options, name)) continue;
    for (const std::string_view other : spec->excludes) {
      if (IsSet(options, other)) Reject("--{} and --{} exclude each other; drop one", name, other);
    }
    const std::span needs(spec->needs.begin(), std::ranges::find(spec->needs, ""));
    if (!needs.empty() && std::ranges::none_of(needs, std::bind_front(IsSet, std::cref(options))))
      Reject("--{} does nothing without --{}", name, fmt::join(needs, " or --"));
  }
  for (const OptionSpec& spec : specs) {
    if (spec.required && !IsSet(options, spec.name))
      Reject("{} needs --{}, which takes {}", algorithm, spec.name, WordsFor(spec.type).wanted);
  }
}

}  // namespace edgewise::algorithms
