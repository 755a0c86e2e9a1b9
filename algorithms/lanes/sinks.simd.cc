// Nothing lies behind a sink, so the steps into it can wait until the search is over. Then an arc
// takes one step for all its lanes, where the levels would have given it one each.
#include <memory>
#include <utility>
#include <vector>

#include "algorithms/lanes/row_array.h"
#include "algorithms/lanes/search.h"
#include "algorithms/lanes/simd.h"
#include "common/errors.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "algorithms/lanes/sinks.simd.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "algorithms/lanes/row_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace edgewise::algorithms::HWY_NAMESPACE {
namespace {

template <typename Hops>
class SinkSearch final : public Search {
 public:
  explicit SinkSearch(const LaneGraph& graph)
      : into_sinks_(graph.into_sinks),
        inner_(NewLevelSearch(graph, &arrivals_)),
        hops_(into_sinks_.vertex_count()),
        position_(into_sinks_.vertex_count()),
        arrived_(into_sinks_.vertex_count()) {}

  void Run(Batch batch, Tape& tape, const std::stop_token& stop) override {
    for (const VertexId v : reached_) position_[v] = arrived_[v] = 0;
    inner_->Run(batch, tape, stop);
    reached_.assign(tape.reached.begin(), tape.reached.end());
    for (const VertexId v : reached_) arrived_[v] = tape.arrived[v];
    const auto inner_count = static_cast<Position>(reached_.size());
    CountHops(inner_count);
    OfferToSinks(inner_count, stop);
    StepIntoSinks(tape, stop);
    tape.reached = reached_;
    tape.arrived = arrived_;
  }

 private:
  using Rows = RowVectors<Hops, kMaxLanes>;

  // A row holds kFar less the hops, so that 0 stands for a lane that has not come.
  void CountHops(Position count) {
    for (Position position = 0; position < count; ++position) Rows::Fill(hops_[position], 0);
    for (const auto& [position, lanes, level] : arrivals_) {
      const auto nearness = hn::Set(Rows::kTag, static_cast<Hops>(kFar<Hops> - level));
      for (std::size_t i = 0; i < Rows::kCount; ++i) {
        Rows::Store(hn::Or(Rows::Load(hops_[position], i), Rows::Only(lanes, nearness, i)),
                    hops_[position], i);
      }
    }
  }

  // The row of a sink is that of its nearest tails. Lists each arc that leads to one.
  void OfferToSinks(Position inner_count, const std::stop_token& stop) {
    offers_.clear();
    for (Position tail = 0; tail < inner_count; ++tail) {
      CheckNotStopped(stop);
      const auto from = Rows::Load(hops_[tail]);
      const LaneMask lanes = arrived_[reached_[tail]];
      for (const ArcId arc : into_sinks_.arcs(reached_[tail])) {
        const VertexId sink = into_sinks_.head[arc];
        if (position_[sink] == 0) {
          position_[sink] = static_cast<Position>(reached_.size());
          reached_.push_back(sink);
          Rows::Fill(hops_[position_[sink]], 0);
        }
        arrived_[sink] |= lanes;
        auto& to = hops_[position_[sink]];
        for (std::size_t i = 0; i < Rows::kCount; ++i)
          Rows::Store(hn::Max(from[i], Rows::Load(to, i)), to, i);
        offers_.push_back({tail, position_[sink], into_sinks_.edge[arc], lanes});
      }
    }
  }

  void StepIntoSinks(Tape& tape, const std::stop_token& stop) const {
    CheckNotStopped(stop);
    tape.MakeRoom(offers_.size() + 1, offers_.size());
    Tape::Visit visit{};
    for (const auto& [tail, head, edge, lanes] : offers_) {
      LaneMask nearest = 0;
      for (std::size_t i = 0; i < Rows::kCount; ++i)
        nearest |= Rows::LanesOf(hn::Eq(Rows::Load(hops_[tail], i), Rows::Load(hops_[head], i)), i);
      tape.Step(visit, tail, edge, {head, nearest & lanes});
    }
    tape.Close(visit);
  }

  struct Offer {
    Position tail;
    Position head;
    EdgeId edge;
    LaneMask lanes;
  };

  const Csr& into_sinks_;
  std::vector<Arrival> arrivals_;
  const std::unique_ptr<Search> inner_;
  RowArray<typename Rows::Row> hops_;  // By position.
  std::vector<Position> position_;     // By sink; 0 until it is reached.
  std::vector<LaneMask> arrived_;      // By vertex.
  std::vector<VertexId> reached_;
  std::vector<Offer> offers_;
};

std::unique_ptr<Search> NewSearchWithSinks(const LaneGraph& graph) {
  if (std::cmp_less(graph.csr.vertex_count(), kFar<std::int16_t>))
    return std::make_unique<SinkSearch<std::int16_t>>(graph);
  return std::make_unique<SinkSearch<std::int32_t>>(graph);
}

}  // namespace
}  // namespace edgewise::algorithms::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace edgewise::algorithms {

HWY_EXPORT(NewSearchWithSinks);

std::unique_ptr<Search> NewSinkSearch(const LaneGraph& graph) {
  return HWY_DYNAMIC_DISPATCH(NewSearchWithSinks)(graph);
}

}  // namespace edgewise::algorithms
#endif
