// Modularity (Newman and Girvan 2004; if directed, Leicht and Newman 2008): the share of the weight
// that lies within communities, less the share that would if the arcs led anywhere.
//
// Weights are whole numbers here, so that no sum depends on its order.
#pragma once

#include <cstdint>

namespace edgewise::algorithms::communities {

using Weight = std::uint64_t;

// Of a vertex or a community. An undirected edge is an arc each way.
struct Volume {
  Weight out = 0;
  Weight in = 0;

  constexpr Volume operator+(Volume other) const { return {out + other.out, in + other.in}; }
  constexpr Volume operator-(Volume other) const { return {out - other.out, in - other.in}; }
};

// A *link* between two sets is the weight of the edges between them, whichever way they lead.
class Modularity {
 public:
  // `total` is the weight of all arcs.
  Modularity(Weight total, bool directed, double resolution = 1)
      : total_(static_cast<double>(total)),
        arcs_per_edge_(directed ? 1 : 2),
        resolution_(resolution),
        penalty_(total > 0 ? resolution / arcs_per_edge_ / total_ : 0) {}

  // What it rises by when two sets are joined, times the weight of all edges.
  constexpr double Gain(Weight link, Volume a, Volume b) const {
    return Real(link) - penalty_ * (Real(a.out) * Real(b.in) + Real(a.in) * Real(b.out));
  }

  // `inside` is the weight of the edges within communities, and `expected` the sum over those of
  // their volume out times their volume in. Equal values come out equal, and 0 without any weight.
  double Of(double inside, double expected) const {
    if (total_ == 0) return 0;
    return (inside * arcs_per_edge_ * total_ - resolution_ * expected) / (total_ * total_);
  }

  // All weights together are below 2^63, and signed ones are converted faster.
  static constexpr double Real(Weight weight) {
    return static_cast<double>(static_cast<std::int64_t>(weight));
  }

 private:
  double total_;
  double arcs_per_edge_;
  double resolution_;
  double penalty_;
};

}  // namespace edgewise::algorithms::communities
