// Raw rows as the stream of an upload, for clients that leave a graph's rules to the coordinator.
#pragma once

#include "common/columns.h"
#include "edgewise/client.h"
#include "edgewise/v1/edgewise.pb.h"
#include "graph/assembler.h"
#include "protocol/stream.h"

namespace edgewise::protocol {

v1::PickColumnsResponse PickColumnsOf(const v1::PickColumnsRequest& table);

// Reads the stream after its header. Refuses a bad row by its number.
graph::AssembledGraph ReadRows(const v1::RowsHeader& header,
                               const Source<v1::UploadRowsRequest>& source);

// The same in parts.

void WritePart(const std::string& upload, std::uint32_t number, const Columns& rows,
               const Sink<v1::UploadPartRequest>& sink);
// Reads the stream after its header. Refuses one that is not whole.
void ReadPart(const v1::PartHeader& header, const Source<v1::UploadPartRequest>& source,
              const std::function<void(const Columns&)>& take);

v1::RowsHeader HeaderOf(const JoinOptions& rules, const UploadOptions& options);
JoinOptions RulesOf(const v1::RowsHeader& header);

}  // namespace edgewise::protocol
