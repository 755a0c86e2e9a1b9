// A job as the stream of a submission.
#pragma once

#include "edgewise/job.h"
#include "edgewise/v1/edgewise.pb.h"
#include "protocol/stream.h"

namespace edgewise::protocol {

struct JobRequest {
  Job job;
  ExplainFormat format = ExplainFormat::kText;
};

// In one message, however large.
v1::SideTable Encode(const SideTable& table);

v1::TopRows Encode(const TopRows& top);
TopRows Decode(const v1::TopRows& top);
v1::Choice Encode(const Choice& choice);
Choice Decode(const v1::Choice& choice);

void WriteJob(const Job& job, ExplainFormat format, const Sink<v1::JobRequest>& sink);

// Refuses a stream that is malformed. Whether the job makes sense is for the coordinator to say.
JobRequest ReadJob(const Source<v1::JobRequest>& source);

}  // namespace edgewise::protocol
