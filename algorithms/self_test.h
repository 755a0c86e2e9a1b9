// How a device proves itself, on small graphs. A GPU must pass before its worker joins.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "algorithms/algorithm.h"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms {

// Runs every algorithm's own self-test. One that has none must agree with the CPU, with weights
// and without.
void SelfTest(Device& device);

// That test, with these settings and a source if it takes one.
void CompareWithCpu(std::string_view name, Settings settings, Device& device);

struct TestGraph {
  std::string_view name;
  EdgeList graph;
};

// Of 14 vertices with a hub and many ties: without weights, then with each kind.
std::vector<TestGraph> TestGraphs();

void CompareWithCpu(std::string_view name, const TestGraph& test, const Settings& settings,
                    Device& device);

// Throws unless they agree. `what` is for the message.
void ExpectValues(std::string_view what, const Tables& found, const Tables& right);

}  // namespace edgewise::algorithms
