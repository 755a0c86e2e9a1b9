// Reading and writing graphs in memory, for the fuzzers and for the tests.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "graph/io/format.h"
#include "graph/labeled_graph.h"

namespace edgewise::test {

struct NamedBytes {
  std::string name;
  std::string_view bytes;
};

// Few vertices may be declared by a count alone, so that no input takes long.
ReadResult ReadBytes(const std::vector<NamedBytes>& files, const ReadOptions& options);

std::string Written(const graph::Format& format, const Graph& graph);

// The same for graphs that differ only in the order of their edges, and in vertices without any.
std::vector<std::string> SortedEdges(const Graph& graph);

// What the fuzzers run. `format` is a name, or "any" to have it detected. The last byte picks the
// options, and a line feed there the usual ones. Form feeds divide Graphalytics' three files.
//
// Returns the promise that the reader broke on these bytes, or nothing: an error is printable and
// blames the input or a flag, and a graph is valid and survives being written and read again.
std::string FindBrokenPromise(std::string_view format, std::string_view bytes);

}  // namespace edgewise::test
