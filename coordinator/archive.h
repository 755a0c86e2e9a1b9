// Where a coordinator's graphs and results lie, and what it keeps beyond its own life.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "common/errors.h"
#include "coordinator/graph_store.h"
#include "coordinator/job_store.h"

namespace edgewise::coordinator {

// This one leaves all in memory. store/ has one that leaves nothing there, and one that keeps only
// the checkpoints of a local cluster.
//
// Any thread may call. What a call has stored is safe when it returns, and one that throws has
// changed nothing.
class Archive {
 public:
  struct Contents {
    Epoch last_epoch{};
    GraphId last_graph{};
    JobId last_job{};
    std::vector<std::shared_ptr<const GraphRecord>> graphs;  // Those that were not dropped.
    std::vector<JobRecord> jobs;      // Only those that have not ended have their work.
    std::vector<std::string> faults;  // What could not be read, and what follows from that.
  };

  virtual ~Archive() = default;

  // Whether a later coordinator goes on with its jobs.
  virtual bool is_durable() const { return false; }
  // Whether it takes each result at once, and has ReadJob.
  virtual bool holds_jobs() const { return false; }
  // For large data on its way. Empty to use memory.
  virtual std::filesystem::path scratch_folder() const { return {}; }
  virtual bool IsOverItsLimit() { return false; }
  // Refuses a graph of this size, if there is no room even without the jobs that have ended.
  virtual void CheckRoomFor(std::uint64_t /*bytes*/) {}

  virtual Contents Read() { return {}; }

  // These four take time in the size of a graph.

  // It counts only once it is added.
  virtual GraphRecord::Opener WriteGraph(GraphId, const std::string& /*name*/,
                                         GraphContent content) {
    return [own = std::make_shared<const GraphContent>(std::move(content))] { return own; };
  }
  // Its result, or else its checkpoint.
  virtual void WriteStep(JobId, const JobWork&, std::uint32_t /*step*/) {}
  virtual JobWork ReadJob(JobId) { Fail(ErrorCode::kInternal, "this archive holds no jobs"); }
  // Fills in what an earlier job with the same WorkKey has left unfinished.
  virtual void Inherit(JobWork& /*fresh*/) {}

  // In place of any with its name.
  virtual void AddGraph(const std::shared_ptr<const GraphRecord>& /*graph*/) {}
  // Also for one that was written but not added. It stays for as long as a job needs it.
  virtual void DropGraph(GraphId) {}

  virtual void AddJob(const JobRecord& /*job*/) {}
  virtual void EndJob(const JobRecord& /*job*/) {}
  // It has not ended after all.
  virtual void ReviveJob(JobId) {}
  virtual void RemoveJobs(std::span<const JobId> /*jobs*/) {}

  virtual void NoteEpoch(Epoch) {}
};

}  // namespace edgewise::coordinator
