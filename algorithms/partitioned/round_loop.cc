#include "algorithms/partitioned/round_loop.h"

#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <utility>

#include "algorithms/registry.h"
#include "algorithms/system.h"
#include "device/cuda/gpu.h"

namespace edgewise::algorithms {
namespace {

constexpr double kNearlyDone = 0.99;

Snapshot OwnPart(const Snapshot& whole, const Owners& owners) {
  const std::size_t width = whole.by_vertex.size() / std::max(owners.vertex_count(), 1U);
  const auto own =
      std::span(whole.by_vertex).subspan(width * owners.first_own(), width * owners.own_count());
  return {whole.shared, {own.begin(), own.end()}};
}

std::shared_ptr<void> LeasePoolOf(Device& device) {
  if constexpr (kWithCuda) {
    if (Gpu* const gpu = device::AsGpu(device)) return gpu->LeasePool();
  }
  return nullptr;
}

}  // namespace

PlanEstimate PartitionedEstimate(const GraphInfo& graph, int version, std::uint64_t vertex_bytes,
                                 std::uint64_t arc_bytes) {
  const std::uint64_t weight = graph.weights == WeightKind::kNone ? 0 : 8;
  const std::uint64_t partition = (8 + weight) * graph.edges;
  // The shard's arcs are sorted, and the program starts only after that.
  const std::uint64_t arc = std::max(2 * (8 + weight), 4 + weight + arc_bytes);
  // At worst, a halo holds every vertex.
  return {.version = fmt::format("version {}", version),
          .memory = {.shared = (20 + vertex_bytes) * graph.vertices,
                     .spread = partition + 2 * graph.edges * arc}};
}

Tables WithFigures(Columns values, const std::vector<double>& figures) {
  Tables tables = OneTable(std::move(values));
  if (!figures.empty()) tables.emplace_back();
  for (const double figure : figures) tables.back().push_back({std::vector{figure}});
  return tables;
}

// The arena starts its threads when it is first used.
struct RoundLoop::Threads {
  int count;
  tbb::task_arena arena;
};

RoundLoop::RoundLoop(const Peers& peers, int threads)
    : peers_(peers), threads_(new Threads{threads, tbb::task_arena()}) {}

RoundLoop::~RoundLoop() = default;

void RoundLoop::OnDevice(const std::function<void()>& work) {
  if constexpr (kWithCuda) {
    if (Gpu* const gpu = device::AsGpu(peers_.device())) {
      const auto turn = gpu->TakeTurn();
      return work();
    }
  }
  if (!threads_->arena.is_active())
    threads_->arena.initialize(std::min(threads_->count, tbb::info::default_concurrency()));
  threads_->arena.execute(work);
}

std::unique_ptr<ShardBuilder> RoundLoop::StartShard(EdgeList partition) {
  return WithSystemOf(peers_.device(), [&](auto system) {
    return NewShardBuilder(system, peers_, std::move(partition));
  });
}

std::unique_ptr<Program> RoundLoop::Start(std::string_view algorithm, const Shard& shard,
                                          const ProgramInput& input) {
  const auto& plan = std::get<PartitionedPlan>(FindStage(algorithm, peers_.device()).plan);
  std::unique_ptr<Program> program;
  OnDevice([&] {
    std::shared_ptr<void> lease = LeasePoolOf(peers_.device());
    program = plan.start(shard, input);
    program->lease_ = std::move(lease);
    if (!input.checkpoint.shared.empty()) program->Restore(OwnPart(input.checkpoint, shard.owners));
  });
  return program;
}

double RoundLoop::RunStretch(Rounds& rounds, Duration time, const std::stop_token& stop) {
  const Instant start = Clock::now();
  const auto any_wants_a_pause = [&] {
    return peers_.Sum<int>(stop.stop_requested() || Clock::now() - start >= time ? 1 : 0) > 0;
  };
  Progress progress;
  OnDevice([&] {
    do {
      progress = rounds.Round();
    } while (!progress.is_done && !any_wants_a_pause());
  });
  return progress.is_done ? 1 : std::clamp(progress.estimate, 0.0, kNearlyDone);
}

Snapshot RoundLoop::Save(Program& program) {
  Snapshot snapshot;
  OnDevice([&] { snapshot = program.Save(); });
  return snapshot;
}

Columns RoundLoop::ValuesOf(const Program& program) {
  Columns values;
  OnDevice([&] { values = program.Values(); });
  return values;
}

Tables RoundLoop::RunStage(std::string_view algorithm, EdgeList partition,
                           const ProgramInput& input) {
  const std::unique_ptr<ShardBuilder> builder = StartShard(std::move(partition));
  RunStretch(*builder, Duration::max(), {});
  const Shard shard = builder->TakeShard();
  const std::unique_ptr<Program> program = Start(algorithm, shard, input);
  RunStretch(*program, Duration::max(), {});
  return WithFigures(ValuesOf(*program), program->Figures());
}

}  // namespace edgewise::algorithms
