// The new ways into a subtree, once the edge above it is closed.
//
// This is Dijkstra's search on slacks, so what it finds are the detours themselves. The tree's own
// arcs have no slack. So a vertex that is settled takes all that is left of its subtree with it
// (after Narvaez et al. 2001), and the heap sees only where the new tree differs from the old.
#pragma once

#include <algorithm>
#include <cstring>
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
    for (const Shortcut& shortcut : Entering()) {
      if (shortcut.head == top_) bound_ = std::min(bound_, shortcut.slack);
    }
    for (const Shortcut& shortcut : Entering()) {
      if (shortcut.slack < bound_) heap_.emplace_back(shortcut.slack, shortcut.head);
    }
    if (heap_.empty()) return bound_;

    std::ranges::make_heap(heap_, std::greater());
    for (bool goes_on = true; goes_on && !heap_.empty() && heap_.front().first < bound_;) {
      std::ranges::pop_heap(heap_, std::greater());
      const auto [detour, place] = heap_.back();
      heap_.pop_back();
      if (is_settled_[place] == 0) goes_on = SettleSubtree(place, detour, settle);
    }
    std::memset(&is_settled_[top_], 0, tree_[top_].end - top_);
    return bound_;
  }

 private:
  using Shortcut = typename Tree<Length>::Shortcut;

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
      for (const Shortcut& shortcut : tree_.Leaving(first, last)) {
        if (shortcut.head - root >= end - root) Offer(shortcut.head, detour + shortcut.slack);
      }
      for (first = last; first < end && is_settled_[first] != 0;) first = tree_[first].end;
    }
    Offer(tree_[root].parent, detour + tree_[root].back);
    return goes_on;
  }

  void Offer(Place place, Length detour) {
    if (detour >= bound_ || !IsBelow(top_, place) || is_settled_[place] != 0) return;
    if (place == top_) {
      bound_ = detour;
    } else {
      heap_.emplace_back(detour, place);
      std::ranges::push_heap(heap_, std::greater());
    }
  }

  const Tree<Length>& tree_;
  Place top_ = 0;     // Of the subtree whose edge is closed.
  Length bound_ = 0;  // The least detour to it so far, which no place below it can exceed.
  std::vector<Shortcut> entering_;
  std::vector<ArcId> height_before_;  // By place: of that stack.
  std::vector<char> is_settled_;      // By place.
  std::vector<std::pair<Length, Place>> heap_;
};

}  // namespace edgewise::algorithms::vitality
