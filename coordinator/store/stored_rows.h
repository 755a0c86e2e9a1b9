// Graphs and jobs as the blobs in the rows of the catalogue.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "coordinator/job_store.h"
#include "edgewise/internal/stored.pb.h"

namespace edgewise::coordinator {

// Each blob is a message and its CRC-32. Reading a damaged one is an error with the code kDataLoss.

std::string BlobOf(const google::protobuf::Message& message);
void ReadBlob(const std::string& blob, google::protobuf::Message& message);

using StoredSettings = google::protobuf::RepeatedPtrField<stored::Setting>;
StoredSettings EncodeSettings(const algorithms::Settings& settings);
algorithms::Settings DecodeSettings(const StoredSettings& settings);

std::string BlobOf(const GraphInfo& info);
GraphInfo ReadGraphInfo(const std::string& blob);

// What was asked for.
std::string RequestBlobOf(const JobRecord& job);
// Sets the job's description and outputs.
void ReadSummary(const std::string& blob, JobStatus& status);
BoundJob ReadRequest(const std::string& blob,
                     const std::function<std::shared_ptr<const GraphRecord>(GraphId)>& find_graph);

std::string EndBlobOf(const JobRecord& job);
void ReadEnd(const std::string& blob, JobRecord& job);

}  // namespace edgewise::coordinator
