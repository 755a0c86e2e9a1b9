// The two ends of a stream of messages, without gRPC.
#pragma once

#include <functional>

namespace edgewise {

// Returns false if the other end has gone, and nothing more need be sent.
template <typename Message>
using Sink = std::function<bool(const Message&)>;

// Fills in the next message, or returns false at the end.
template <typename Message>
using Source = std::function<bool(Message&)>;

template <typename Message>
Sink<Message> SinkOf(auto& writer) {
  return [&writer](const Message& message) { return writer.Write(message); };
}

template <typename Message>
Source<Message> SourceOf(auto& reader) {
  return [&reader](Message& message) { return reader.Read(&message); };
}

}  // namespace edgewise
