#include "algorithms/estimates/bound.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numbers>
#include <utility>

namespace edgewise::algorithms::estimates {
namespace {

// The logarithms here are our own, since those of libraries differ between processors.

struct Bet {
  double stake;    // a.
  double penalty;  // p(a).
};

constexpr Bet BetOf(double stake) {
  constexpr int kTerms = 200;
  double penalty = 0;
  for (int k = kTerms; k >= 2; --k) penalty = penalty * stake + 1.0 / k;
  return {stake, penalty * stake * stake};
}

constexpr std::array<Bet, 16> kBets = [] {
  std::array<Bet, 16> bets = {BetOf(0.8)};
  for (unsigned i = 1; i < bets.size(); ++i) bets[i] = BetOf(1.0 / (1U << i));
  return bets;
}();

// Never below ln(x), and at most 0.06 above: between two powers of 2, log2 bulges 0.0861 over its
// chord.
double LogAbove(double x) {
  constexpr double kBulge = 0.0861;
  int exponent = 0;
  const double fraction = std::frexp(x, &exponent);
  return std::numbers::ln2 * (exponent + 2 * fraction - 2 + kBulge);
}

double LogOfOddsAt(double risk) { return LogAbove(2 * kBets.size() / risk); }

// Hubs, and the edges between them, mostly have the highest scores, and so need the most draws.
// Half of the risk goes by their degrees, and half is spread evenly.
std::vector<double> OddsOf(const EdgeList& graph, RowKind rows, double risk) {
  std::vector<double> merits(graph.vertex_count, 1);
  for (const Edge edge : graph.edges) {
    ++merits[edge.source];
    ++merits[edge.target];
  }
  if (rows == RowKind::kEdges) {
    const std::vector<double> degree = std::exchange(merits, {});
    for (const Edge edge : graph.edges) merits.push_back(degree[edge.source] * degree[edge.target]);
  }
  double total = 0;
  for (double& merit : merits) total += merit *= merit;
  const double even = 1 / static_cast<double>(merits.size());
  for (double& merit : merits) merit = LogOfOddsAt(risk * (merit / total + even) / 2);
  return merits;
}

}  // namespace

Bounds::Bounds(const EdgeList& graph, RowKind rows, double confidence, const Sample& sample)
    : sample_(sample),
      draws_(static_cast<double>(sample.draws)),
      odds_(OddsOf(graph, rows, 1 - confidence)) {}

double Bounds::Width(std::size_t row) const {
  double least = HUGE_VAL;
  for (const auto [stake, penalty] : kBets) {
    const double width = (odds_[row] + penalty * sample_.squares[row]) / stake;
    if (width > least) break;  // It is convex in the stake.
    least = width;
  }
  return least / draws_;
}

double Bounds::DrawsForWidth(std::size_t row, double width) const {
  const double square = sample_.squares[row] / draws_;
  double most = 0;
  for (const auto [stake, penalty] : kBets) most = std::max(most, stake * width - penalty * square);
  return most > 0 ? odds_[row] / most : HUGE_VAL;
}

double Bounds::DrawsForError(double error) const {
  double draws = 0;
  for (std::size_t row = 0; row < sample_.sums.size(); ++row)
    draws = std::max(draws, DrawsForWidth(row, error));
  return draws;
}

// With w the width, a mean s is within the share E of the true one if w <= E (s - w). A row that is
// left out must have s + w within 1 + E times the least that is given.
double Bounds::DrawsForTop(std::uint64_t count, double relative_error) const {
  std::vector<double> sums = sample_.sums;
  const auto last = sums.begin() + static_cast<std::ptrdiff_t>(std::min(sums.size(), count)) - 1;
  std::ranges::nth_element(sums, last, std::greater());
  const double least = *last / draws_;
  const double factor = 1 + relative_error;
  double draws = 0;
  for (std::size_t row = 0; row < sums.size(); ++row) {
    const double mean = Mean(row);
    const double width = mean >= least ? mean * relative_error / factor : least * factor - mean;
    draws = std::max(draws, DrawsForWidth(row, width));
  }
  return draws;
}

double LeastDraws(double width, double confidence) {
  return LogOfOddsAt(1 - confidence) / (kBets.front().stake * width);
}

}  // namespace edgewise::algorithms::estimates
