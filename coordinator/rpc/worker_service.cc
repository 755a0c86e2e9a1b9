// The coordinator's end of the worker protocol.
#include <chrono>
#include <future>

#include "common/blocking_queue.h"
#include "coordinator/coordinator.h"
#include "coordinator/rpc/services.h"
#include "edgewise/internal/worker.grpc.pb.h"
#include "protocol/rpc.h"
#include "protocol/worker_codec.h"

namespace edgewise::coordinator {
namespace {

using Context = grpc::ServerContext;
using Stream = grpc::ServerReaderWriter<internal::CoordinatorMessage, internal::WorkerMessage>;

// A dismissed worker hangs up by itself, unless it is frozen.
constexpr auto kTimeToHangUp = std::chrono::seconds(1);

class WorkerService final : public internal::Workers::Service {
 public:
  explicit WorkerService(Coordinator& coordinator) : coordinator_(coordinator) {}

  // One thread listens and this one speaks, so a slow worker holds up nobody else.
  grpc::Status Attend(Context* context, Stream* stream) override {
    return protocol::Serve([&] {
      internal::WorkerMessage first;
      if (!stream->Read(&first) || !first.has_hello()) Reject("a worker must say hello first");
      const auto outbox = std::make_shared<BlockingQueue<protocol::ToWorker>>();
      const WorkerId worker = coordinator_.Attach(
          protocol::Decode(first.hello()),
          [outbox](protocol::ToWorker message) { outbox->Push(std::move(message)); });

      const std::future<void> listening = std::async(std::launch::async, [&] {
        coordinator_.Detach(worker, Listen(worker, *stream));
        outbox->Close();
      });
      while (const std::optional<protocol::ToWorker> message = outbox->Pop()) {
        if (!stream->Write(protocol::Encode(*message)) ||
            std::holds_alternative<protocol::Dismiss>(*message))
          break;
      }
      if (listening.wait_for(kTimeToHangUp) != std::future_status::ready) context->TryCancel();
    });
  }

  grpc::Status Fetch(Context* /*context*/, const internal::TaskKey* request,
                     grpc::ServerWriter<internal::Chunk>* writer) override {
    return protocol::Serve([&] {
      const Stewardship paged = coordinator_.OutOfCore();
      // Left to the first write, it is lost if that runs out of memory, and the call never ends.
      writer->SendInitialMetadata();
      const protocol::TaskKey key = protocol::Decode(*request);
      protocol::WritePayload(key, coordinator_.InputOf(key),
                             protocol::SinkOf<internal::Chunk>(*writer));
    });
  }

  grpc::Status Deliver(Context* /*context*/, grpc::ServerReader<internal::Chunk>* reader,
                       internal::Delivered* /*response*/) override {
    return protocol::Serve([&] {
      const Stewardship paged = coordinator_.OutOfCore();
      const auto source = protocol::SourceOf<internal::Chunk>(*reader);
      const auto [key, data] = protocol::ReadPayload(source);
      coordinator_.TakeOutput(key, data);
    });
  }

 private:
  // Returns why the worker is no longer heard.
  std::string Listen(WorkerId worker, Stream& stream) {
    try {
      for (internal::WorkerMessage message; stream.Read(&message);)
        coordinator_.Hear(worker, protocol::Decode(message));
      return "its connection closed";
    } catch (const std::exception&) {
      return CurrentError().what();
    }
  }

  Coordinator& coordinator_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewWorkerService(Coordinator& coordinator) {
  return std::make_unique<WorkerService>(coordinator);
}

}  // namespace edgewise::coordinator
