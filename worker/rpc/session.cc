#include "worker/rpc/session.h"

#include <mutex>
#include <optional>
#include <utility>

#include "common/timing.h"
#include "edgewise/internal/worker.grpc.pb.h"
#include "protocol/rpc.h"
#include "protocol/worker_codec.h"
#include "worker/worker.h"

namespace edgewise::worker {
namespace {

constexpr Duration kTimeToBeWelcomed = std::chrono::seconds(10);

// One connection to the coordinator. Nothing that the worker holds outlives it.
class Session final : public CoordinatorLink {
 public:
  Session(protocol::Channel channel, Logger log)
      : channel_(std::move(channel)),
        log_(std::move(log)),
        stub_(channel_.grpc),
        call_(channel_, hang_up_.get_token()) {}

  bool was_welcomed() const { return was_welcomed_; }

  // Returns if the worker is to exit in good order. Throws NoAnswer if it should try again.
  void Attend(const WorkerConfig& config, const protocol::Hello& hello,
              const std::stop_token& stop) {
    const std::optional<protocol::Dismiss> dismissal = Work(config, hello, stop);
    const grpc::Status status = stream_->Finish();
    if (quit_reason_) throw Error(ErrorCode::kUnavailable, *quit_reason_);
    if (stop.stop_requested() || (dismissal && dismissal->then == protocol::Dismiss::Then::kExit))
      return;
    if (!dismissal) {
      protocol::CheckCall(status, channel_);
      throw protocol::NoAnswer(channel_.peer + " hung up");
    }
    const std::string account =
        fmt::format("{} dismissed this worker: {}", channel_.peer, dismissal->reason);
    if (dismissal->then == protocol::Dismiss::Then::kRejoin) throw protocol::NoAnswer(account);
    throw Error(ErrorCode::kUnavailable, account);
  }

  void Send(const protocol::FromWorker& message) override {
    const internal::WorkerMessage wire = protocol::Encode(message);
    const std::scoped_lock lock(write_mutex_);
    stream_->Write(wire);
  }

  // It says why at once, since a local cluster may end this process before its last words.
  void Quit(const std::string& reason) override {
    std::call_once(quitting_, [&] {
      quit_reason_ = reason;
      log_->error("leaving: {}", reason);
    });
    hang_up_.request_stop();
  }

  Bytes Fetch(const protocol::TaskKey& task, const std::stop_token& stop) override {
    protocol::StoppableCall call(channel_, stop);
    const auto reader = stub_.Fetch(&call.context, protocol::Encode(task));
    const auto source = protocol::SourceOf<internal::Chunk>(*reader);
    Bytes bytes = protocol::ReadPayload(source).Whole();
    protocol::CheckCall(reader->Finish(), channel_);
    return bytes;
  }

  void Deliver(const protocol::TaskKey& task, Bytes result, const std::stop_token& stop) override {
    protocol::StoppableCall call(channel_, stop);
    internal::Delivered delivered;
    const auto writer = stub_.Deliver(&call.context, &delivered);
    protocol::WritePayload(task, {result.size(), [&](const ByteSink& sink) { sink(result); }},
                           protocol::SinkOf<internal::Chunk>(*writer));
    writer->WritesDone();
    protocol::CheckCall(writer->Finish(), channel_);
  }

 private:
  // Returns the dismissal, if that is how it ended.
  std::optional<protocol::Dismiss> Work(const WorkerConfig& config, const protocol::Hello& hello,
                                        const std::stop_token& stop) {
    Worker worker(config.threads, config.equipment, *this, log_);
    // Until the welcome, both of these just hang up.
    const auto hang_up = [this] { hang_up_.request_stop(); };
    std::jthread timer = RunPeriodically(kTimeToBeWelcomed, hang_up);
    std::optional<protocol::OnStop> on_stop(std::in_place, stop, hang_up);
    stream_ = stub_.Attend(&call_.context);
    stream_->Write(protocol::Encode(hello));

    std::optional<protocol::Dismiss> dismissal;
    for (internal::CoordinatorMessage wire; !dismissal && stream_->Read(&wire);) {
      const protocol::ToWorker message = protocol::Decode(wire);
      worker.Handle(message);
      if (const auto* const welcome = std::get_if<protocol::Welcome>(&message)) {
        was_welcomed_ = true;
        timer = StartHeartbeat(*welcome, *this);
        on_stop.emplace(stop, [this] { Send(protocol::Leaving()); });
      }
      if (const auto* const dismiss = std::get_if<protocol::Dismiss>(&message))
        dismissal = *dismiss;
    }
    if (dismissal) hang_up();
    return dismissal;
  }

  const protocol::Channel channel_;
  const Logger log_;
  internal::Workers::Stub stub_;
  std::stop_source hang_up_;
  protocol::StoppableCall call_;
  std::mutex write_mutex_;
  std::unique_ptr<grpc::ClientReaderWriter<internal::WorkerMessage, internal::CoordinatorMessage>>
      stream_;
  bool was_welcomed_ = false;
  std::once_flag quitting_;
  std::optional<std::string> quit_reason_;
};

// An address file may be gone for a while.
bool MayPass(const Error& error, bool has_dialled) {
  return has_dialled ? dynamic_cast<const protocol::NoAnswer*>(&error) != nullptr
                     : error.code() == ErrorCode::kNotFound;
}

}  // namespace

void RunWorker(const WorkerConfig& config, const protocol::Dialer& dial, const Logger& log,
               const std::stop_token& stop) {
  const protocol::Hello hello = HelloOf(config);
  Backoff backoff(config.connect_timeout);
  for (bool is_first = true;; is_first = false) {
    std::optional<Session> session;
    try {
      return session.emplace(dial(), log).Attend(config, hello, stop);
    } catch (const Error& error) {
      if (!MayPass(error, /*has_dialled=*/session.has_value())) throw;
      const bool was_member = session && session->was_welcomed();
      if (was_member) backoff = Backoff(config.reconnect_timeout);
      if (!backoff.Wait(stop)) {
        if (stop.stop_requested()) return;
        throw;
      }
      if (is_first || was_member) log->warn("{}; trying again", error.what());
    }
  }
}

}  // namespace edgewise::worker
