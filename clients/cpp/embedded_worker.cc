#include "clients/cpp/embedded_worker.h"

#include <utility>

namespace edgewise::client {

EmbeddedWorker::EmbeddedWorker(coordinator::Coordinator& coordinator,
                               const worker::WorkerConfig& config, std::shared_ptr<Steward> budget,
                               const Logger& log)
    : coordinator_(coordinator),
      budget_(std::move(budget)),
      worker_(config.threads, config.equipment, *this, log),
      id_(coordinator.Attach(worker::HelloOf(config), [this](protocol::ToWorker message) {
        inbox_.Push(std::move(message));
      })) {
  try {
    listener_ = std::jthread([this] { Attend(); });
  } catch (const std::system_error&) {
    Leave("it could not start");
    throw;
  }
}

void EmbeddedWorker::Attend() {
  std::jthread heartbeat;
  try {
    while (const std::optional<protocol::ToWorker> message = inbox_.Pop()) {
      worker_.Handle(*message);
      if (const auto* const welcome = std::get_if<protocol::Welcome>(&*message))
        heartbeat = worker::StartHeartbeat(*welcome, *this);
    }
  } catch (const std::exception&) {
    Leave(CurrentError().what());
  }
}

void EmbeddedWorker::Leave(const std::string& reason) {
  coordinator_.Detach(id_, reason);
  inbox_.Close();
}

}  // namespace edgewise::client
