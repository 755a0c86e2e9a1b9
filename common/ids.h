// Distinct types for the numbers that name things, so that one cannot stand in for another.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <type_traits>

namespace edgewise::inline common {

// These two index arrays, and so are plain.
using VertexId = std::uint32_t;
using EdgeId = std::uint32_t;

enum class Rank : std::uint32_t {};      // A worker's place in a communicator, for one epoch.
enum class Epoch : std::uint64_t {};     // Counts the changes of a cluster's members.
enum class WorkerId : std::uint64_t {};  // One connection of one worker.
enum class GraphId : std::uint64_t {};   // One upload; a name can pass to another.
enum class JobId : std::uint64_t {};
enum class TaskId : std::uint32_t {};  // Within its job.
enum class DataId : std::uint64_t {};  // Something that workers hold.

template <typename Id>
  requires std::is_enum_v<Id>
constexpr std::underlying_type_t<Id> Raw(Id id) {
  return static_cast<std::underlying_type_t<Id>>(id);
}

template <typename Id>
constexpr Id Next(Id id) {
  return Id{Raw(id) + 1};
}

// As users and logs see it.
inline std::string ToString(JobId id) { return fmt::format("{:012x}", Raw(id)); }

}  // namespace edgewise::inline common
