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
  if (hello.host_memory) body.set_host_memory(*hello.host_memory);
  body.set_nccl_version(hello.nccl_version);
  return out;
}

Hello Decode(const internal::Hello& hello) {
  return {
      .version = hello.version(),
      .host = hello.host(),
      .device = hello.device(),
      .name = hello.name(),
      .pid = hello.pid(),
      .threads = hello.threads(),
      .gang_size = hello.gang_size(),
      .pci_address = hello.pci_address(),
      .memory_limit = hello.memory_limit(),
      .incarnation = hello.incarnation(),
      .first_number = hello.first_number(),
      .host_memory = hello.has_host_memory() ? std::optional(hello.host_memory()) : std::nullopt,
      .nccl_version = hello.nccl_version()};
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

void WritePayload(const TaskKey& key, const Parcel& data, const Sink<internal::Chunk>& sink) {
  internal::Chunk chunk;
  *chunk.mutable_task() = Encode(key);
  chunk.set_total(data.size);
  std::string& part = *chunk.mutable_data();
  bool is_heard = true;
  const auto send = [&] {
    is_heard = is_heard && sink(chunk);
    part.clear();
  };
  data.write([&](std::span<const std::byte> more) {
    while (is_heard && !more.empty()) {
      if (part.size() == kMessageBytes) send();
      const std::size_t count = std::min(more.size(), kMessageBytes - part.size());
      part.append(reinterpret_cast<const char*>(more.data()), count);
      more = more.subspan(count);
    }
  });
  send();
}

Bytes Payload::Whole() const {
  const auto write = [this](const ByteSink& sink) {
    for (std::span<const std::byte> part = data.next(); !part.empty(); part = data.next())
      sink(part);
  };
  return Parcel{data.size, write}.Whole();
}

Payload ReadPayload(const Source<internal::Chunk>& source) {
  const auto chunk = std::make_shared<internal::Chunk>();
  source(*chunk);
  auto next = [&source, chunk, is_first = true]() mutable {
    if (!std::exchange(is_first, false) && !source(*chunk)) chunk->Clear();
    return BytesOf(chunk->data());
  };
  return {Decode(chunk->task()), {chunk->total(), std::move(next)}};
}

}  // namespace edgewise::protocol
