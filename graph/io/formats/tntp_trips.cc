#include "graph/io/formats/tntp_trips.h"

#include <cmath>
#include <numeric>
#include <ranges>

#include "common/errors.h"
#include "common/text.h"
#include "graph/io/table/weight_reader.h"
#include "graph/io/word_reader.h"
#include "graph/numbering.h"
#include "graph/weights.h"

namespace edgewise::graph {
namespace {

class TripsReader {
 public:
  explicit TripsReader(LineReader& file) : file_(file) {}

  SideTable Read() && {
    file_.AllowLongLines();
    file_.ForEachLine(
        [this](std::string_view line) { ReadLine(Trim(line.substr(0, line.find('~')))); });
    CheckTotal();
    SideTable table{{{"origin"}, {"destination"}, {"trips"}}, file_.name(), std::move(lines_)};
    table.columns[0].values = std::move(origins_);
    table.columns[1].values = std::move(destinations_);
    table.columns[2].values = std::move(trips_);
    return table;
  }

 private:
  static std::string ZoneIn(std::string_view text) {
    if (!AsNumber(Trim(text))) Reject("a zone is a whole number, not {}", Quoted(Trim(text)));
    return std::string(Trim(text));
  }

  void ReadLine(std::string_view line) {
    if (line.starts_with('<')) return ReadMetadata(Lowercase(line));
    if (constexpr std::string_view kWord = "origin";
        Lowercase(line.substr(0, kWord.size())) == kWord) {
      WordReader words(line.substr(kWord.size()));
      origin_ = ZoneIn(words.Next());
      line = words.rest();
    }
    for (const auto entry : std::views::split(line, ';'))
      ReadEntry(Trim({entry.begin(), entry.end()}));
  }

  void ReadMetadata(std::string_view line) {
    constexpr std::string_view kTotal = "<total od flow>";
    if (line.starts_with("<number of links>")) Reject("this is a TNTP network, and not its trips");
    const std::string_view total = Trim(line.substr(std::min(kTotal.size(), line.size())));
    if (line.starts_with(kTotal) && IsDecimal(total)) declared_ = ParseWeight(total);
  }

  void ReadEntry(std::string_view entry) {
    if (entry.empty()) return;
    const std::size_t colon = entry.find(':');
    if (origin_.empty() || colon == std::string_view::npos)
      Reject("{} is not like '2 : 100.0;' below a line like 'Origin 1'", Quoted(entry));
    std::string destination = ZoneIn(entry.substr(0, colon));
    const std::string_view count = Trim(entry.substr(colon + 1));
    CheckAmount("trips", count);
    const double trips = ParseWeight(count).nearest;
    if (trips == 0) return;
    origins_.push_back(origin_);
    destinations_.push_back(std::move(destination));
    trips_.push_back(trips);
    lines_.push_back(file_.number());
  }

  // Published totals are rounded, or are those of the counts before these were.
  void CheckTotal() const {
    constexpr double kSlack = 1e-3;
    const double total = std::accumulate(trips_.begin(), trips_.end(), 0.0);
    if (!declared_ || total >= declared_->nearest * (1 - kSlack) - 0.5) return;
    Reject("{}: <TOTAL OD FLOW> declares {} trips, but there are {}; the file may be cut short",
           file_.name(), declared_->nearest, total);
  }

  LineReader& file_;
  std::optional<Decimal> declared_;
  std::string origin_;
  Column::Text origins_;
  Column::Text destinations_;
  Column::Numbers trips_;
  std::vector<std::uint64_t> lines_;
};

}  // namespace

bool HoldsTntpTrips(LineReader& file) {
  file.Mark();
  std::string first;
  while (const std::optional<std::string_view> line = file.Next()) {
    first = Lowercase(Trim(line->substr(0, line->find('~'))));
    if (!first.empty()) break;
  }
  file.Rewind();
  WordReader words(first);
  return first.starts_with("<number of ") || first.starts_with("<total od flow>") ||
         (words.Next() == "origin" && AsNumber(Trim(words.rest())));
}

SideTable ReadTntpTrips(LineReader& file) { return TripsReader(file).Read(); }

}  // namespace edgewise::graph
