#include "algorithms/distances/distances.h"

#include <bit>
#include <cmath>
#include <limits>
#include <optional>

#include "algorithms/decimal_unit.h"
#include "algorithms/distances/lone_search.h"
#include "algorithms/distances/predecessors.h"
#include "algorithms/lanes/lane_graph.h"
#include "algorithms/partitioned/halo.h"
#include "algorithms/partitioned/program.h"
#include "algorithms/partitioned/row_pieces.h"

namespace edgewise::algorithms::distances {
namespace {

constexpr Option<OptionType::kVertex> kSource({.name = "source",
                                               .help = "The vertex to start from",
                                               .required = true});
constexpr Option<OptionType::kFlag> kPredecessors(
    {.name = "predecessors", .help = "Also give the vertex before each on a shortest path"});
constexpr Option<OptionType::kNumbers> kRadius({.name = "radius",
                                                .help = "Go no further than this",
                                                .most = HUGE_VAL});

double RadiusOf(const Settings& settings) {
  const std::vector<double> radii = settings[kRadius];
  if (radii.size() > 1) Reject("--radius takes one number here; the distances tell the rest");
  return radii.empty() ? HUGE_VAL : std::abs(radii.front());
}

// A metric keeps distances as unsigned integers that are ordered as they are.

struct Hops {
  using Bits = std::uint32_t;
  static constexpr bool kHasWeights = false;
  EDGEWISE_HOST_DEVICE static Bits Along(Bits from, std::uint64_t) { return from + 1; }
  static Bits Beyond(Bits nearest, double) { return nearest; }
  static Bits Within(double radius, std::int32_t) {
    return static_cast<Bits>(std::min<double>(radius, graph::kMaxVertices));
  }
  static double Value(Bits hops, DecimalUnit) { return hops; }
};

struct ExactLengths {
  using Bits = std::uint64_t;
  static constexpr bool kHasWeights = true;
  EDGEWISE_HOST_DEVICE static Bits Along(Bits from, std::uint64_t weight) { return from + weight; }
  static Bits Beyond(Bits nearest, double mean) { return nearest + static_cast<Bits>(mean); }
  static Bits Within(double radius, std::int32_t exponent) {
    return std::isinf(radius) ? graph::kMaxTotalUnits : graph::UnitsWithin(radius, exponent);
  }
  static double Value(Bits units, DecimalUnit unit) { return unit.Times(units); }
};

struct RoundedLengths {
  using Bits = std::uint64_t;
  static constexpr bool kHasWeights = true;
  EDGEWISE_HOST_DEVICE static Bits Along(Bits from, std::uint64_t weight) {
    return BitCast<Bits>(BitCast<double>(from) + BitCast<double>(weight));
  }
  static Bits Beyond(Bits nearest, double mean) {
    return std::bit_cast<Bits>(std::bit_cast<double>(nearest) + mean);
  }
  static Bits Within(double radius, std::int32_t) {
    return std::bit_cast<Bits>(radius * (1 + kUsualTieTolerance));
  }
  static double Value(Bits bits, DecimalUnit) { return std::bit_cast<double>(bits); }
};

// Lowers the offers for the far ends of the frontier's arcs.
template <typename Metric, typename Bits>
void Follow(Arcs arcs, const RowPieces& frontier, DeviceSpan<Bits> distance, Bits horizon,
            DeviceSpan<Bits> offer, Worklist::Inlet lowered, Worklist::Inlet put_off) {
  ForEachPiece(frontier, [=] EDGEWISE_DEVICE(RowPiece piece) {
    const Bits from = distance[piece.row];
    if (from > horizon) return put_off.Add(piece.row);
    for (const Index arc : piece) {
      const Index far = arcs.far[arc];
      if (AtomicLower(offer[far], Metric::Along(from, Metric::kHasWeights ? arcs.weight[arc] : 1)))
        lowered.Add(far);
    }
  });
}

template <typename Bits>
void Accept(DeviceSpan<VertexId> vertices, DeviceSpan<Bits> offers, VertexId first_own,
            DeviceSpan<Bits> distance, Worklist::Inlet nearer) {
  ForEach(vertices.size(), [=] EDGEWISE_DEVICE(Index i) {
    const Index v = vertices[i] - first_own;
    if (AtomicLower(distance[v], offers[i])) nearer.Add(v);
  });
}

template <typename Bits>
std::uint64_t Nearest(Device& device, DeviceSpan<Index> frontier, DeviceSpan<Bits> distance) {
  return Least(device,
               Tabulate<std::uint64_t>(device, frontier.size(), [=] EDGEWISE_DEVICE(Index i) {
                 return distance[frontier[i]];
               }));
}

void Reopen(DeviceSpan<Index> vertices, Worklist::Inlet open) {
  ForEach(vertices.size(), [=] EDGEWISE_DEVICE(Index i) { open.Add(vertices[i]); });
}

template <typename Metric>
class Search : public Program {
 public:
  Search(const Shard& shard, const ProgramInput& input)
      : shard_(shard),
        device_(shard.device()),
        source_(input.settings[kSource].front()),
        radius_(Metric::Within(RadiusOf(input.settings), shard.weighting.exponent)),
        wants_tree_(input.settings[kPredecessors]),
        distance_(Filled(device_, shard.owners.own_count(), kUnreached)),
        offer_(Filled(device_, shard.halo.vertices.size(), radius_ + 1)),
        open_(device_, distance_.size()),
        lowered_(device_, offer_.size()) {
    if (source_ - shard.owners.first_own() < distance_.size())
      Take({device_, std::vector{source_}}, Filled<Bits>(device_, 1, 0));
  }

  Progress Round() override {
    if (!tree_) {
      if (!lone_ && DoRoundsFailToPay())
        lone_.emplace(shard_, distance_, offer_, open_.Take(), radius_);
      const Progress progress = lone_ ? RunAlone() : RunTogether();
      if (!progress.is_done || !wants_tree_) return progress;
      tree_.emplace(shard_, Array(device_, Distances()), source_);
    }
    return {tree_->Grow(), 1};
  }

  // The offers need no saving: without them, owners are only told again what they know.
  Snapshot Save() override {
    const Array<Index> open = lone_ ? Array(device_, lone_->Open()) : open_.Take();
    if (!lone_) Reopen(open, open_.inlet());
    std::vector<Saved> vertices;
    for (const Bits bits : Distances()) vertices.push_back({bits, 0});
    for (const Index v : open.Download(device_)) vertices[v].is_open = 1;
    return Snapshot::Of(visits_, vertices);
  }

  void Restore(const Snapshot& snapshot) override {
    visits_ = Unpack<double>(snapshot.shared);
    std::vector<Bits> distances;
    std::vector<Index> open;
    for (const Saved vertex : snapshot.ByVertex<Saved>()) {
      if (vertex.is_open != 0) open.push_back(static_cast<Index>(distances.size()));
      distances.push_back(vertex.distance);
    }
    distance_ = {device_, std::move(distances)};
    open_.Take();
    Reopen(Array(device_, std::move(open)), open_.inlet());
  }

  Columns Values() const override {
    const DecimalUnit unit(shard_.weighting.exponent);
    std::vector<double> values;
    for (const Bits bits : Distances()) {
      values.push_back(bits == kUnreached ? HUGE_VAL : Metric::Value(bits, unit));
      if (bits != kUnreached && std::isinf(values.back()))
        Reject("a distance passes 1e308; scale the weights down");
    }
    Columns columns = OneColumn({std::move(values)});
    if (tree_) columns.push_back(tree_->Column());
    return columns;
  }

 private:
  using Bits = typename Metric::Bits;

  struct Saved {
    Bits distance;
    Bits is_open;
  };

  struct Outlook {
    std::uint64_t nearest;
    std::uint64_t vertices;
  };

  static constexpr Bits kUnreached = std::numeric_limits<Bits>::max();
  static constexpr std::uint64_t kNone = std::numeric_limits<std::uint64_t>::max();

  // All ranks agree on it. Either the frontiers are thin, or they hold the same vertices again and
  // again.
  bool DoRoundsFailToPay() const {
    constexpr int kLeastRounds = 16;
    constexpr double kWideFrontier = 4096;
    constexpr double kMostVisitsOfAVertex = 3;
    constexpr double kMostPutOff = 0.95;
    return (rounds_ >= kLeastRounds && visits_ < kWideFrontier * rounds_) ||
           (put_off_ > kWideFrontier && put_off_ > kMostPutOff * visits_) ||
           visits_ > kMostVisitsOfAVertex * shard_.owners.vertex_count();
  }

  Progress RunTogether() {
    ++rounds_;
    const Array<Index> frontier = open_.Take();
    std::uint64_t nearest = kNone;
    for (const Outlook outlook : shard_.peers().AllGather(
             Outlook{Nearest<Bits>(device_, frontier, distance_), frontier.size()})) {
      nearest = std::min(nearest, outlook.nearest);
      visits_ += static_cast<double>(outlook.vertices);
    }
    if (nearest == kNone) return {.is_done = true};

    const Bits horizon = Metric::Beyond(static_cast<Bits>(nearest), shard_.weighting.mean);
    Follow<Metric, Bits>(shard_.arcs(), {shard_, Way::kOut, frontier}, distance_, horizon, offer_,
                         lowered_.inlet(), open_.inlet());
    if constexpr (Metric::kHasWeights)
      put_off_ += static_cast<double>(shard_.peers().Sum<std::uint64_t>(open_.size()));
    const Array<Index> lowered = lowered_.Take();
    const Array<VertexId> vertices = Gather<VertexId>(device_, shard_.halo.vertices, lowered);
    const Routing routing = ToOwners(shard_.owners, vertices);
    const Array<VertexId> arrived = routing.Forward(vertices);
    Take(arrived, routing.Forward(Gather<Bits>(device_, offer_, lowered)));
    return {.estimate = visits_ / shard_.owners.vertex_count()};
  }

  Progress RunAlone() {
    if (shard_.peers().Sum(lone_->is_idle() ? 0 : 1) == 0) return {.is_done = true};
    auto [vertices, offers] = lone_->RunOn();
    const Array<VertexId> told(device_, std::move(vertices));
    const Routing routing = ToOwners(shard_.owners, told);
    const std::vector<VertexId> arrived = routing.Forward(told).Download(device_);
    for (std::size_t i = 0;
         const Bits offer : routing.Forward(Array(device_, std::move(offers))).Download(device_))
      lone_->Lower(arrived[i++] - shard_.owners.first_own(), offer);
    return {.estimate = static_cast<double>(shard_.peers().Sum(lone_->followed_count())) /
                        shard_.owners.vertex_count()};
  }

  std::vector<Bits> Distances() const {
    if (!lone_) return distance_.Download(device_);
    return {lone_->distances().begin(), lone_->distances().end()};
  }

  void Take(const Array<VertexId>& vertices, const Array<Bits>& offers) {
    Accept<Bits>(vertices, offers, shard_.owners.first_own(), distance_, open_.inlet());
  }

  const Shard& shard_;
  Device& device_;
  const VertexId source_;
  const Bits radius_;
  const bool wants_tree_;
  Array<Bits> distance_;  // By own vertex.
  Array<Bits> offer_;     // By vertex of the halo: the least that its owner knows of.
  Worklist open_;         // Own vertices whose arcs have yet to be followed.
  Worklist lowered_;      // In the halo.
  std::optional<LoneSearch<Metric>> lone_;  // Once it is there, it has taken over from those four.
  std::optional<Predecessors<Metric>> tree_;
  double visits_ = 0;
  double put_off_ = 0;
  int rounds_ = 0;
};

// Whole numbers, and none where there is no way.
class DepthSearch final : public Search<Hops> {
 public:
  using Search::Search;

  Columns Values() const override {
    Columns columns = Search::Values();
    const TypedColumn::Doubles& distance = columns.front().doubles();
    TypedColumn::Integers depths;
    for (const double one : distance)
      depths.push_back(std::isinf(one) ? 0 : static_cast<std::int64_t>(one));
    TypedColumn column{std::move(depths)};
    MarkRows(column, [&](std::size_t v) { return !std::isinf(distance[v]); });
    columns.front() = std::move(column);
    return columns;
  }
};

std::unique_ptr<Program> StartSssp(const Shard& shard, const ProgramInput& input) {
  if (shard.weighting.kind == WeightKind::kExact) return Start<Search<ExactLengths>>(shard, input);
  if (shard.weighting.kind == WeightKind::kRounded)
    return Start<Search<RoundedLengths>>(shard, input);
  return Start<Search<Hops>>(shard, input);
}

PlanEstimate EstimateOf(const GraphInfo& graph, const Settings& settings) {
  RadiusOf(settings);
  return PartitionedEstimate(graph, /*version=*/1, settings[kPredecessors] ? 128 : 80);
}

// Fills in all that the two have in common.
Algorithm Complete(Algorithm algorithm) {
  algorithm.tables_for = [plain = algorithm.tables](const Settings& settings) {
    std::vector<TableSpec> tables = plain;
    if (settings[kPredecessors]) tables[0].columns.push_back({"predecessor", ColumnKind::kVertex});
    return tables;
  };
  algorithm.options = {kSource, kPredecessors, kRadius};
  algorithm.estimate = EstimateOf;
  return algorithm;
}

}  // namespace

Algorithm Bfs(ThisSystem) {
  return Complete(
      {.name = "bfs",
       .summary = "For each vertex, the fewest edges from the source; empty if there is no way",
       .tables = {{RowKind::kVertices, {{"depth", ColumnKind::kInteger}}}},
       .weights = WeightUse::kNone,
       .plan = PartitionedPlan{Start<DepthSearch>}});
}

Algorithm Sssp(ThisSystem) {
  return Complete(
      {.name = "sssp",
       .summary = "For each vertex, the least weight from the source; inf if there is no way",
       .tables = {{RowKind::kVertices, {{"distance"}}}},
       .plan = PartitionedPlan{StartSssp}});
}

}  // namespace edgewise::algorithms::distances
