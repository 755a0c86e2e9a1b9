#include "protocol/worker_codec.h"

#include <algorithm>
#include <span>

#include "protocol/stream.h"

namespace edgewise::protocol {
namespace {

std::span<const std::byte> BytesOf(const std::string& text) {
  return std::as_bytes(std::span(text));
}

template <typename Wire>
Wire Packed(const auto& message) {
  const Bytes bytes = Pack(message);
  Wire out;
  out.set_packed(bytes.data(), bytes.size());
  return out;
}

}  // namespace

internal::WorkerMessage Encode(const Hello& hello) {
  internal::WorkerMessage out;
  internal::Hello& body = *out.mutable_hello();
  body.set_version(hello.version);
  body.set_host(hello.host);
  body.set_device(hello.device);
  body.set_name(hello.name);
  body.set_pid(hello.pid);
  body.set_threads(hello.threads);
  body.set_memory_limit(hello.memory_limit);
  body.set_incarnation(hello.incarnation);
  body.set_first_number(hello.first_number);
  body.set_gang_size(hello.gang_size);
  body.set_pci_address(hello.pci_address);
  return out;
}

Hello Decode(const internal::Hello& hello) {
  return {.version = hello.version(),
          .host = hello.host(),
          .device = hello.device(),
          .name = hello.name(),
          .pid = hello.pid(),
          .threads = hello.threads(),
          .gang_size = hello.gang_size(),
          .pci_address = hello.pci_address(),
          .memory_limit = hello.memory_limit(),
          .incarnation = hello.incarnation(),
          .first_number = hello.first_number()};
}

internal::WorkerMessage Encode(const FromWorker& message) {
  return Packed<internal::WorkerMessage>(message);
}

FromWorker Decode(const internal::WorkerMessage& message) {
  return Unpack<FromWorker>(BytesOf(message.packed()));
}

internal::CoordinatorMessage Encode(const ToWorker& message) {
  return Packed<internal::CoordinatorMessage>(message);
}

ToWorker Decode(const internal::CoordinatorMessage& message) {
  return Unpack<ToWorker>(BytesOf(message.packed()));
}

internal::TaskKey Encode(const TaskKey& key) {
  internal::TaskKey out;
  out.set_epoch(Raw(key.epoch));
  out.set_job(Raw(key.job));
  out.set_task(Raw(key.task));
  return out;
}

TaskKey Decode(const internal::TaskKey& key) {
  return {Epoch{key.epoch()}, JobId{key.job()}, TaskId{key.task()}};
}

void WritePayload(const Payload& payload, const Sink<internal::Chunk>& sink) {
  internal::Chunk chunk;
  *chunk.mutable_task() = Encode(payload.key);
  std::span<const std::byte> rest = payload.bytes;
  do {
    const std::size_t count = std::min(rest.size(), kMessageBytes);
    chunk.set_data(rest.data(), count);
    rest = rest.subspan(count);
  } while (sink(chunk) && !rest.empty());
}

Payload ReadPayload(const Source<internal::Chunk>& source) {
  Payload payload;
  for (internal::Chunk chunk; source(chunk);) {
    payload.key = Decode(chunk.task());
    const std::span<const std::byte> data = BytesOf(chunk.data());
    payload.bytes.insert(payload.bytes.end(), data.begin(), data.end());
  }
  return payload;
}

}  // namespace edgewise::protocol
