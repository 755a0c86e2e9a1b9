// The archive of `edgewise coordinator`. docs/state.md has its format.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

#include "coordinator/archive.h"

namespace edgewise::coordinator {

// By default, half of the room that the folder has when it is opened, its own files included.
using DiskLimit = std::optional<std::uint64_t>;

// Refuses a folder that is in use, of a later format, or whose catalogue is damaged.
std::shared_ptr<Archive> OpenStateFolder(const std::filesystem::path& path, DiskLimit limit);

// Of the folders `path`, `path`.2 and so on, the first that is not in use.
std::shared_ptr<Archive> OpenFreeStateFolder(const std::filesystem::path& path, DiskLimit limit);

// One that goes with its coordinator. Those that killed ones have left are removed first.
std::shared_ptr<Archive> OpenTemporaryStateFolder(DiskLimit limit);

}  // namespace edgewise::coordinator
