#include "graph/io/output.h"

#include <algorithm>
#include <numeric>

#include "common/match.h"
#include "common/text.h"
#include "graph/numbering.h"

namespace edgewise::graph {
namespace {

constexpr std::int64_t kMaxPaddingZeros = 9;

// With a point before any exponent, which GML asks for.
std::string DecimalText(std::int64_t units, std::int64_t exponent) {
  if (units == 0) return "0";
  for (; units % 10 == 0; units /= 10) ++exponent;
  std::string digits = std::to_string(units);
  const std::int64_t whole_digits = std::ssize(digits) + exponent;
  if (exponent > kMaxPaddingZeros || -whole_digits > kMaxPaddingZeros)
    return fmt::format("{}.0e{}", digits, exponent);
  if (exponent >= 0) return digits.append(exponent, '0');
  if (whole_digits > 0) return digits.insert(whole_digits, ".");
  return "0." + std::string(-whole_digits, '0') + digits;
}

std::string DoubleText(double value) {
  std::string text = fmt::format("{}", value);
  const std::size_t mark = text.find_first_of(".e");
  return mark != std::string::npos && text[mark] == 'e' ? text.insert(mark, ".0") : text;
}

}  // namespace

void Output::Flush() {
  sink_(buffer_);
  buffer_.clear();
}

std::string WeightText(const EdgeList& graph, EdgeId edge, std::string_view before) {
  return Match(
      graph.weights, [](std::monostate) { return std::string(); },
      [&](const ExactWeights& exact) {
        return DecimalText(exact.values[edge], exact.exponent).insert(0, before);
      },
      [&](const RoundedWeights& rounded) {
        return DoubleText(rounded.values[edge]).insert(0, before);
      });
}

void WarnOfLoneVertices(const EdgeList& graph, Output& out) {
  std::vector<bool> has_edge(graph.vertex_count);
  for (const Edge edge : graph.edges) has_edge[edge.source] = has_edge[edge.target] = true;
  if (const auto lost = std::ranges::count(has_edge, false); lost > 0) {
    out.Warn(fmt::format("an edge list has no place for {} without edges; GraphML has",
                         Counted(lost, "vertex", "vertices")));
  }
}

std::vector<VertexId> NumberFromOne(const IdTable& ids, std::string_view comment, Output& out) {
  std::vector<VertexId> order(ids.size());
  std::iota(order.begin(), order.end(), 0);
  const auto value = [&](VertexId v) { return AsNumber(ids[v]); };
  if (std::ranges::all_of(order, [&](VertexId v) { return value(v).has_value(); }))
    std::ranges::sort(order, {}, value);

  std::vector<VertexId> numbers(ids.size());
  for (VertexId number = 1; const VertexId v : order) numbers[v] = number++;
  if (std::ranges::all_of(order, [&](VertexId v) { return value(v) == numbers[v]; }))
    return numbers;

  out.Warn(
      "this format has no ids, so the vertices are numbered from 1; its comments list the ids");
  for (const VertexId v : order) out.Print("{} {} = {}\n", comment, numbers[v], Printable(ids[v]));
  return numbers;
}

}  // namespace edgewise::graph
