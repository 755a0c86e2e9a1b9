// Between messages.h and the worker protocol on the wire.
#pragma once

#include "edgewise/internal/worker.pb.h"
#include "protocol/messages.h"
#include "protocol/stream.h"

namespace edgewise::protocol {

internal::WorkerMessage Encode(const Hello& hello);
internal::WorkerMessage Encode(const FromWorker& message);
internal::CoordinatorMessage Encode(const ToWorker& message);
internal::TaskKey Encode(const TaskKey& key);

Hello Decode(const internal::Hello& hello);
FromWorker Decode(const internal::WorkerMessage& message);
ToWorker Decode(const internal::CoordinatorMessage& message);
TaskKey Decode(const internal::TaskKey& key);

// The bulk data of one task, in chunks. Neither end needs to hold it whole.
void WritePayload(const TaskKey& key, const Parcel& data, const Sink<internal::Chunk>& sink);

struct Payload {
  TaskKey key;
  Inflow data;  // It keeps a reference to the source.

  // Only what there is, if the stream was cut short.
  Bytes Whole() const;
};

Payload ReadPayload(const Source<internal::Chunk>& source);

}  // namespace edgewise::protocol
