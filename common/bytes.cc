#include "common/bytes.h"

namespace edgewise::inline common {

ByteSink AppendingTo(Bytes& bytes) {
  return [&bytes](std::span<const std::byte> more) {
    bytes.insert(bytes.end(), more.begin(), more.end());
  };
}

Bytes Parcel::Whole() const {
  Bytes bytes;
  bytes.reserve(size);
  write(AppendingTo(bytes));
  return bytes;
}

Inflow InflowOf(std::span<const std::byte> bytes) {
  return {bytes.size(), [bytes]() mutable { return std::exchange(bytes, {}); }};
}

}  // namespace edgewise::inline common
