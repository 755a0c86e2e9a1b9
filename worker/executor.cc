#include "worker/executor.h"

#include <utility>

#include "common/errors.h"

namespace edgewise::worker {
namespace {

// A lost peer is found much sooner by its silence. The deadline is for a link that died alone.
constexpr double kSlowestBytesPerSecond = 1e6;

}  // namespace

Executor::Executor(Epoch epoch, device::Device& device, int threads, comms::Groups groups,
                   CoordinatorLink& link, Duration patience)
    : epoch_(epoch),
      device_(device),
      groups_(std::move(groups)),
      link_(link),
      patience_(patience),
      peers_(device, groups_.host(), groups_[comms::Group::kExchange]),
      rounds_(peers_, threads) {}

void Executor::WithPeers(const std::function<void()>& part) {
  try {
    part();
  } catch (const std::exception& error) {
    const auto* const unheard = dynamic_cast<const comms::Unheard*>(&error);
    link_.Send(protocol::GroupBroke{epoch_, CurrentError().what(),
                                    unheard != nullptr ? unheard->ranks() : std::vector<Rank>()});
    groups_.Abort();
    throw;
  }
}

void Executor::Transfer(Context context, const std::function<void(Instant)>& part) {
  WithPeers([&] {
    const std::uint64_t sequence = context.order().sequence;
    if (sequence <= std::exchange(last_sequence_, sequence))
      Fail(ErrorCode::kInternal, "transfer {} came out of turn", sequence);
    part(DeadlineFor(context.order().backlog));
  });
}

// A worker that lacks the memory to connect leaves, or a peer would in the end get the blame.
void Executor::Join(const protocol::Connect& connect) {
  WithPeers([&] {
    try {
      groups_.Connect(connect.addresses, DeadlineFor(0));
    } catch (const std::bad_alloc&) {
      link_.Quit(fmt::format("cannot connect to the other workers: {}", CurrentError().what()));
      throw;
    }
  });
  link_.Send(protocol::Confirm{epoch_, groups_.rank(), groups_.size()});
}

protocol::Report::Outcome Executor::Run(std::span<const protocol::Order> orders,
                                        const std::stop_token& stop) {
  const Context context{orders, stop};
  try {
    if (context.order().sequence == 0) CheckNotStopped(stop);
    return Call(context);
  } catch (const std::exception&) {
    return Explain(context);
  }
}

protocol::TaskFailed Executor::CurrentFailure() {
  try {
    throw;
  } catch (const graph::EdgeError& error) {
    return {error.code(), error.what(), error.edge()};
  } catch (const OverLimit& error) {
    return {.code = ErrorCode::kResourceExhausted, .message = error.what(), .is_over_limit = true};
  } catch (const std::exception&) {
    const Error error = CurrentError();
    return {error.code(), error.what()};
  }
}

// The coordinator takes kUnavailable for no fault of the job, and waits for a new epoch.
protocol::TaskFailed Executor::Explain(Context context) {
  protocol::TaskFailed failure = CurrentFailure();
  if (!device_.IsSound()) {
    link_.Quit(fmt::format("{} has failed: {}", device_.info().name(), failure.message));
    return {ErrorCode::kUnavailable, failure.message};
  }
  if (failure.code == ErrorCode::kUnavailable && context.order().sequence == 0) {
    if (context.stop.stop_requested()) return {ErrorCode::kCancelled, failure.message};
    link_.Send(protocol::GroupBroke{epoch_, failure.message});
  }
  return failure;
}

protocol::TaskDone Executor::Call(Context context) {
  using enum protocol::Function;
  switch (context.op().function) {
    case kLoad:
    case kBrief: return Load(context);
    case kSelect: return Select(context);
    case kSend: return Send(context);
    case kReceive: return Receive(context);
    case kPrepare: return Prepare(context);
    case kBroadcast: return Broadcast(context);
    case kAsk: return Ask(context);
    case kShard: return BuildShard(context);
    case kCompute: return Compute(context);
    case kRounds: return RunRounds(context);
    case kRun: return RunOnRoot(context);
    case kReduce: return Reduce(context);
    case kSnapshot: return TakeSnapshot(context);
    case kCollect: return CollectValues(context);
    case kSave: return Save(context);
    case kFinish: return Finish(context);
    case kDeliver: return Deliver(context);
    case kMeasure: break;
  }
  return Measure(context);
}

Instant Executor::DeadlineFor(std::uint64_t bytes) const {
  return Clock::now() + patience_ +
         FromSeconds(static_cast<double>(bytes) / kSlowestBytesPerSecond);
}

}  // namespace edgewise::worker
