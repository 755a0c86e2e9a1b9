#include "algorithms/dissection/stage.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>
#include <type_traits>
#include <utility>

#include "common/match.h"

namespace edgewise::algorithms::dissection {
namespace {

template <typename T>
std::vector<T> Pick(const std::vector<T>& items, std::span<const std::uint32_t> places) {
  std::vector<T> picked(places.size());
  std::ranges::transform(places, picked.begin(), [&](std::uint32_t place) { return items[place]; });
  return picked;
}

// Which arcs and nodes survive is a coin toss to the processor, so lists are filled without a
// branch: write to the end, then move the end or not.
template <typename Length>
class Shrinker {
 public:
  Shrinker(const Stage& outer, std::span<const Length> lengths)
      : outer_(outer), csr_(outer.graph.csr), lengths_(lengths), places_(csr_.vertex_count()) {}

  Stage Run(const Cell& cell, std::span<const VertexId> members, double margin, bool is_fork) && {
    for (const VertexId member : members) Pin(cell.nodes[member]);
    KeepArcs(cell);
    if constexpr (std::is_floating_point_v<Length>) PinTailsOfTinyArcs(margin);
    if (outer_.graph.counts_zeros) PinEndsOfZeros();
    FoldNodes(ChooseNodes());
    JoinArcs();
    if (is_fork) PassSurveysOn();
    return std::move(inner_);
  }

 private:
  using Word = Survey::Word;
  static constexpr std::size_t kWordBits = Survey::kWordBits;

  // Of a node of the outer stage.
  struct Place {
    VertexId root = kNoNode;  // In the inner stage.
    std::uint32_t arcs_in = 0;
    ArcId last_in = 0;
    Length offset = 0;  // From the root.
  };

  void Pin(VertexId v) {
    if (places_[v].root != kNoNode) return;
    places_[v].root = static_cast<VertexId>(inner_.origin.node.size());
    inner_.origin.node.push_back(v);
  }

  // Those of the open members, and those that may be tight for another member or for an exit.
  void KeepArcs(const Cell& cell) {
    std::vector<Word> used(csr_.arc_count() / kWordBits + 1);
    for (VertexId i = 0; i < cell.size(); ++i) {
      if (cell.open[i] == 0) continue;
      for (const ArcId arc : csr_.arcs(cell.nodes[i])) {
        used[arc / kWordBits] |= Word{1} << arc % kWordBits;
        Pin(csr_.head[arc]);
      }
    }
    for (const Survey& survey : outer_.surveys) {
      const LaneMask lanes = Inherit(survey);
      if (lanes == 0) continue;
      std::ranges::transform(used, survey.by_all, used.begin(), std::bit_or());
      for (const auto [arc, some] : survey.disputes)
        used[arc / kWordBits] |= Word{(some & lanes) != 0} << arc % kWordBits;
    }
    kept_.reserve(csr_.arc_count());
    for (ArcId first = 0; Word word : used) {
      for (; word != 0; word &= word - 1) kept_.push_back(first + std::countr_zero(word));
      first += kWordBits;
    }
    for (const ArcId arc : kept_) {
      Place& head = places_[csr_.head[arc]];
      ++head.arcs_in;
      head.last_in = arc;
    }
  }

  // Returns the lanes whose sources are pinned. If there are any, the survey passes on.
  LaneMask Inherit(const Survey& survey) {
    Survey heir;
    LaneMask lanes = 0;
    for (std::uint32_t lane = 0; const VertexId source : survey.source) {
      heir.source[lane] = source == kNoNode ? kNoNode : places_[source].root;
      if (heir.source[lane] != kNoNode) lanes |= LaneBit(lane);
      ++lane;
    }
    if (lanes == 0) return 0;
    inner_.surveys.push_back(std::move(heir));
    inherited_.emplace_back(&survey, lanes);
    return lanes;
  }

  // Whether such an arc is tight depends on the distance of its own tail.
  void PinTailsOfTinyArcs(double margin) {
    for (const ArcId arc : kept_) {
      if (lengths_[arc] <= margin) Pin(outer_.tail[arc]);
    }
  }

  // Joined to others, such an arc could no longer be counted.
  void PinEndsOfZeros() {
    for (const ArcId arc : kept_) {
      if (lengths_[arc] != 0) continue;
      Pin(outer_.tail[arc]);
      Pin(csr_.head[arc]);
    }
  }

  // Returns those to fold. The rest of those that do not stay are out of reach.
  std::vector<VertexId> ChooseNodes() {
    std::vector<VertexId>& staying = inner_.origin.node;
    auto staying_count = static_cast<VertexId>(staying.size());
    staying.resize(places_.size() + 1);
    std::vector<VertexId> folding(places_.size());
    std::size_t folding_count = 0;
    for (VertexId i = 0; i < places_.size(); ++i) {
      const VertexId v = outer_.order.empty() ? i : outer_.order[i];
      Place& place = places_[v];
      const std::uint32_t arcs_in = place.root == kNoNode ? place.arcs_in : 0;
      place.root = arcs_in > 1 ? staying_count : place.root;
      staying[staying_count] = folding[folding_count] = v;
      staying_count += arcs_in > 1;
      folding_count += arcs_in == 1;
    }
    staying.resize(staying_count);
    staying.shrink_to_fit();
    folding.resize(folding_count);
    inner_.vertex = Pick(outer_.vertex, staying);
    inner_.crowds = Pick(outer_.crowds, staying);
    return folding;
  }

  void FoldNodes(std::span<const VertexId> folding) {
    inner_.origin.folds.reserve(folding.size());
    std::vector<VertexId> chain;
    for (VertexId v : folding) {
      for (; places_[v].root == kNoNode; v = outer_.tail[places_[v].last_in]) chain.push_back(v);
      const VertexId root = places_[v].root;
      for (Length offset = places_[v].offset; !chain.empty(); chain.pop_back()) {
        Place& place = places_[chain.back()];
        const Crowd& crowd = outer_.crowds[chain.back()];
        place.root = root;
        place.offset = offset += lengths_[place.last_in];
        inner_.crowds[root].targets += crowd.targets;
        inner_.crowds[root].beyond += crowd.beyond + static_cast<double>(offset) * crowd.targets;
        inner_.origin.folds.push_back({chain.back(), place.last_in, root});
      }
    }
  }

  // An arc into a node that stays now leaves from the root of its tail.
  void JoinArcs() {
    std::size_t count = 0;
    for (const ArcId arc : kept_) {
      const VertexId head = csr_.head[arc];
      kept_[count] = arc;
      count += inner_.origin.node[places_[head].root] == head;
    }
    kept_.resize(count);

    Csr& csr = inner_.graph.csr;
    csr.first_arc.resize(inner_.size() + 1);
    for (const ArcId arc : kept_) ++csr.first_arc[places_[outer_.tail[arc]].root + 1];
    std::partial_sum(csr.first_arc.begin(), csr.first_arc.end(), csr.first_arc.begin());
    std::vector<ArcId> next = csr.first_arc;
    std::vector<Length> lengths(count);
    for (auto* const by_arc : {&csr.head, &inner_.tail, &inner_.origin.arc}) by_arc->resize(count);
    for (const ArcId arc : kept_) {
      const Place& tail = places_[outer_.tail[arc]];
      const ArcId joined = next[tail.root]++;
      csr.head[joined] = places_[csr_.head[arc]].root;
      lengths[joined] = tail.offset + lengths_[arc];
      inner_.tail[joined] = tail.root;
      inner_.origin.arc[joined] = arc;
    }
    csr.edge.resize(count);
    std::iota(csr.edge.begin(), csr.edge.end(), 0);
    inner_.graph.lengths = std::move(lengths);
  }

  void PassSurveysOn() {
    constexpr ArcId kGone = ~ArcId{0};
    const std::vector<ArcId>& origin = inner_.origin.arc;
    std::vector<ArcId> joined(csr_.arc_count(), kGone);
    for (ArcId arc = 0; arc < origin.size(); ++arc) joined[origin[arc]] = arc;
    for (std::size_t i = 0; const auto& [survey, lanes] : inherited_) {
      Survey& heir = inner_.surveys[i++];
      heir.by_all.resize(origin.size() / kWordBits + 1);
      for (std::size_t first = 0; first < origin.size(); first += kWordBits) {
        Word word = 0;
        for (std::size_t arc = std::min(first + kWordBits, origin.size()); arc-- > first;)
          word = word << 1U |
                 (survey->by_all[origin[arc] / kWordBits] >> origin[arc] % kWordBits & 1U);
        heir.by_all[first / kWordBits] = word;
      }
      for (const auto [arc, some] : survey->disputes) {
        if (joined[arc] != kGone) heir.Note(joined[arc], some & lanes, lanes);
      }
      heir.disputes.shrink_to_fit();
    }
  }

  const Stage& outer_;
  const Csr& csr_;
  const std::span<const Length> lengths_;
  std::vector<Place> places_;
  std::vector<ArcId> kept_;
  std::vector<std::pair<const Survey*, LaneMask>> inherited_;  // With the lanes that pass on.
  Stage inner_{.graph = {.tie_tolerance = outer_.graph.tie_tolerance,
                         .counts_zeros = outer_.graph.counts_zeros,
                         .directed = true,
                         .has_rows = true}};
};

}  // namespace

Stage WholeStage(const LaneGraph& graph, std::span<const std::uint32_t> targets) {
  Stage whole{.graph = graph};
  if (std::holds_alternative<std::monostate>(graph.lengths))
    whole.graph.lengths = std::vector<std::int32_t>(graph.csr.arc_count(), 1);
  for (const VertexId v : graph.csr.vertices()) {
    whole.tail.insert(whole.tail.end(), graph.csr.degree(v), v);
    whole.vertex.push_back(v);
    whole.crowds.push_back({targets[v]});
  }
  return whole;
}

Stage Shrink(const Stage& outer, const Cell& cell, std::span<const VertexId> members, double margin,
             bool is_fork) {
  return Match(
      outer.graph.lengths, [](std::monostate) { return Stage(); },
      [&]<typename Length>(const std::vector<Length>& lengths) {
        return Shrinker<Length>(outer, lengths).Run(cell, members, margin, is_fork);
      });
}

}  // namespace edgewise::algorithms::dissection
