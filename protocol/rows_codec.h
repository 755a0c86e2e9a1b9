// Raw rows as the stream of an upload, for clients that leave a graph's rules to the coordinator.
#pragma once

#include "edgewise/v1/edgewise.pb.h"
#include "graph/assembler.h"
#include "protocol/stream.h"

namespace edgewise::protocol {

v1::PickColumnsResponse PickColumnsOf(const v1::PickColumnsRequest& table);

// Refuses a stream that does not start with a header.
v1::RowsHeader ReadRowsHeader(const Source<v1::UploadRowsRequest>& source);

// Reads the rest of the stream. Refuses a bad row by its number.
graph::AssembledGraph ReadRows(const v1::RowsHeader& header,
                               const Source<v1::UploadRowsRequest>& source);

}  // namespace edgewise::protocol
