// The functions of partitioned stages.
#include <algorithm>
#include <utility>

#include "common/errors.h"
#include "worker/executor.h"

namespace edgewise::worker {
namespace {

// Long enough to hide the round trip to the coordinator, and short enough that the transfers of
// other steps, which wait meanwhile, are hardly held up.
constexpr Duration kStretch = std::chrono::milliseconds(100);

// For the deadline of a transfer of values, or of a snapshot.
constexpr std::uint64_t kBytesPerVertex = 16;

}  // namespace

double Executor::RunStretch(Context context, const std::function<algorithms::Rounds&()>& find) {
  double progress = 0;
  Transfer(context, [&](Instant deadline) {
    peers_.set_patience(deadline - Clock::now());
    try {
      progress = rounds_.RunStretch(find(), kStretch, context.stop);
    } catch (const std::exception&) {
      // The group has to break, and after that nobody would hear that the job is to blame.
      const protocol::TaskFailed failure = CurrentFailure();
      if (failure.code != ErrorCode::kUnavailable && device_.IsSound())
        link_.Send(protocol::Report{context.order().key, failure});
      throw;
    }
  });
  return progress;
}

protocol::TaskDone Executor::BuildShard(Context context) {
  const protocol::Operation& build = context.op();
  const double progress = RunStretch(context, [&]() -> algorithms::Rounds& {
    if (build.index == 0)
      data_.Put<algorithms::ShardBuilder>(build.output,
                                          rounds_.StartShard(PartitionAt(context.input())));
    return *data_.Get<algorithms::ShardBuilder>(build.output);
  });
  if (progress < 1) return {0, build.index, progress};
  const auto shard = std::make_shared<const algorithms::Shard>(
      data_.Take<algorithms::ShardBuilder>(build.output)->TakeShard());
  data_.Put(build.output, shard);
  return {std::max(shard->bytes(), kBytesPerVertex * shard->owners.vertex_count()), build.index};
}

protocol::TaskDone Executor::RunRounds(Context context) {
  const protocol::Operation& run = context.op();
  const double progress = RunStretch(context, [&]() -> algorithms::Rounds& {
    if (run.index == 0) {
      const std::shared_ptr<const algorithms::Shard> shard =
          data_.Get<const algorithms::Shard>(context.input(0));
      const auto input = Unpack<algorithms::ProgramInput>(
          device_.ToHost(*data_.Get<device::Buffer>(context.input(1))).bytes());
      StartedProgram started{shard, rounds_.Start(run.algorithm, *shard, input)};
      data_.Put(run.state, std::make_shared<StartedProgram>(std::move(started)));
    }
    return *data_.Get<StartedProgram>(run.state)->program;
  });
  data_.Get<StartedProgram>(run.state)->is_done = progress == 1;
  return {0, run.index, progress};
}

// The stretch before may have been the last. Then there is nothing to save, and the values follow.
protocol::TaskDone Executor::TakeSnapshot(Context context) {
  const auto checkpoint = std::make_shared<algorithms::Checkpoint>();
  Transfer(context, [&](Instant deadline) {
    peers_.set_patience(deadline - Clock::now());
    const std::shared_ptr<StartedProgram> started = data_.Get<StartedProgram>(context.op().state);
    if (started->is_done) return;
    algorithms::Snapshot own = rounds_.Save(*started->program);
    algorithms::Snapshot& whole = checkpoint->program;
    whole.shared = std::move(own.shared);
    for (const device::Buffer& part :
         algorithms::Collect(peers_, std::move(own.by_vertex), root_.value()))
      whole.by_vertex.insert(whole.by_vertex.end(), part.bytes().begin(), part.bytes().end());
  });
  if (is_root()) data_.Put(context.op().output, checkpoint);
  return {};
}

protocol::TaskDone Executor::CollectValues(Context context) {
  // A program may refuse its values. The peers then get none, and the job fails all the same.
  Bytes own;
  std::vector<double> figures;
  std::exception_ptr refusal;
  try {
    const auto started = data_.Take<StartedProgram>(context.op().state);
    own = Pack(rounds_.ValuesOf(*started->program));
    figures = started->program->Figures();
  } catch (const std::exception&) {
    refusal = std::current_exception();
  }
  Columns values;
  Transfer(context, [&](Instant deadline) {
    peers_.set_patience(deadline - Clock::now());
    for (const device::Buffer& part : algorithms::Collect(peers_, std::move(own), root_.value())) {
      if (part.size() > 0) AppendRows(values, Unpack<Columns>(part.bytes()));
    }
  });
  if (refusal) std::rethrow_exception(refusal);
  if (!is_root()) return {};
  data_.Put(context.op().output,
            std::make_shared<Tables>(algorithms::WithFigures(std::move(values), figures)));
  return {};
}

}  // namespace edgewise::worker
