// A worker as the coordinator knows it: it holds names of data, and its sums count each task.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <variant>
#include <vector>

#include "algorithms/subtotal.h"
#include "protocol/messages.h"

namespace edgewise::test {

// What a real one sends beside its messages.
struct Delivery {
  protocol::TaskKey key;
  algorithms::Subtotal sums;
};
using Said = std::variant<protocol::FromWorker, Delivery>;

struct ModelWorker {
  // Orders are only queued.
  void Take(const protocol::ToWorker& message);
  // Fails the test if an input is not here. A reduce is given the sums of all ranks.
  void Execute(const protocol::Order& order, const algorithms::Subtotal& reduced = {});
  // How often each task is in its part of the sums.
  std::vector<std::uint64_t> TakeCounts(const protocol::Operation& reduce);

  protocol::Hello hello;
  std::deque<protocol::ToWorker> inbox;
  std::deque<Said> outbox;
  bool is_cut_off = false;  // All that is sent either way is lost.
  std::optional<protocol::Dismiss> dismissal;

  Epoch epoch{};
  Rank rank{};
  std::vector<protocol::Order> tasks;
  std::deque<protocol::Order> transfers;
  std::set<DataId> held;
  std::map<DataId, std::vector<std::uint32_t>> computed;  // Since the last reduce.
  std::map<DataId, algorithms::Subtotal> subtotals;
  std::map<DataId, std::uint64_t> stretches;
};

}  // namespace edgewise::test
