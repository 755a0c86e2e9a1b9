#include "algorithms/leiden/levels.h"

#include <algorithm>
#include <numeric>

#include "algorithms/numbering.h"

namespace edgewise::algorithms::leiden {
namespace {

// Exact gains could not go round in circles, but rounded ones might.
constexpr int kMostSweeps = 100;

Indexes ArcsOf(const Rows& rows, std::size_t row) {
  return {rows.first[rows.stride * row], rows.first[rows.stride * (row + 1)]};
}

}  // namespace

Links Contract(Rows rows, std::span<const Index> part_of_row, std::span<const Index> part_of_far,
               Index count) {
  constexpr Index kEnd = ~Index{0};
  std::vector<Index> first_row(count, kEnd);
  std::vector<Index> next_row(part_of_row.size());
  for (auto row = static_cast<Index>(part_of_row.size()); row-- > 0;)
    next_row[row] = std::exchange(first_row[part_of_row[row]], row);

  Links links;
  links.far.reserve(rows.far.size());
  links.weight.reserve(rows.far.size());
  Sums sums(count);
  for (Index part = 0; part < count; ++part) {
    for (Index row = first_row[part]; row != kEnd; row = next_row[row]) {
      for (const Index arc : ArcsOf(rows, row)) {
        const Weight weight = rows.weight.empty() ? 1 : rows.weight[arc];
        if (weight > 0) sums.Add(part_of_far[rows.far[arc]], weight);
      }
    }
    sums.Drain([&](Index other, Weight link) {
      if (other == part) return;
      links.far.push_back(other);
      links.weight.push_back(link);
    });
    links.first.push_back(static_cast<Index>(links.far.size()));
  }
  return links;
}

Links Sum(std::vector<Links> some) {
  if (some.size() == 1) return std::move(some.front());
  const std::size_t count = some.front().first.size() - 1;
  Links all;
  Sums sums(count);
  for (std::size_t v = 0; v < count; ++v) {
    for (const Links& links : some) {
      for (const Index arc : ArcsOf(links.rows(), v)) sums.Add(links.far[arc], links.weight[arc]);
    }
    sums.Drain([&](Index other, Weight link) {
      all.far.push_back(other);
      all.weight.push_back(link);
    });
    all.first.push_back(static_cast<Index>(all.far.size()));
  }
  return all;
}

Levels::Levels(Modularity objective, Links links, std::vector<Volume> volume,
               std::vector<Index> community)
    : objective_(objective),
      vertex_of_(volume.size()),
      heard_(volume.size()),
      links_(std::move(links)),
      volume_(std::move(volume)),
      community_(std::move(community)) {
  std::iota(vertex_of_.begin(), vertex_of_.end(), 0);
  BeginLevel();
}

void Levels::BeginLevel() {
  const Index used = NumberInOrder(community_, size() > 0 ? std::ranges::max(community_) + 1 : 0);
  total_.assign(size(), {});
  members_.assign(size(), 0);
  for (Index v = 0; v < size(); ++v) {
    total_[community_[v]] = total_[community_[v]] + volume_[v];
    ++members_[community_[v]];
  }
  unused_.resize(size() - used);
  std::iota(unused_.begin(), unused_.end(), used);
  is_awake_.assign(size(), 1);
  sweeps_ = 0;
}

bool Levels::Step() {
  if (MoveVertices() && ++sweeps_ < kMostSweeps) return false;
  std::vector<Index> part = Refine();
  const Index count = NumberInOrder(part, size());
  if (count == size()) return true;

  std::vector<Volume> volume(count);
  std::vector<Index> community(count);
  for (Index v = 0; v < size(); ++v) {
    volume[part[v]] = volume[part[v]] + volume_[v];
    community[part[v]] = community_[v];
  }
  for (Index& v : vertex_of_) v = part[v];
  links_ = Contract(links_.rows(), part, part, count);
  volume_ = std::move(volume);
  community_ = std::move(community);
  BeginLevel();
  return false;
}

// Returns whether any has moved.
bool Levels::MoveVertices() {
  bool has_moved = false;
  for (Index v = 0; v < size(); ++v) {
    if (std::exchange(is_awake_[v], 0) == 0) continue;
    const Indexes arcs = ArcsOf(links_.rows(), v);
    for (const Index arc : arcs) heard_.Add(community_[links_.far[arc]], links_.weight[arc]);
    const Index own = community_[v];
    total_[own] = total_[own] - volume_[v];
    Best best(own, objective_.Gain(heard_[own], volume_[v], total_[own]));
    heard_.Drain([&](Index label, Weight link) {
      best.Offer(label, objective_.Gain(link, volume_[v], total_[label]));
    });
    Index chosen = best.label();
    if (best.gain() < 0) {  // So it has company, and some community has none.
      chosen = unused_.back();
      unused_.pop_back();
    }
    total_[chosen] = total_[chosen] + volume_[v];
    if (chosen == own) continue;

    has_moved = true;
    community_[v] = chosen;
    ++members_[chosen];
    if (--members_[own] == 0) unused_.push_back(own);
    for (const Index arc : arcs) {
      std::uint8_t& is_awake = is_awake_[links_.far[arc]];
      is_awake = community_[links_.far[arc]] != chosen ? 1 : is_awake;
    }
  }
  return has_moved;
}

// By vertex: the one that its part has grown from.
std::vector<Index> Levels::Refine() {
  std::vector<Index> part(size());
  std::iota(part.begin(), part.end(), 0);
  std::vector<Volume> total = volume_;
  std::vector<std::uint8_t> is_joined(size());
  for (Index v = 0; v < size(); ++v) {
    if (is_joined[v] != 0) continue;
    for (const Index arc : ArcsOf(links_.rows(), v)) {
      const Index far = links_.far[arc];
      if (community_[far] == community_[v]) heard_.Add(part[far], links_.weight[arc]);
    }
    Best best(v, 0);
    heard_.Drain([&](Index label, Weight link) {
      best.Offer(label, objective_.Gain(link, volume_[v], total[label]));
    });
    if (best.label() == v) continue;
    part[v] = best.label();
    total[part[v]] = total[part[v]] + volume_[v];
    is_joined[part[v]] = 1;
  }
  return part;
}

}  // namespace edgewise::algorithms::leiden
