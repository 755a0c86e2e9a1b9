#include "worker/worker.h"

#include <unistd.h>

#include <random>
#include <utility>

#include "common/cores.h"
#include "common/errors.h"
#include "common/machine.h"
#include "common/text.h"
#include "common/timing.h"
#include "common/version.h"

namespace edgewise::worker {
namespace {

// Of the worker timeout: the coordinator should name a lost peer before a transfer gives up on it.
constexpr int kTransferPatience = 3;
constexpr int kHeartbeatsPerTimeout = 5;

}  // namespace

protocol::Hello HelloOf(const WorkerConfig& config) {
  const device::Device& device = *config.equipment.device;
  std::random_device random;
  return {.version = Version(),
          .host = config.host.empty() ? MachineName() : config.host,
          .device = device.info().name(),
          .name = config.name,
          .pid = getpid(),
          .threads = config.threads,
          .gang_size = device.gang_size(),
          .pci_address = device.info().pci_address,
          .memory_limit = config.memory_limit,
          .incarnation = std::uniform_int_distribution<std::uint64_t>(1)(random),
          .first_number = config.first_number,
          .host_memory = device.info().cuda_index
                             ? std::optional(UsableMemory() / config.workers_on_host)
                             : std::nullopt,
          .nccl_version = config.equipment.nccl_version};
}

std::jthread StartHeartbeat(const protocol::Welcome& welcome, CoordinatorLink& link) {
  const auto beat = [&link] { link.Send(protocol::Heartbeat{ResidentBytes()}); };
  beat();
  return RunPeriodically(welcome.timeout / kHeartbeatsPerTimeout, beat);
}

Worker::Worker(int threads, Equipment equipment, CoordinatorLink& link, Logger log)
    : thread_count_(threads), equipment_(std::move(equipment)), link_(link), log_(std::move(log)) {
  const auto drain = [this](BlockingQueue<Work>* queue) {
    const Stewardship counted(equipment_.budget);
    while (const std::optional<Work> work = queue->Pop()) (*work)();
  };
  try {
    threads_.emplace_back(drain, &transfers_);
    threads_.emplace_back(drain, &saves_);
    if (has_gpu_) threads_.emplace_back(drain, &for_gpu_.turns);
    for (int i = 0; i < threads; ++i) threads_.emplace_back(drain, &for_cores_.turns);
  } catch (const std::system_error&) {
    StopThreads();
    Fail(ErrorCode::kResourceExhausted, "cannot start {}: {}; lower --threads",
         Counted(threads, "thread"), CurrentError().what());
  }
}

Worker::~Worker() {
  EndEpoch();
  StopThreads();
}

void Worker::Handle(const protocol::ToWorker& message) {
  std::visit([this](const auto& which) { On(which); }, message);
}

void Worker::On(const protocol::Welcome& welcome) {
  patience_ = kTransferPatience * welcome.timeout + equipment_.extra_patience;
  log_->info("joined as {}", welcome.name);
}

void Worker::On(const protocol::Propose& propose) {
  EndEpoch();
  const auto announce = [this, epoch = propose.epoch](const std::string& reason) {
    link_.Send(protocol::GroupBroke{epoch, reason});
  };
  try {
    executor_ = succession_.Adopt(std::make_unique<Executor>(
        propose.epoch, *equipment_.device, thread_count_,
        equipment_.new_groups({propose.rank, propose.comms, announce, propose.key}), link_,
        patience_));
    link_.Send(protocol::Offer{propose.epoch, executor_->groups().address()});
  } catch (const std::exception&) {
    link_.Send(protocol::GroupBroke{propose.epoch, CurrentError().what()});
  }
}

void Worker::On(const protocol::StandAside& /*aside*/) {
  log_->warn("set aside, until a job that it lacks the memory for has ended");
  EndEpoch();
}

void Worker::On(const protocol::Connect& connect) {
  if (!IsCurrent(connect.epoch)) return;
  transfers_.Push([this, executor = executor_, connect] {
    try {
      log_->debug("epoch={} connect begins", Raw(connect.epoch));
      executor->Join(connect);
    } catch (const std::exception&) {
      log_->debug("epoch={} did not form: {}", Raw(connect.epoch), CurrentError().what());
    }
  });
}

void Worker::On(const protocol::Publish& publish) {
  if (!IsCurrent(publish.epoch)) return;
  transfers_.Push([this, executor = executor_, publish] {
    executor->SetRoot(publish.root);
    log_->info("epoch={} rank={} of {}; the root is rank {}", Raw(publish.epoch),
               Raw(executor->groups().rank()), executor->groups().size(), Raw(publish.root));
  });
}

void Worker::On(const protocol::Order& order) {
  if (!IsCurrent(order.key.epoch)) return;
  std::shared_ptr<std::stop_source> stop = StopSourceOf(order.key.job);
  if (order.sequence != 0 || order.operation.function == protocol::Function::kSave) {
    (order.sequence != 0 ? transfers_ : saves_)
        .Push([this, gang = Gang{executor_, std::move(stop), {order}}] { CarryOut(gang); });
  } else if (Line& line = LineFor(order.operation);
             line.orders.Add(executor_, std::move(stop), order)) {
    line.turns.Push([this, &line] {
      const Gang gang = line.orders.Take();
      succession_.AwaitTurnOf(*gang.executor);
      CarryOut(gang);
    });
  }
}

Worker::Line& Worker::LineFor(const protocol::Operation& operation) {
  const bool is_work_for_cores = protocol::TraitsOf(operation.function).is_work &&
                                 operation.processor == protocol::Processor::kCores;
  return has_gpu_ && !is_work_for_cores ? for_gpu_ : for_cores_;
}

void Worker::CarryOut(const Gang& gang) {
  const protocol::Order& first = gang.orders.front();
  log_->debug("job={} epoch={} rank={} task {}: {} begins", ToString(first.key.job),
              Raw(first.key.epoch), Raw(gang.executor->groups().rank()), Raw(first.key.task),
              protocol::TraitsOf(first.operation.function).name);
  const Instant began = Clock::now();
  const protocol::Report::Outcome outcome = gang.executor->Run(gang.orders, gang.stop->get_token());
  Duration time = Clock::now() - began;
  const auto* const failed = std::get_if<protocol::TaskFailed>(&outcome);
  bool warns = failed != nullptr && !gang.stop->stop_requested();
  for (const protocol::Order& order : gang.orders) {
    log_->log(std::exchange(warns, false) ? spdlog::level::warn : spdlog::level::debug,
              "job={} epoch={} rank={} task {}: {}", ToString(order.key.job), Raw(order.key.epoch),
              Raw(gang.executor->groups().rank()), Raw(order.key.task),
              failed != nullptr ? failed->message : "done");
    link_.Send(protocol::Report{
        order.key, outcome, {Raw(order.operation.function), std::exchange(time, {})}});
  }
}

void Worker::On(const protocol::Abandon& abandon) {
  if (!IsCurrent(abandon.epoch)) return;
  StopSourceOf(abandon.job)->request_stop();
  stops_.erase(abandon.job);  // The job may be taken up again.
}

void Worker::On(const protocol::Release& release) {
  if (!IsCurrent(release.epoch)) return;
  transfers_.Push([executor = executor_, release] {
    for (const DataId id : release.data) executor->data().Release(id);
  });
}

void Worker::On(const protocol::Dismiss& dismiss) {
  log_->info("dismissed: {}", dismiss.reason);
  EndEpoch();
}

std::shared_ptr<std::stop_source> Worker::StopSourceOf(JobId job) {
  if (std::shared_ptr<std::stop_source> open = stops_[job].lock()) return open;
  if (stops_.size() >= next_purge_) {
    std::erase_if(stops_, [](const auto& entry) { return entry.second.expired(); });
    next_purge_ = 2 * stops_.size() + 2;
  }
  auto fresh = std::make_shared<std::stop_source>();
  stops_[job] = fresh;
  return fresh;
}

void Worker::EndEpoch() {
  for (const auto& [job, stop] : std::exchange(stops_, {})) {
    if (const std::shared_ptr<std::stop_source> open = stop.lock()) open->request_stop();
  }
  if (!executor_) return;
  executor_->groups().Abort();
  transfers_.Push([last_use = std::move(executor_)] {});
}

void Worker::StopThreads() {
  transfers_.Close();
  saves_.Close();
  for_cores_.turns.Close();
  for_gpu_.turns.Close();
  threads_.clear();
}

}  // namespace edgewise::worker
