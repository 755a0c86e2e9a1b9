#include "algorithms/distances/distances.h"

#include <bit>
#include <cmath>
#include <limits>

#include "algorithms/decimal_unit.h"
#include "algorithms/partitioned/halo.h"
#include "algorithms/partitioned/program.h"

namespace edgewise::distances {
namespace {

// A metric keeps distances as unsigned integers that are ordered as they are.

struct Hops {
  using Bits = std::uint32_t;
  EDGEWISE_DEVICE static Bits Along(Bits from, const Arcs&, Index) { return from + 1; }
  static Bits Beyond(Bits nearest, double) { return nearest; }
  static double Value(Bits hops, DecimalUnit) { return hops; }
};

struct ExactLengths {
  using Bits = std::uint64_t;
  EDGEWISE_DEVICE static Bits Along(Bits from, const Arcs& arcs, Index arc) {
    return from + arcs.weight[arc];
  }
  static Bits Beyond(Bits nearest, double mean) { return nearest + static_cast<Bits>(mean); }
  static double Value(Bits units, DecimalUnit unit) { return unit.Times(units); }
};

struct RoundedLengths {
  using Bits = std::uint64_t;
  EDGEWISE_DEVICE static Bits Along(Bits from, const Arcs& arcs, Index arc) {
    return BitCast<Bits>(BitCast<double>(from) + BitCast<double>(arcs.weight[arc]));
  }
  static Bits Beyond(Bits nearest, double mean) {
    return std::bit_cast<Bits>(std::bit_cast<double>(nearest) + mean);
  }
  static double Value(Bits bits, DecimalUnit) { return std::bit_cast<double>(bits); }
};

// Lowers the offers for the far ends of the frontier's arcs.
template <typename Metric, typename Bits>
void Follow(Arcs arcs, DeviceSpan<Index> frontier, DeviceSpan<Bits> distance, Bits horizon,
            DeviceSpan<Bits> offer, Worklist::Inlet lowered, Worklist::Inlet put_off) {
  ForEach(frontier.size(), [=] EDGEWISE_DEVICE(Index i) {
    const Index v = frontier[i];
    const Bits from = distance[v];
    if (from > horizon) return put_off.Add(v);
    for (const Index arc : arcs.Out(v)) {
      const Index far = arcs.far[arc];
      if (AtomicLower(offer[far], Metric::Along(from, arcs, arc))) lowered.Add(far);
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
  return Least(Tabulate<std::uint64_t>(
      device, frontier.size(), [=] EDGEWISE_DEVICE(Index i) { return distance[frontier[i]]; }));
}

template <typename Metric>
class Search final : public Program {
 public:
  Search(const Shard& shard, const Briefing& briefing, double unreached_value)
      : shard_(shard),
        device_(shard.device()),
        unreached_value_(unreached_value),
        distance_(Filled(device_, shard.owners.own_count(), kUnreached)),
        offer_(Filled(device_, shard.halo.vertices.size(), kUnreached)),
        open_(device_, distance_.size()),
        lowered_(device_, offer_.size()) {
    const auto source = briefing.settings.Get<Settings::VertexSet>("source");
    if (source.front() - shard.owners.first_own() < distance_.size())
      Take({device_, source}, Filled<Bits>(device_, 1, 0));
  }

  Progress Round() override {
    const Array<Index> frontier = open_.Take();
    std::uint64_t nearest = kNone;
    for (const Outlook outlook : shard_.peers().AllGather(
             Outlook{Nearest<Bits>(device_, frontier, distance_), frontier.size()})) {
      nearest = std::min(nearest, outlook.nearest);
      visits_ += static_cast<double>(outlook.vertices);
    }
    if (nearest == kNone) return {.is_done = true};

    const Bits horizon = Metric::Beyond(static_cast<Bits>(nearest), shard_.weighting.mean);
    Follow<Metric, Bits>(shard_.arcs(), frontier, distance_, horizon, offer_, lowered_.inlet(),
                         open_.inlet());
    const Array<Index> lowered = lowered_.Take();
    const Array<VertexId> vertices = Gather<VertexId>(device_, shard_.halo.vertices, lowered);
    const Routing routing = ToOwners(shard_.owners, vertices);
    const Array<VertexId> arrived = routing.Forward(vertices);
    Take(arrived, routing.Forward(Gather<Bits>(device_, offer_, lowered)));
    return {.estimate = visits_ / shard_.owners.vertex_count()};
  }

  std::vector<double> Values() const override {
    const DecimalUnit unit(shard_.weighting.exponent);
    std::vector<double> values;
    for (const Bits bits : distance_.Download(device_)) {
      values.push_back(bits == kUnreached ? unreached_value_ : Metric::Value(bits, unit));
      if (bits != kUnreached && std::isinf(values.back()))
        Reject("a distance passes 1e308; scale the weights down");
    }
    return values;
  }

 private:
  using Bits = typename Metric::Bits;

  struct Outlook {
    std::uint64_t nearest;
    std::uint64_t vertices;
  };

  static constexpr Bits kUnreached = std::numeric_limits<Bits>::max();
  static constexpr std::uint64_t kNone = std::numeric_limits<std::uint64_t>::max();

  void Take(const Array<VertexId>& vertices, const Array<Bits>& offers) {
    Accept<Bits>(vertices, offers, shard_.owners.first_own(), distance_, open_.inlet());
  }

  const Shard& shard_;
  Device& device_;
  const double unreached_value_;
  Array<Bits> distance_;  // By own vertex.
  Array<Bits> offer_;     // By vertex of the halo: the least that its owner has been told.
  Worklist open_;         // Own vertices whose arcs have yet to be followed.
  Worklist lowered_;      // In the halo.
  double visits_ = 0;
};

std::unique_ptr<Program> StartBfs(const Shard& shard, const Briefing& briefing) {
  return std::make_unique<Search<Hops>>(shard, briefing, std::numeric_limits<double>::quiet_NaN());
}

std::unique_ptr<Program> StartSssp(const Shard& shard, const Briefing& briefing) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (shard.weighting.kind == WeightKind::kExact)
    return std::make_unique<Search<ExactLengths>>(shard, briefing, kInfinity);
  if (shard.weighting.kind == WeightKind::kRounded)
    return std::make_unique<Search<RoundedLengths>>(shard, briefing, kInfinity);
  return std::make_unique<Search<Hops>>(shard, briefing, kInfinity);
}

OptionSpec Source() {
  return {.info = {"source", OptionType::kVertex, "The vertex to start from"}, .is_required = true};
}

Outline OutlineOf(const GraphInfo& graph, const Settings&) { return PartitionedOutline(graph, 56); }

}  // namespace

Algorithm Bfs(ThisSystem) {
  return {.name = "bfs",
          .summary = "For each vertex, the fewest edges from the source; empty if there is no way",
          .column = "depth",
          .weights = WeightUse::kNone,
          .options = {Source()},
          .outline = OutlineOf,
          .plan = PartitionedPlan{StartBfs}};
}

Algorithm Sssp(ThisSystem) {
  return {.name = "sssp",
          .summary = "For each vertex, the least weight from the source; inf if there is no way",
          .column = "distance",
          .options = {Source()},
          .outline = OutlineOf,
          .plan = PartitionedPlan{StartSssp}};
}

}  // namespace edgewise::distances
