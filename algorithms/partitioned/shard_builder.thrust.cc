// A distributed sort of the arcs. Each is a key: its row above its far end.
#include <thrust/binary_search.h>
#include <thrust/transform_reduce.h>

#include <bit>
#include <optional>
#include <utility>

#include "algorithms/partitioned/halo.h"
#include "algorithms/partitioned/program.h"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms {
namespace {

using Key = std::uint64_t;

constexpr Key kNoArc = ~Key{0};

constexpr Key KeyOf(std::uint64_t row, VertexId far = 0) { return row << 32U | far; }

// Edge e makes the arcs 2e, of its source, and 2e + 1, of its target.
Array<Key> KeysOf(Device& device, DeviceSpan<Edge> edges, bool directed) {
  return Tabulate<Key>(device, 2 * edges.size(), [=] EDGEWISE_DEVICE(Index arc) {
    const Edge edge = edges[arc / 2];
    const Index way = arc % 2;
    const VertexId near = way == 0 ? edge.source : edge.target;
    const VertexId far = way == 0 ? edge.target : edge.source;
    if (directed) return KeyOf(2 * near + way, far);
    return way == 1 && near == far ? Key{kNoArc} : KeyOf(near, far);
  });
}

template <typename Weight>
Array<std::uint64_t> WeightsByArc(Device& device, DeviceSpan<Weight> by_edge) {
  return Tabulate<std::uint64_t>(device, 2 * by_edge.size(), [=] EDGEWISE_DEVICE(Index arc) {
    // Adding 0 turns -0 into 0, whose bits are in order.
    return BitCast<std::uint64_t>(by_edge[arc / 2] + 0);
  });
}

Array<Index> FirstOfRows(Device& device, const Array<Key>& keys, Index first_row, Index rows) {
  const Array<Key> bounds =
      Tabulate<Key>(device, std::size_t{rows} + 1,
                    [=] EDGEWISE_DEVICE(Index row) { return KeyOf(first_row + row); });
  Array<Index> first(device, bounds.size());
  thrust::lower_bound(Policy(device), keys.begin(), keys.end(), bounds.begin(), bounds.end(),
                      first.begin());
  return first;
}

Array<VertexId> FarEnds(Device& device, DeviceSpan<Key> keys) {
  return Tabulate<VertexId>(device, keys.size(), [=] EDGEWISE_DEVICE(Index arc) {
    return static_cast<VertexId>(keys[arc]);
  });
}

Array<Index> CountLoops(Device& device, Arcs arcs) {
  return Tabulate<Index>(device, arcs.own_count, [=] EDGEWISE_DEVICE(Index v) {
    const Index self = arcs.first_own + v;
    Indexes rest = arcs.Out(v);
    rest.first = PartitionPoint(rest, [&](Index arc) { return arcs.far[arc] < self; });
    if (rest.size() == 0 || arcs.far[rest.first] != self) return Index{0};
    return PartitionPoint(rest, [&](Index arc) { return arcs.far[arc] == self; }) - rest.first;
  });
}

struct ArcCount {
  EDGEWISE_DEVICE Index operator()(Index v) const { return arcs.All(v).size(); }

  Arcs arcs;
};

Index MostArcs(Device& device, Arcs arcs) {
  const thrust::counting_iterator<Index> first(0);
  return thrust::transform_reduce(Policy(device), first, first + arcs.own_count, ArcCount{arcs},
                                  Index{0}, Greater());
}

class Builder final : public ShardBuilder {
 public:
  Builder(const Peers& peers, EdgeList partition)
      : peers_(peers),
        device_(peers.device()),
        partition_(std::move(partition)),
        rows_(partition_.directed ? 2 : 1) {}

  Progress Round() override {
    constexpr int kRounds = 4;
    switch (round_++) {
      case 0: MakeArcs(); break;
      case 1: Sort(device_, keys_, weights_); break;
      case 2: SendToOwners(); break;
      default: IndexRows();
    }
    return {round_ == kRounds, static_cast<double>(round_) / kRounds};
  }

  Shard TakeShard() override { return std::move(shard_).value(); }

 private:
  void MakeArcs() {
    weighting_.kind = graph::KindOf(partition_.weights);
    if (auto* const exact = std::get_if<graph::ExactWeights>(&partition_.weights)) {
      weighting_.exponent = exact->exponent;
      TakeWeights(std::move(exact->values));
    } else if (auto* const rounded = std::get_if<graph::RoundedWeights>(&partition_.weights)) {
      TakeWeights(std::move(rounded->values));
    }
    keys_ = KeysOf(device_, Array<Edge>(device_, std::move(partition_.edges)), partition_.directed);
  }

  template <typename Weight>
  void TakeWeights(std::vector<Weight> values) {
    const auto count = static_cast<double>(peers_.Sum(values.size()));
    double part = 0;
    for (const Weight value : values) part += static_cast<double>(value) / count;
    weighting_.mean = peers_.Sum(part);
    weights_ = WeightsByArc<Weight>(device_, Array<Weight>(device_, std::move(values)));
  }

  // How many of this rank's arcs belong to vertices below each of these.
  Offsets ArcsBelow(const std::vector<VertexId>& vertices) const {
    std::vector<Key> needles(vertices.size());
    for (std::size_t i = 0; i < needles.size(); ++i) needles[i] = KeyOf(Key{rows_} * vertices[i]);
    return CountBelow(device_, keys_, std::move(needles));
  }

  // All ranks search for all borders together, a bit at a time.
  std::vector<VertexId> FindBorders() const {
    const VertexId n = partition_.vertex_count;
    const std::uint64_t total = n + peers_.Sum(ArcsBelow({n}).front());
    std::vector<VertexId> borders(peers_.size() + 1);
    for (VertexId bit = std::bit_floor(n); bit > 0; bit /= 2) {
      std::vector<VertexId> tried = borders;
      for (VertexId& border : tried) border = std::min(border + bit, n);
      Offsets arcs = ArcsBelow(tried);
      peers_.SumEach(arcs);
      for (std::uint32_t rank = 0; rank < borders.size(); ++rank) {
        if (arcs[rank] + tried[rank] <= total * rank / peers_.size()) borders[rank] = tried[rank];
      }
    }
    return borders;
  }

  void SendToOwners() {
    owners_ = {&peers_, FindBorders()};
    const Routing routing(peers_, ArcsBelow(owners_.first));
    keys_ = routing.Forward(keys_);
    if (weighting_.kind != WeightKind::kNone) weights_ = routing.Forward(weights_);
  }

  // Partitions are in the order of the edges, and sorts are stable, so parallel arcs stay in it.
  void IndexRows() {
    if (peers_.size() > 1) Sort(device_, keys_, weights_);
    const Array<Index> first =
        FirstOfRows(device_, keys_, rows_ * owners_.first_own(), rows_ * owners_.own_count());
    const Array<VertexId> far = FarEnds(device_, std::exchange(keys_, {}));
    shard_ = {owners_, partition_.directed, weighting_, MakeHalo(owners_, far), first, far,
              weights_};
    shard_->loops = CountLoops(device_, shard_->arcs());
    shard_->most_arcs = MostArcs(device_, shard_->arcs());
  }

  const Peers& peers_;
  Device& device_;
  EdgeList partition_;
  const Index rows_;
  int round_ = 0;
  Shard::Weighting weighting_;
  Array<Key> keys_;
  Array<std::uint64_t> weights_;
  Owners owners_;
  std::optional<Shard> shard_;
};

}  // namespace

std::unique_ptr<ShardBuilder> NewShardBuilder(ThisSystem, const Peers& peers, EdgeList partition) {
  return std::make_unique<Builder>(peers, std::move(partition));
}

}  // namespace edgewise::algorithms
