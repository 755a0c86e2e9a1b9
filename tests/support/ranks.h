// Partitioned algorithms, with threads as ranks. Values are row by row.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "algorithms/partitioned/round_loop.h"

namespace edgewise::test {

using RankBody = std::function<std::vector<double>(algorithms::RoundLoop&, const graph::EdgeList&)>;

// Calls `body` on each of `ranks` threads with its loop and partition, and joins what they return.
std::vector<double> OnRanks(std::uint32_t ranks, const graph::EdgeList& graph,
                            const RankBody& body);

algorithms::ProgramInput InputFor(const graph::EdgeList& graph,
                                  const algorithms::Settings& settings);

std::vector<double> ValuesOnRanks(std::uint32_t ranks, const std::string& algorithm,
                                  const graph::EdgeList& graph,
                                  const algorithms::ProgramInput& input);

// One after each round but the last. Also returns the values that the rounds then come to.
std::vector<double> SaveEachRound(std::uint32_t ranks, const std::string& algorithm,
                                  const graph::EdgeList& graph,
                                  const algorithms::ProgramInput& input,
                                  std::vector<algorithms::Snapshot>& snapshots);

// Asserts that 2, 3 and 7 ranks come to these very values.
void CheckOnAnyRanks(const std::string& algorithm, const graph::EdgeList& graph,
                     const algorithms::Settings& settings, const std::vector<double>& alone);

// Asserts that some snapshots of three ranks lead to the same bits on these others, and save work.
// Counts those snapshots.
void CheckResuming(const std::string& algorithm, const graph::EdgeList& graph,
                   const algorithms::Settings& settings, std::uint32_t others,
                   std::size_t& resumed);

}  // namespace edgewise::test
