#include "worker/worker.h"

#include <utility>

#include "common/errors.h"

namespace edgewise {
namespace {

// Of the worker timeout: the coordinator should name a lost peer before a transfer gives up on it.
constexpr int kTransferPatience = 3;

}  // namespace

Worker::Worker(int threads, CommunicatorFactory new_communicator, CoordinatorLink& link, Logger log)
    : new_communicator_(std::move(new_communicator)), link_(link), log_(std::move(log)) {
  const auto drain = [](BlockingQueue<Work>* queue) {
    while (const std::optional<Work> work = queue->Pop()) (*work)();
  };
  try {
    threads_.emplace_back(drain, &transfers_);
    for (int i = 0; i < threads; ++i) threads_.emplace_back(drain, &tasks_);
  } catch (const std::system_error& error) {
    StopThreads();
    Fail(ErrorCode::kResourceExhausted, "cannot start {} threads ({}); lower --threads", threads,
         error.what());
  }
}

Worker::~Worker() {
  EndEpoch();
  StopThreads();
}

void Worker::Handle(const ToWorker& message) {
  std::visit([this](const auto& which) { On(which); }, message);
}

void Worker::On(const Welcome& welcome) {
  patience_ = kTransferPatience * welcome.timeout;
  log_->info("joined as {}", welcome.name);
}

void Worker::On(const Propose& propose) {
  EndEpoch();
  try {
    executor_ = std::make_shared<Executor>(propose.epoch, new_communicator_(), link_, patience_);
    link_.Send(Offer{propose.epoch, executor_->communicator().address()});
  } catch (const std::exception&) {
    link_.Send(GroupBroke{propose.epoch, CurrentError().what()});
  }
}

void Worker::On(const Connect& connect) {
  if (!IsCurrent(connect.epoch)) return;
  transfers_.Push([this, executor = executor_, connect] {
    try {
      executor->Join(connect);
    } catch (const std::exception&) {
      log_->debug("epoch={} did not form: {}", Raw(connect.epoch), CurrentError().what());
    }
  });
}

void Worker::On(const Publish& publish) {
  if (!IsCurrent(publish.epoch)) return;
  transfers_.Push([this, executor = executor_, publish] {
    executor->SetRoot(publish.root);
    log_->info("epoch={} rank={} of {}; the root is rank {}", Raw(publish.epoch),
               Raw(executor->communicator().rank()), executor->communicator().size(),
               Raw(publish.root));
  });
}

void Worker::On(const Order& order) {
  if (!IsCurrent(order.key.epoch)) return;
  BlockingQueue<Work>& queue = order.sequence != 0 ? transfers_ : tasks_;
  queue.Push([this, executor = executor_, order, stop = StopSourceOf(order.key.job)] {
    const Report report = executor->Run(order, stop->get_token());
    const auto* const failed = std::get_if<TaskFailed>(&report.outcome);
    log_->log(
        failed != nullptr && !stop->stop_requested() ? spdlog::level::warn : spdlog::level::debug,
        "job={} epoch={} rank={} task {}: {}", ToString(order.key.job), Raw(order.key.epoch),
        Raw(executor->communicator().rank()), Raw(order.key.task),
        failed != nullptr ? failed->message : "done");
    link_.Send(report);
  });
}

void Worker::On(const Abandon& abandon) {
  if (IsCurrent(abandon.epoch)) StopSourceOf(abandon.job)->request_stop();
}

void Worker::On(const Release& release) {
  if (!IsCurrent(release.epoch)) return;
  for (const DataId id : release.data) executor_->data().Release(id);
}

void Worker::On(const Dismiss& dismiss) {
  log_->info("dismissed: {}", dismiss.reason);
  EndEpoch();
}

std::shared_ptr<std::stop_source> Worker::StopSourceOf(JobId job) {
  if (std::shared_ptr<std::stop_source> open = stops_[job].lock()) return open;
  std::erase_if(stops_, [](const auto& entry) { return entry.second.expired(); });
  auto fresh = std::make_shared<std::stop_source>();
  stops_[job] = fresh;
  return fresh;
}

void Worker::EndEpoch() {
  for (const auto& [job, stop] : std::exchange(stops_, {})) {
    if (const std::shared_ptr<std::stop_source> open = stop.lock()) open->request_stop();
  }
  if (executor_) executor_->communicator().Abort();
  executor_.reset();
}

void Worker::StopThreads() {
  transfers_.Close();
  tasks_.Close();
  threads_.clear();
}

}  // namespace edgewise
