// The two ends of a stream of messages, without gRPC, and how much goes in one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "common/errors.h"

namespace edgewise::protocol {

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

// Of an upload. Refuses a stream that does not start with one.
template <typename Message>
auto ReadHeader(const Source<Message>& source) {
  Message first;
  if (!source(first) || !first.has_header()) Reject("an upload must start with its header");
  return first.header();
}

// A chunk is closed once it holds this much. gRPC refuses a message of over 4 MiB.
inline constexpr std::size_t kMessageBytes = std::size_t{1} << 20U;

// A part of a result is copied several times on its way, and at this size it stays in the cache.
inline constexpr std::size_t kPartBytes = kMessageBytes / 8;

// More than a number or the framing of a string takes on the wire.
inline constexpr std::size_t kValueBytes = 16;

// Sends them in as many messages as they need. `field_of` gives the place for them in a message.
template <typename Message>
bool WriteNumbers(std::span<const std::uint32_t> numbers, const auto& field_of,
                  const Sink<Message>& sink) {
  while (!numbers.empty()) {
    const auto some = numbers.first(std::min(numbers.size(), kMessageBytes / kValueBytes));
    Message message;
    field_of(message)->Assign(some.begin(), some.end());
    if (!sink(message)) return false;
    numbers = numbers.subspan(some.size());
  }
  return true;
}

}  // namespace edgewise::protocol
