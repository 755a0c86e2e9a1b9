// Running an algorithm without a cluster.
#pragma once

#include <memory>
#include <string_view>

#include "algorithms/algorithm.h"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms {

// Prepares the graph for a batched algorithm, and asks the question.
std::unique_ptr<Query> AskAlone(const Algorithm& algorithm, const EdgeList& graph,
                                const Settings& settings, Device& device);

// The settings as a job would hand them to the algorithm.
Settings Fitted(std::string_view algorithm, const EdgeList& graph, Settings settings,
                std::optional<std::uint64_t> top = {});

// All its stages, on this thread. Ids are taken to be in the order of their vertices.
Tables RunAlone(std::string_view algorithm, const EdgeList& graph, const Settings& settings,
                Device& device);

}  // namespace edgewise::algorithms
