// A graph as the stream of an upload.
#pragma once

#include <filesystem>

#include "edgewise/client.h"
#include "edgewise/v1/edgewise.pb.h"
#include "graph/frozen_graph.h"
#include "graph/labeled_graph.h"
#include "protocol/stream.h"

namespace edgewise::protocol {

void WriteGraph(const graph::LabeledGraph& graph, const UploadOptions& options,
                const Sink<v1::UploadGraphRequest>& sink);

// Reads the stream after its header, into scratch files in the folder if there is one. Refuses a
// graph that is not valid, or not as its header says.
graph::FrozenGraph ReadGraphBody(const v1::GraphHeader& header,
                                 const Source<v1::UploadGraphRequest>& source,
                                 const std::filesystem::path& folder = {});

}  // namespace edgewise::protocol
