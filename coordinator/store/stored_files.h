// Checkpoints and results as files of records.
#pragma once

#include <filesystem>
#include <vector>

#include "coordinator/job_work.h"

namespace edgewise::coordinator {

// Reading refuses one that was made under another plan.
void WriteCheckpointFile(const std::filesystem::path& path, const BoundStep& step,
                         const StepCourse& course);
StepCourse ReadCheckpointFile(const std::filesystem::path& path, const BoundStep& step);

void WriteTablesFile(const std::filesystem::path& path, const FrozenTables& tables);
FrozenTables ReadTablesFile(const std::filesystem::path& path);

// The files of one job: PREFIX-STEP.tables once a step has finished, and else
// PREFIX-STEP.checkpoint.
struct JobFiles {
  std::filesystem::path Checkpoint(std::size_t step) const;
  std::filesystem::path Tables(std::size_t step) const;

  // Returns the file.
  std::filesystem::path Write(const JobWork& work, std::uint32_t step) const;
  // Whatever is damaged, or is missing from a job that is done, can be computed again to the same
  // bytes. So that is only noted as the work's loss.
  void ReadInto(JobWork& work, bool is_done) const;

  std::filesystem::path prefix;
};

}  // namespace edgewise::coordinator
