#include "algorithms/lanes/nearest_first.h"

#include <algorithm>

#include "common/errors.h"

namespace edgewise::algorithms {

template <typename Length>
NearestFirst<Length>::NearestFirst(const Csr& csr, std::span<const Length> lengths, Radius horizon)
    : csr_(csr),
      lengths_(lengths),
      far_(Beyond<Length>(horizon)),
      distance_(csr.vertex_count(), far_),
      order_(std::size_t{csr.vertex_count()} + 1) {}

template <typename Length>
void NearestFirst<Length>::Run(Batch sources, const std::stop_token& stop) {
  for (const VertexId v : order()) distance_[v] = far_;
  for (count_ = 0; count_ < sources.size; ++count_) {
    order_[count_] = static_cast<VertexId>(sources.first + count_);
    distance_[order_[count_]] = 0;
  }
  lengths_.empty() ? CountHops(stop) : AddLengths(stop);
}

template <typename Length>
void NearestFirst<Length>::CountHops(const std::stop_token& stop) {
  std::size_t count = count_;
  for (std::size_t next = 0; next < count; ++next) {
    CheckNotStopped(stop);
    const auto further = static_cast<Length>(distance_[order_[next]] + 1);
    if (further == far_) break;
    for (const ArcId arc : csr_.arcs(order_[next])) {
      const VertexId head = csr_.head[arc];
      const Length known = distance_[head];
      order_[count] = head;
      count += further < known;
      distance_[head] = std::min(known, further);
    }
  }
  count_ = count;
}

template <typename Length>
void NearestFirst<Length>::AddLengths(const std::stop_token& stop) {
  const auto leave = [&](VertexId v) {
    for (const ArcId arc : csr_.arcs(v)) {
      const VertexId head = csr_.head[arc];
      const auto offered = static_cast<Length>(distance_[v] + lengths_[arc]);
      if (offered < distance_[head]) Push({distance_[head] = offered, head});
    }
  };
  for (const VertexId source : order()) leave(source);
  while (heap_size_ > 0) {
    CheckNotStopped(stop);
    const auto [distance, v] = Pop();
    if (distance == distance_[v]) leave(order_[count_++] = v);
  }
}

// The order of ties decides the order of sums, so it must not be left to a standard library.
template <typename Length>
void NearestFirst<Length>::Push(Entry entry) {
  if (heap_.size() == heap_size_) heap_.resize(2 * heap_size_ + 1);
  std::size_t hole = heap_size_++;
  for (; hole > 0 && entry.distance < heap_[(hole - 1) / 2].distance; hole = (hole - 1) / 2)
    heap_[hole] = heap_[(hole - 1) / 2];
  heap_[hole] = entry;
}

template <typename Length>
auto NearestFirst<Length>::Pop() -> Entry {
  Entry* const heap = heap_.data();
  const Entry least = heap[0];
  const std::size_t size = --heap_size_;
  const Entry last = heap[size];
  std::size_t hole = 0;
  for (std::size_t child = 1; child < size; child = 2 * hole + 1) {
    child += heap[child + 1].distance < heap[child].distance;
    if (!(heap[child].distance < last.distance)) break;
    heap[hole] = heap[child];
    hole = child;
  }
  heap[hole] = last;
  return least;
}

template class NearestFirst<std::int16_t>;
template class NearestFirst<std::int32_t>;
template class NearestFirst<std::int64_t>;
template class NearestFirst<double>;

}  // namespace edgewise::algorithms
