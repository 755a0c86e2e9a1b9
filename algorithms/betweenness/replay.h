// Turns the tape of a batch into flows: how much of all its shortest paths runs along each arc.
//
// In each lane, with the sums over the steps from v to w:
//
//   forward    paths(w) = the sum of paths(v)
//   backward   share(v) = pairs(v) / paths(v) + the sum of share(w)
//   at last    the arc from v to w carries paths(v) share(w)
//
// share(v) is what each single path that has come to v is worth, and pairs(v) is what travels
// from the lane's source to v.
#pragma once

#include <memory>
#include <span>
#include <stop_token>
#include <utility>
#include <variant>

#include "algorithms/betweenness/terms.h"
#include "algorithms/lanes/tape.h"
#include "common/errors.h"

namespace edgewise::algorithms::betweenness {

// What a replay adds to. Either may be empty.
struct Flows {
  std::span<double> by_edge;
  std::span<double> by_vertex;  // Of the paths that pass through.
};

// The rows of a replay: for so many lanes, at so many vertices.
struct RowsFor {
  std::size_t vertex_count = 0;
  std::uint32_t width = 1;
};

// Like a mass, but of any size.
struct Amounts {
  double sources = 0;
  double targets = 0;
};

// What travels from the source of a lane to a vertex: the product of their masses or amounts, which
// are by vertex; or a row of RowWidth for each position.
using Worth =
    std::variant<std::span<const Mass>, std::span<const Amounts>, std::span<const double>>;

class Replay {
 public:
  virtual ~Replay() = default;

  // Returns false, and adds nothing, if there are too many paths.
  virtual bool Run(Batch batch, const Tape& tape, Worth worth, Flows flows,
                   const std::stop_token& stop) = 0;
};

// In SIMD lanes: for fewer than 65,535 paths to a vertex, and for up to 2^1800. Both give the same
// bits, on every instruction set.
std::unique_ptr<Replay> NewShortReplay(RowsFor rows);
std::unique_ptr<Replay> NewDoubleReplay(RowsFor rows);

// A lane at a time, for any number of paths.
std::unique_ptr<Replay> NewWideReplay(RowsFor rows);

// Replays in the narrowest numbers that have held all path counts so far. Only one replay has its
// rows at a time, and the widest is so slow that making them anew costs little beside it.
class Replayer {
 public:
  explicit Replayer(RowsFor rows) : rows_(rows) {}

  void Run(Batch batch, const Tape& tape, Worth worth, Flows flows, const std::stop_token& stop) {
    do {
      if (!replay_) replay_ = is_short_ ? NewShortReplay(rows_) : NewDoubleReplay(rows_);
      if (replay_->Run(batch, tape, worth, flows, stop)) return;
      replay_.reset();
    } while (std::exchange(is_short_, false));
    NewWideReplay(rows_)->Run(batch, tape, worth, flows, stop);
  }

 private:
  const RowsFor rows_;
  std::unique_ptr<Replay> replay_;
  bool is_short_ = true;
};

}  // namespace edgewise::algorithms::betweenness
