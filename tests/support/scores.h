// Computing and comparing scores.
#pragma once

#include <gtest/gtest.h>

#include <span>
#include <string>
#include <vector>

#include "algorithms/algorithm.h"

namespace edgewise::test {

// Runs the algorithm's whole plan on this thread.
Tables TablesOf(const std::string& algorithm, const graph::EdgeList& graph,
                const algorithms::Settings& settings = {},
                device::Device& device = *device::OpenCpu());

// The first column of that.
std::vector<double> Scores(const std::string& algorithm, const graph::EdgeList& graph,
                           const algorithms::Settings& settings = {},
                           device::Device& device = *device::OpenCpu());

// Of the first column, with NaN for none.
std::vector<double> NumbersOf(const Columns& columns);

// Of all columns, row by row.
std::vector<double> CellsOf(const Columns& columns);
std::vector<double> Cells(const std::string& algorithm, const graph::EdgeList& graph,
                          const algorithms::Settings& settings = {},
                          device::Device& device = *device::OpenCpu());

// On the CPU.
std::unique_ptr<algorithms::Query> QueryOf(const std::string& algorithm,
                                           const graph::EdgeList& graph,
                                           const algorithms::Settings& settings = {});

std::uint32_t TaskCountOf(const std::string& algorithm, const graph::EdgeList& graph,
                          const algorithms::Settings& settings = {});

// Exact edge betweenness, by the reference.
std::vector<double> ReferenceEdgeScores(const graph::EdgeList& graph);

// Each within `tolerance` of max(`floor`, the expected value), or the same infinity or NaN.
testing::AssertionResult AreNear(std::span<const double> actual, std::span<const double> expected,
                                 double tolerance = 1e-11, double floor = 1);

// However small they are.
inline testing::AssertionResult AreRelativelyNear(std::span<const double> actual,
                                                  std::span<const double> expected,
                                                  double tolerance = 1e-11) {
  return AreNear(actual, expected, tolerance, 0);
}

}  // namespace edgewise::test
