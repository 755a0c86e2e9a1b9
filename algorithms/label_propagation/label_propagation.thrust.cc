#include "algorithms/label_propagation/label_propagation.h"

#include "algorithms/partitioned/halo.h"
#include "algorithms/partitioned/program.h"

namespace edgewise::algorithms::label_propagation {
namespace {

constexpr Option<OptionType::kInteger> kIterations({.name = "iterations",
                                                    .help = "Stop after this many iterations",
                                                    .fallback = 10});

// Each vertex counts in a hash table of its own, with two of these for each arc.
struct Votes {
  Index label = 0;
  Index count = 0;
};

constexpr std::uint64_t kSlotsPerArc = 2;

constexpr std::uint64_t HomeSlot(Index label, std::uint64_t slots) {
  constexpr Index kGoldenRatio = 0x9E3779B1;
  const Index hash = label * kGoldenRatio;
  return hash * (slots / 2) >> 31U;
}

Array<Index> MostCommon(Device& device, Arcs arcs, DeviceSpan<Index> label,
                        DeviceSpan<Votes> tables) {
  return Tabulate<Index>(device, arcs.own_count, [=] EDGEWISE_DEVICE(Index v) {
    const Index self = arcs.first_own + v;
    const std::uint64_t table = kSlotsPerArc * arcs.All(v).first;
    const std::uint64_t slots = kSlotsPerArc * arcs.All(v).size();
    for (std::uint64_t slot = 0; slot < slots; ++slot) tables[table + slot] = {};

    Votes best{label[self], 0};
    for (const Index arc : arcs.All(v)) {
      if (arcs.far[arc] == self) continue;
      const Index heard = label[arcs.far[arc]];
      std::uint64_t slot = HomeSlot(heard, slots);
      while (tables[table + slot].count > 0 && tables[table + slot].label != heard)
        slot = slot + 1 < slots ? slot + 1 : 0;
      const Votes votes = tables[table + slot] = {heard, tables[table + slot].count + 1};
      if (votes.count > best.count || (votes.count == best.count && heard < best.label))
        best = votes;
    }
    return best.label;
  });
}

// A label is the place of a vertex in the order of ids, so that ties go to the least id.
class Propagation final : public Program {
 public:
  Propagation(const Shard& shard, const ProgramInput& input)
      : shard_(shard),
        device_(shard.device()),
        iterations_(input.settings[kIterations]),
        vertex_of_(input.id_order.size()),
        tables_(device_, kSlotsPerArc * shard.far.size()) {
    const auto own = input.id_order.begin() + shard.owners.first_own();
    label_ = {device_, std::vector<Index>(own, own + shard.owners.own_count())};
    for (VertexId v = 0; v < vertex_of_.size(); ++v) vertex_of_[input.id_order[v]] = v;
  }

  Progress Round() override {
    if (iterations_ == 0) return {.is_done = true};
    const Array<Index> before = label_;
    label_ = MostCommon(device_, shard_.arcs(), Read(device_, shard_.halo, before), tables_);
    ++done_;
    return {done_ == iterations_ || CountChanges(shard_.peers(), before, label_) == 0,
            static_cast<double>(done_) / static_cast<double>(iterations_)};
  }

  Snapshot Save() override { return Snapshot::Of(done_, label_.Download(device_)); }
  void Restore(const Snapshot& snapshot) override {
    done_ = Unpack<std::int64_t>(snapshot.shared);
    label_ = {device_, snapshot.ByVertex<Index>()};
  }

  Columns Values() const override {
    TypedColumn::Integers vertices;
    for (const Index label : label_.Download(device_)) vertices.push_back(vertex_of_[label]);
    return OneColumn({std::move(vertices)});
  }

 private:
  const Shard& shard_;
  Device& device_;
  const std::int64_t iterations_;
  std::vector<VertexId> vertex_of_;  // By label.
  const Array<Votes> tables_;
  Array<Index> label_;
  std::int64_t done_ = 0;
};

PlanEstimate EstimateOf(const GraphInfo& graph, const Settings&) {
  return PartitionedEstimate(graph, /*version=*/1, 40, kSlotsPerArc * sizeof(Votes));
}

}  // namespace

Algorithm LabelPropagation(ThisSystem) {
  return {.name = "label-propagation",
          .summary = "For each vertex, its community, named after one of the vertices",
          .tables = {{RowKind::kVertices, {{"community", ColumnKind::kVertex}}}},
          .weights = WeightUse::kNone,
          .options = {kIterations},
          .estimate = EstimateOf,
          .plan = PartitionedPlan{.start = Start<Propagation>, .wants_id_order = true}};
}

}  // namespace edgewise::algorithms::label_propagation
