// Between the public C++ types and the messages of the public API, for all that fits in one
// message.
#pragma once

#include "edgewise/algorithm.h"
#include "edgewise/client.h"
#include "edgewise/cluster.h"
#include "edgewise/graph.h"
#include "edgewise/job.h"
#include "edgewise/v1/edgewise.pb.h"

namespace edgewise::protocol {

v1::JobError Encode(const Error& error);
v1::GraphInfo Encode(const GraphInfo& info);
v1::JobStatus Encode(const JobStatus& status);
v1::ClusterStatus Encode(const ClusterStatus& status);
v1::ReadResultRequest Encode(const ResultOptions& options);
ResultOptions Decode(const v1::ReadResultRequest& request);
v1::TimeTransferRequest Encode(const TransferSpec& transfer);
v1::AlgorithmInfo Encode(const AlgorithmInfo& info);

Error Decode(const v1::JobError& error);
GraphInfo Decode(const v1::GraphInfo& info);
JobStatus Decode(const v1::JobStatus& status);
ClusterStatus Decode(const v1::ClusterStatus& status);
TransferSpec Decode(const v1::TimeTransferRequest& request);
AlgorithmInfo Decode(const v1::AlgorithmInfo& info);
OptionInfo Decode(const v1::OptionInfo& option);

}  // namespace edgewise::protocol
