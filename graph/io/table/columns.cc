// Which columns hold the ends, the weights and the directions.
#include <fmt/ranges.h>

#include <algorithm>
#include <tuple>

#include "common/errors.h"
#include "common/text.h"
#include "graph/io/table/attributes.h"
#include "graph/io/table/names.h"
#include "graph/io/table/rules.h"
#include "graph/numbering.h"

namespace edgewise::graph {
namespace {

using Position = std::optional<std::size_t>;
using Ends = std::pair<std::size_t, std::size_t>;

constexpr std::size_t kMostNameless = 4;   // Columns, for the first two to be the ends.
constexpr std::size_t kMostCompared = 16;  // Columns, when ends are suggested.
constexpr double kMuchOverlap = 0.3;

bool IsUnnamed(std::string_view name) {
  return name.empty() || name.starts_with("Unnamed: ") || name == "...1";
}

class ColumnChooser {
 public:
  ColumnChooser(const Sample& sample, const ReadOptions& options, Layout& layout)
      : sample_(sample), options_(options), layout_(layout), body_(layout.BodyOf(sample)) {
    const Row& names = layout.names;
    std::size_t first = 0;
    while (first + 1 < layout.width &&
           (names.empty() ? At(first).IsEmpty() : IsUnnamed(CellOf(names, first))))
      ++first;
    for (std::size_t c = first; c < layout.width; ++c) {
      if (!CellOf(names, c).empty() || !At(c).IsEmpty() || free_.size() < 2) free_.push_back(c);
    }
    // V1, V2 and V3 say no more than 0, 1 and 2 do.
    is_nameless_ = names.empty() ||
                   AreNumbered(std::span(names).subspan(std::min(first, names.size()))) ||
                   (free_.size() > 2 && AreSerial(Name(free_[0]), Name(free_[1]), Name(free_[2])));
  }

  void Choose() {
    const bool names_key =
        IsName(options_.weight_column) && !body_.empty() && IsAttributes(body_.back().back());
    if (names_key) layout_.weight_key = options_.weight_column;
    const Position source = Resolve("--source-column", options_.source_column);
    const Position target = Resolve("--target-column", options_.target_column);
    layout_.weight =
        names_key ? body_.back().size() - 1 : Resolve("--weight-column", options_.weight_column);
    const auto is_other = [&](Position column) { return column != source && column != target; };
    if (!layout_.weight) {
      if (const Position named = Find("weight", is_weighted()); is_other(named))
        layout_.weight = named;
    }
    for (std::size_t c = 0; c < layout_.names.size() && !layout_.direction; ++c) {
      if (NamesTypes(Name(c)) && is_other(c) && StatesDirections(c)) layout_.direction = c;
    }
    std::erase_if(free_,
                  [&](std::size_t c) { return c == layout_.weight || c == layout_.direction; });

    std::tie(layout_.source, layout_.target) =
        source && target ? Ends(*source, *target) : Complete(source, target);
    if (layout_.source == layout_.target || layout_.weight == layout_.source ||
        layout_.weight == layout_.target)
      sample_.Refuse("the source, the target and the weight each need a column of their own");
    std::erase_if(free_, [&](std::size_t c) { return c == layout_.source || c == layout_.target; });
    if (!layout_.weight) layout_.weight = WeightColumn();
  }

 private:
  SampleColumn At(std::size_t column) const { return {body_, column}; }
  bool Share(std::size_t a, std::size_t b) const { return Overlap(At(a), At(b)) > 0; }
  bool AreAlike(std::size_t a, std::size_t b) const {
    return Share(a, b) && !At(a).IsRunning() && !At(b).IsRunning();
  }
  std::string_view Name(std::size_t column) const { return CellOf(layout_.names, column); }
  bool is_weighted() const { return options_.weighted || !options_.weight_column.empty(); }

  Position Find(std::string_view name, bool is_needed = true) const {
    try {
      return FindName(layout_.names, name);
    } catch (const Error& error) {
      if (is_needed) sample_.Refuse(error.what());
      return std::nullopt;
    }
  }

  Position Resolve(std::string_view flag, const std::string& column) const {
    if (column.empty()) return std::nullopt;
    if (IsName(column)) {
      if (const Position found = Find(column)) return found;
      sample_.Refuse(
          fmt::format("{} {} is not in the header{}", flag, Quoted(column),
                      layout_.names.empty() ? ", if there is one; give a position from 1" : ""));
    }
    const std::uint64_t position = AsNumber(column).value_or(0);
    if (position == 0 || position > layout_.width)
      sample_.Refuse(fmt::format("{} {} is no column; positions count from 1 to {}", flag,
                                 Quoted(column), layout_.width));
    return position - 1;
  }

  bool StatesDirections(std::size_t column) const {
    const auto states = [column](const Row& row) {
      const std::string word = Lowercase(CellOf(row, column));
      return word == "directed" || word == "undirected";
    };
    if (!options_.directed.has_value()) return std::ranges::any_of(body_, states);
    return *options_.directed && std::ranges::all_of(body_, states);  // Then it may be mixed.
  }

  // The ends, of which the user has named one at most.
  Ends Complete(Position source, Position target) const {
    std::vector<Ends> readings = Readings();
    if (const Position given = source ? source : target) {
      std::erase_if(readings,
                    [&](Ends ends) { return ends.first != given && ends.second != given; });
      std::vector<std::size_t> others = free_;
      std::erase(others, *given);
      const bool has_partner =
          others.size() == 1 || (!others.empty() && AreAlike(*given, others[0]));
      if (readings.empty() && has_partner) readings = {{*given, others[0]}};
      for (Ends& ends : readings) {
        if (ends.first == target || ends.second == source) std::swap(ends.first, ends.second);
      }
    }
    if (readings.size() != 1) RefuseEnds(readings);
    return readings.front();
  }

  // Each pair of columns that the table gives reason to take for the ends.
  std::vector<Ends> Readings() const {
    std::vector<Ends> readings;
    bool is_usual = false;
    for (const NamedEnds& pair : FindNamedEnds(layout_.names)) {
      readings.emplace_back(pair.source, pair.target);
      is_usual = pair.is_usual;
    }
    if (is_usual || free_.size() < 2) return readings;
    const Ends first(free_[0], free_[1]);
    const bool are_twins = AreTwins(Name(first.first), Name(first.second));
    const bool are_alike = AreAlike(first.first, first.second);
    if (!readings.empty()) {
      if ((are_twins || are_alike) &&
          std::min(readings[0].first, readings[0].second) > first.second)
        readings.push_back(first);
      return readings;
    }
    if (is_nameless_) return NamelessReadings();
    if (are_twins || (free_.size() == 3 && are_alike) || (free_.size() == 2 && !HidesAnEnd()))
      return {first};
    // After a running number, unless that is a vertex and the others are its neighbours.
    if (free_.size() > 2 && At(free_[0]).IsRunning() && !NamesVertices(Name(free_[0])) &&
        AreTwins(Name(free_[1]), Name(free_[2])) && Share(free_[1], free_[2]))
      return {{free_[1], free_[2]}};
    return {};
  }

  // Whether two columns that are all there is still are no ends: an id and its label, or what
  // stands beside an index of ids.
  bool HidesAnEnd() const {
    if (NamesVertices(Name(free_[0])) && NamesVertices(Name(free_[1])))
      return !Share(free_[0], free_[1]);
    return free_[0] > 0 && IsUnnamed(Name(0)) && !At(0).HasMostlyNumbers() && Share(0, free_[0]);
  }

  std::vector<Ends> NamelessReadings() const {
    const std::size_t a = free_[0];
    const std::size_t b = free_[1];
    if (free_.size() + (layout_.weight ? 1 : 0) > kMostNameless) return {};
    for (const std::size_t c : std::span(free_).subspan(2)) {
      if (At(c).HasMostlyNumbers() || IsAttributes(CellOf(body_.back(), c)) || At(c).IsEmpty())
        continue;
      if (!Share(a, b) || Share(a, c) || Share(b, c)) return {};
    }
    if (free_.size() == 2) return {{a, b}};
    const std::size_t c = free_[2];
    if (MayLeadTheEnds(a, b, c)) return {{a, b}, {b, c}};
    const bool has_relation =
        !At(b).HasMostlyNumbers() && !Share(a, b) && Overlap(At(a), At(c)) >= kMuchOverlap;
    return has_relation ? std::vector<Ends>{{a, b}, {a, c}} : std::vector<Ends>{{a, b}};
  }

  // Whether `a` is like a tag, a time or the number of the row, before two columns of the same ids.
  // In a few rows, small weights share values with small ids by chance.
  bool MayLeadTheEnds(std::size_t a, std::size_t b, std::size_t c) const {
    constexpr std::size_t kFewestRows = 3;
    constexpr std::size_t kManyRows = 20;
    const double first = Overlap(At(a), At(b));
    const double second = Overlap(At(b), At(c));
    if (body_.size() < kFewestRows || second < kMuchOverlap) return false;
    // A path counts up at both ends, and a tree may count its vertices before their parents.
    const bool is_path = SampleColumn{body_.first(body_.size() - 1), b}.IsRunning() && first > 0;
    const bool is_tree = std::ranges::all_of(
        body_, [&](const Row& row) { return AsNumber(CellOf(row, b)) < AsNumber(CellOf(row, a)); });
    const bool numbers_rows = At(a).IsRunning() && !is_path && !is_tree;
    if (body_.size() >= kManyRows) return first == 0 || numbers_rows;
    if (numbers_rows) return second >= 2 * kMuchOverlap && second > first;
    const bool is_star = At(a).CountDistinct() == 1 && At(b).CountDistinct() == body_.size();
    const bool is_apart = std::ranges::all_of(body_, [&](const Row& row) {
      return CellOf(row, a).size() > CellOf(row, b).size() || !IsDecimal(CellOf(row, a));
    });
    return first == 0 && is_apart && !is_star;
  }

  // Only for a message: twins, or else the columns that share the most ids.
  Ends LikeliestEnds() const {
    Ends best = {0, 1};
    std::tuple most(false, false, -1.0);
    const auto columns = std::span(free_).first(std::min(free_.size(), kMostCompared));
    for (std::size_t i = 0; const std::size_t a : columns) {
      for (const std::size_t b : columns.subspan(++i)) {
        const std::tuple merit(!is_nameless_ && AreTwins(Name(a), Name(b)), !At(a).IsRunning(),
                               Overlap(At(a), At(b)) * static_cast<double>(At(a).CountDistinct()));
        if (merit > most) std::tie(most, best) = std::pair(merit, Ends(a, b));
      }
    }
    return best;
  }

  [[noreturn]] void RefuseEnds(std::vector<Ends> readings) const {
    if (layout_.width < 2) {
      sample_.Refuse(fmt::format(
          "the target is missing: this row has one cell.\n  If it is a title, pass --skip-lines "
          "{}. If something else separates the cells, name it with --delimiter.",
          sample_.lines.front()));
    }
    std::string message = readings.size() > 1
                              ? "more than one pair of columns may be the ends of the edges."
                              : "nothing says which columns are the ends of the edges.";
    if (readings.empty()) readings = {LikeliestEnds()};
    readings.resize(std::min(readings.size(), kMostNameless));
    for (const auto& [source, target] : readings)
      message += fmt::format(
          "\n  If they are columns {0} and {1}, pass --source-column {0} --target-column {1}.",
          Flag(source), Flag(target));
    if (layout_.first_row == FirstRow::kEdgeUnlessAlone)
      message += "\n  If this row is a header, add --header.";
    if (is_nameless_ && sample_.is_text())
      message +=
          "\n  If each row is a vertex and its neighbours, pass --format adjacency-list; with a "
          "relation between them, --format sif.";
    sample_.Refuse(message);
  }

  // A frame's columns go by their labels, even if those are numbers.
  std::string Flag(std::size_t column) const {
    return sample_.file.empty() && !IsName(Name(column)) && !Name(column).empty()
               ? std::string(Name(column))
               : layout_.NameOf(column);
  }

  Position WeightColumn() const {
    std::vector<std::size_t> fitting = free_;
    const bool follows_ends = !free_.empty() && free_[0] > std::max(layout_.source, layout_.target);
    if (is_nameless_ && follows_ends) fitting.resize(1);
    const Position only = fitting.size() == 1 && is_weighted() ? Position(fitting[0]) : Position();
    std::erase_if(fitting, [&](std::size_t c) {
      const auto has_weight = [c](const Row& row) {
        return IsAttributes(CellOf(row, c)) && FindAttribute(row[c], "weight");
      };
      return !At(c).HasMostlyNumbers() && std::ranges::none_of(body_, has_weight);
    });
    if (fitting.empty() && only) fitting = {*only};  // Its first bad cell will be named.
    const auto is_key = [&](std::size_t c) {
      const std::string name = Folded(Name(c));
      return name == "key" || name == "edgeid" || NamesVertices(name);
    };
    if (fitting.size() == 1 && !is_key(fitting[0])) return fitting[0];
    if (!is_weighted()) return std::nullopt;
    std::vector<std::string> flags;
    for (const std::size_t c : std::span(fitting).first(std::min(fitting.size(), kMostCompared)))
      flags.push_back("--weight-column " + Flag(c));
    sample_.Refuse(
        flags.empty()
            ? "no column holds weights; read the graph without --weighted, or name one with "
              "--weight-column"
            : fmt::format("no column is named weight.\n  Say which holds the weights: {}.",
                          fmt::join(flags, ", or ")));
  }

  const Sample& sample_;
  const ReadOptions& options_;
  Layout& layout_;
  const Rows body_;
  std::vector<std::size_t> free_;  // The columns that hold data, and have no role yet.
  bool is_nameless_ = false;
};

}  // namespace

void ChooseColumns(const Sample& sample, const ReadOptions& options, Layout& layout) {
  ColumnChooser(sample, options, layout).Choose();
}

}  // namespace edgewise::graph
