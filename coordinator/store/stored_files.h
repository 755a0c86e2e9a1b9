// Graphs, checkpoints and results as files of records.
#pragma once

#include <filesystem>
#include <vector>

#include "coordinator/steps/stages.h"

namespace edgewise::coordinator {

// The records are the messages of an upload.
void WriteGraphFile(const std::filesystem::path& path, const graph::LabeledGraph& graph);
graph::LabeledGraph ReadGraphFile(const std::filesystem::path& path);

void WriteLineageFile(const std::filesystem::path& path, const Lineage& lineage);
Lineage ReadLineageFile(const std::filesystem::path& path);

// Reading refuses one that was made under another plan.
void WriteCheckpointFile(const std::filesystem::path& path, const BoundStep& step,
                         const StepCourse& course);
StepCourse ReadCheckpointFile(const std::filesystem::path& path, const BoundStep& step);

void WriteTablesFile(const std::filesystem::path& path, const Tables& tables);
Tables ReadTablesFile(const std::filesystem::path& path);

// A result of format 1.
std::vector<double> ReadDoublesFile(const std::filesystem::path& path);

}  // namespace edgewise::coordinator
