// What the two ways to a table of betweenness would cost, from the graph as the exact run reduces
// it and from a few draws.
#pragma once

#include <stop_token>

#include "algorithms/algorithm.h"
#include "algorithms/estimates/pair_search.h"

namespace edgewise::algorithms::estimates {

struct Costs {
  Ticks exact = 0;  // Rather too low than too high.
  Ticks draw = 0;   // Infinite if drawing is out of the question.
};

// Of a stage of draws, beside those: its sums are reduced, sent and weighed.
Ticks CostOfAStage(const EdgeList& graph, RowKind rows);

// From the sizes alone.
bool IsWorthASurvey(const EdgeList& graph, RowKind rows);

Costs Survey(const EdgeList& graph, RowKind rows, const Settings& settings,
             const std::stop_token& stop);

}  // namespace edgewise::algorithms::estimates
