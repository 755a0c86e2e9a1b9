// The new ways into a subtree, once the edge above it is closed.
//
// This is Dijkstra's search on slacks, so what it finds are the detours themselves. The tree's own
// arcs have no slack. So a vertex that is settled takes all that is left of its subtree with it
// (after Narvaez et al. 2001), and the queue sees only where the new tree differs from the old.
#pragma once

#include <algorithm>
#include <cstring>
#include <optional>
#include <vector>

#include "algorithms/vitality/tree.h"

namespace edgewise::algorithms::vitality {

template <typename Length>
class Detours {
 public:
  // Keeps the reference.
  explicit Detours(const Tree<Length>& tree) : tree_(tree) {}

  // Calls `action` with each place but the source's, children first. Meanwhile Find is for that
  // one.
  void ForEachSubtree(const auto& action) {
    is_settled_.assign(tree_.size(), 0);
    height_before_.resize(tree_.size());
    entering_.clear();
    for (top_ = tree_.size() - 1; top_ > 0; --top_) {
      GatherEntering();
      action(top_);
    }
  }

  // Calls `settle(first, end, detour)` with runs of places, by rising detour, until it returns
  // false. Returns the detour of all the other places of the subtree: kFar, if they are cut off.
  Length Find(const auto& settle) {
    bound_ = kFar<Length>;
    heap_.clear();
    for (const Shortcut& shortcut : Entering())
      bound_ = std::min(bound_, shortcut.head == top_ ? shortcut.slack : kFar<Length>);
    Offer(Entering(), 0, {});
    if (fresh_count_ == 0) return bound_;

    for (bool goes_on = true; goes_on;) {
      const auto [detour, place] = TakeNearest();
      if (detour >= bound_) break;
      goes_on = SettleSubtree(place, detour, settle);
    }
    fresh_count_ = 0;
    std::memset(&is_settled_[top_], 0, tree_[top_].end - top_);
    return bound_;
  }

 private:
  using Shortcut = typename Tree<Length>::Shortcut;

  struct Entry {
    Length detour;
    Place place;

    auto operator<=>(const Entry&) const = default;
  };

  static constexpr std::size_t kMostFresh = 64;

  bool IsBelow(Place root, Place place) const { return place - root < tree_[root].end - root; }

  std::span<const Shortcut> Entering() const {
    return std::span(entering_).subspan(height_before_[tree_[top_].end - 1]);
  }

  // The arcs into each finished subtree lie on a stack, so those of the children are its top.
  void GatherEntering() {
    height_before_[top_] = static_cast<ArcId>(entering_.size());
    const std::span<const Shortcut> own = tree_.Entering(top_);
    entering_.insert(entering_.end(), own.begin(), own.end());
    std::size_t count = height_before_[tree_[top_].end - 1];
    for (const Shortcut shortcut : Entering()) {
      entering_[count] = shortcut;
      count += !IsBelow(top_, shortcut.tail);
    }
    entering_.resize(count);
  }

  // What is settled already are whole subtrees, which are passed over.
  bool SettleSubtree(Place root, Length detour, const auto& settle) {
    const Place end = tree_[root].end;
    bool goes_on = true;
    for (Place first = root; first < end;) {
      const void* const next = std::memchr(&is_settled_[first], 1, end - first);
      const Place last =
          next == nullptr ? end
                          : static_cast<Place>(static_cast<const char*>(next) - is_settled_.data());
      std::memset(&is_settled_[first], 1, last - first);
      goes_on = settle(first, last, detour);
      Offer(tree_.Leaving(first, last), detour, root);
      for (first = last; first < end && is_settled_[first] != 0;) first = tree_[first].end;
    }
    const Shortcut back{root, tree_[root].parent, tree_[root].back};
    Offer({&back, 1}, detour, root);
    return goes_on;
  }

  // Without a branch: each writes an entry, and only one that leads somewhere new keeps it.
  void Offer(std::span<const Shortcut> shortcuts, Length so_far, std::optional<Place> settled) {
    fresh_.resize(std::max(fresh_.size(), fresh_count_ + shortcuts.size()));
    const Place size = tree_[top_].end - top_;
    const Place skipped = settled ? tree_[*settled].end - *settled : 0;
    std::size_t count = fresh_count_;
    for (const Shortcut& shortcut : shortcuts) {
      const Length detour = so_far + shortcut.slack;
      fresh_[count] = {detour, shortcut.head};
      count += static_cast<std::size_t>(shortcut.head - top_ < size) &
               static_cast<std::size_t>(shortcut.head - settled.value_or(0) >= skipped) &
               static_cast<std::size_t>(detour < bound_);
    }
    fresh_count_ = count;
  }

  // Of the places that are not settled; at the bound, if there is none. Entries are mostly few, and
  // soon outdated. So they wait in a list that is sifted each time, and only overflow into a heap.
  Entry TakeNearest() {
    Entry nearest{bound_, top_};
    std::size_t count = 0;
    for (const Entry entry : std::span(fresh_).first(fresh_count_)) {
      const bool is_open = is_settled_[entry.place] == 0;
      const Length detour = is_open ? entry.detour : kFar<Length>;
      nearest.place = detour < nearest.detour ? entry.place : nearest.place;
      nearest.detour = std::min(nearest.detour, detour);
      fresh_[count] = entry;
      count += detour < bound_;
    }
    for (fresh_count_ = count; fresh_count_ > kMostFresh;) {
      heap_.push_back(fresh_[--fresh_count_]);
      std::ranges::push_heap(heap_, std::greater());
    }
    for (; !heap_.empty() && is_settled_[heap_.front().place] != 0; heap_.pop_back())
      std::ranges::pop_heap(heap_, std::greater());
    if (!heap_.empty()) nearest = std::min(nearest, heap_.front());
    if (nearest.place == top_) bound_ = nearest.detour;
    return nearest;
  }

  const Tree<Length>& tree_;
  Place top_ = 0;     // Of the subtree whose edge is closed.
  Length bound_ = 0;  // A detour to it, which no place below it can exceed.
  std::vector<Shortcut> entering_;
  std::vector<ArcId> height_before_;  // By place: of that stack.
  std::vector<char> is_settled_;      // By place.
  std::vector<Entry> fresh_;
  std::size_t fresh_count_ = 0;
  std::vector<Entry> heap_;
};

}  // namespace edgewise::algorithms::vitality
