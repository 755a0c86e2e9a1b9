#include "coordinator/dashboard/summary.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "coordinator/steps/result_rows.h"
#include "protocol/stream.h"

namespace edgewise::coordinator {
namespace {

constexpr std::size_t kBins = 40;
constexpr double kWidestLinearRatio = 200;
constexpr std::uint64_t kTopRows = 10;

std::vector<double> Borders(double least, double most, std::size_t bins, bool is_logarithmic) {
  std::vector<double> borders = {least};
  for (std::size_t i = 1; i < bins; ++i) {
    const double share = static_cast<double>(i) / static_cast<double>(bins);
    borders.push_back(is_logarithmic ? std::exp(std::lerp(std::log(least), std::log(most), share))
                                     : std::lerp(least, most, share));
  }
  borders.push_back(most);
  return borders;
}

}  // namespace

// No score is negative.
Histogram Histogram::Of(const std::function<void(const Take&)>& for_each_score) {
  Histogram histogram;
  double least = std::numeric_limits<double>::infinity();
  double least_positive = least;
  double most = 0;
  bool are_whole = true;
  for_each_score([&](double score) {
    histogram.missing += std::isfinite(score) ? 0 : 1;
    if (!std::isfinite(score)) return;
    least = std::min(least, score);
    most = std::max(most, score);
    if (score > 0) least_positive = std::min(least_positive, score);
    are_whole = are_whole && score == std::floor(score);
  });
  if (std::isinf(least)) return histogram;

  histogram.is_logarithmic = most > kWidestLinearRatio * least_positive;
  if (histogram.is_logarithmic) {
    histogram.borders = Borders(least_positive, most, kBins, true);
  } else if (are_whole && most - least < kBins) {  // Such as depths: a bin for each.
    histogram.borders = Borders(least, most + 1, static_cast<std::size_t>(most - least) + 1, false);
  } else {
    histogram.borders = Borders(least, most, least == most ? 1 : kBins, false);
  }
  histogram.counts.resize(histogram.borders.size() - 1);
  const auto inner = std::span(histogram.borders).subspan(1, histogram.counts.size() - 1);
  const bool is_by_unit = histogram.borders.back() > most;
  for_each_score([&](double score) {
    if (!std::isfinite(score)) return;
    if (histogram.is_logarithmic && score == 0) {
      ++histogram.zeros;
    } else {
      ++histogram.counts[is_by_unit ? static_cast<std::size_t>(score - least)
                                    : std::ranges::upper_bound(inner, score) - inner.begin()];
    }
  });
  return histogram;
}

Summary Summary::Of(ResultTable table) {
  const RowOrder rows = table.Rows();
  Summary summary{.rows = rows.size()};
  if (std::ranges::any_of(table.spec.columns, &algorithms::ColumnSpec::has_scores)) {
    const std::string by = table.tops.empty() ? "" : table.tops.back().by;
    const FrozenColumn& column = table.columns[FindScores(table.spec, by, "rows")];
    summary.histogram = Histogram::Of([&](const Histogram::Take& take) {
      ForEachRow(rows.size(), [&](std::size_t i) { take(column.NumberAt(rows[i])); }, column);
    });
    if (const std::uint64_t count = std::min(kTopRows, table.spec.sound_top); count > 0)
      table.tops.push_back({count, by});
  }
  StreamRows(table, {}, protocol::kPartBytes, [&](const RecordBatch& first) {
    summary.top = PlainView(first);
    for (Column& column : summary.top.columns)
      std::visit([&](auto& values) { values.resize(std::min(first.rows(), kTopRows)); },
                 column.values);
    return false;
  });
  return summary;
}

}  // namespace edgewise::coordinator
