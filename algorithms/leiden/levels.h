// The contracted levels of the Leiden algorithm, on one thread.
//
// Nothing here depends on the order of a vertex's links, which differs with the number of ranks.
#pragma once

#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "algorithms/communities/modularity.h"
#include "algorithms/partitioned/shard.h"

namespace edgewise::algorithms::leiden {

using communities::Modularity;
using communities::Volume;
using communities::Weight;

// Arcs in the host's memory. Row i begins at first[stride * i].
struct Rows {
  std::span<const Index> first;
  std::span<const Index> far;
  std::span<const Weight> weight;  // Empty if each is 1.
  std::size_t stride = 1;
};

// For each vertex, its link to each other that it has one to.
struct Links {
  Rows rows() const { return {first, far, weight}; }

  std::vector<Index> first = {0};
  std::vector<Index> far;
  std::vector<Weight> weight;

  static auto Fields(auto& self) { return std::tie(self.first, self.far, self.weight); }
};

// The links between so many parts.
Links Contract(Rows rows, std::span<const Index> part_of_row, std::span<const Index> part_of_far,
               Index count);

// Of some that all have the same vertices.
Links Sum(std::vector<Links> some);

// Sums by label, which cost time only in the labels that are added to.
class Sums {
 public:
  explicit Sums(std::size_t labels) : sums_(labels), heard_(labels + 1) {}

  // The weight is not 0.
  void Add(Index label, Weight weight) {
    heard_[count_] = label;
    count_ += sums_[label] == 0 ? 1 : 0;
    sums_[label] += weight;
  }
  Weight operator[](Index label) const { return sums_[label]; }

  // Calls `visit` with each label and its sum, and forgets them.
  void Drain(const auto& visit) {
    for (const Index label : std::span(heard_).first(std::exchange(count_, 0)))
      visit(label, std::exchange(sums_[label], 0));
  }

 private:
  std::vector<Weight> sums_;
  std::vector<Index> heard_;
  std::size_t count_ = 0;
};

// The best of the labels that a vertex is offered. It stays unless one gains more, and of those
// that gain alike, it takes the least.
class Best {
 public:
  constexpr Best(Index own, double gain) : own_(own), label_(own), gain_(gain) {}

  constexpr void Offer(Index label, double gain) {
    if (gain < gain_ || (gain == gain_ && (label_ == own_ || label > label_))) return;
    label_ = label;
    gain_ = gain;
  }
  constexpr Index label() const { return label_; }
  constexpr double gain() const { return gain_; }

 private:
  Index own_;
  Index label_;
  double gain_;
};

class Levels {
 public:
  // From the first contracted level: its links, and each vertex's volume and community.
  Levels(Modularity objective, Links links, std::vector<Volume> volume,
         std::vector<Index> community);

  // One sweep. Returns whether that was the last.
  bool Step();
  // Then, by vertex of the first contracted level: its community, each of which is connected.
  const std::vector<Index>& communities() const { return vertex_of_; }

 private:
  Index size() const { return static_cast<Index>(volume_.size()); }
  void BeginLevel();
  bool MoveVertices();
  std::vector<Index> Refine();

  const Modularity objective_;
  std::vector<Index> vertex_of_;  // By vertex of the first: the one of this level that it is in.
  Sums heard_;

  // Of this level.
  Links links_;
  std::vector<Volume> volume_;
  std::vector<Index> community_;
  std::vector<Volume> total_;  // By community.
  std::vector<Index> members_;
  std::vector<Index> unused_;  // The communities that have none.
  std::vector<std::uint8_t> is_awake_;
  int sweeps_ = 0;
};

}  // namespace edgewise::algorithms::leiden
