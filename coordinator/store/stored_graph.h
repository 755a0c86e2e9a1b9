// A graph as files of records, which are mapped and never read into memory.
#pragma once

#include <filesystem>

#include "coordinator/graph_store.h"

namespace edgewise::coordinator {

// Without its lineage. It must have its digest.
void WriteGraphFile(const std::filesystem::path& path, const GraphContent& content);

// A file of a format before 3 holds the messages of an upload. It is unpacked into scratch files
// beside it, and gives no digest.
GraphContent ReadGraphFile(const std::filesystem::path& path, bool checks_sums = true);

void WriteLineageFile(const std::filesystem::path& path, const Lineage& lineage);
Lineage ReadLineageFile(const std::filesystem::path& path, bool checks_sums = true);

}  // namespace edgewise::coordinator
