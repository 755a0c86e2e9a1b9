// What a coordinator keeps beyond its own life.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "coordinator/graph_store.h"
#include "coordinator/job_store.h"

namespace edgewise::coordinator {

// This one keeps nothing, and store/state_folder.h has the one that does. Any thread may call. What
// a call has stored is safe when it returns, and one that throws has changed nothing.
class Archive {
 public:
  struct Contents {
    Epoch last_epoch{};
    GraphId last_graph{};
    JobId last_job{};
    std::vector<std::shared_ptr<const GraphRecord>> graphs;  // Those that were not dropped.
    std::vector<JobRecord> jobs;
    std::vector<std::string> faults;  // What could not be read, and what follows from that.
  };

  virtual ~Archive() = default;

  virtual bool is_durable() const { return false; }
  virtual Contents Read() { return {}; }

  // These three take time in the size of a graph. A graph counts only once it is added.
  virtual void WriteGraph(const GraphRecord& /*graph*/) {}
  virtual void WriteCheckpoint(JobId, std::uint32_t /*step*/, const BoundStep&, const StepCourse&) {
  }
  virtual void WriteResult(JobId, std::uint32_t /*step*/, const Tables&) {}

  // In place of any with its name.
  virtual void AddGraph(const GraphRecord& /*graph*/) {}
  // Also for one that was written but not added. It stays for as long as a job needs it.
  virtual void DropGraph(GraphId) {}
  virtual void AddJob(const JobRecord& /*job*/) {}
  virtual void EndJob(const JobRecord& /*job*/) {}
  virtual void RemoveJob(JobId) {}
  virtual void NoteEpoch(Epoch) {}
};

}  // namespace edgewise::coordinator
