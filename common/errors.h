// Making an Error, turning any other exception into one, and ending a loop with one when stopped.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <ranges>
#include <stop_token>
#include <string>
#include <utility>

#include "edgewise/error.h"

namespace edgewise::inline common {

template <typename... Args>
[[noreturn]] void Fail(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(code, fmt::format(format, std::forward<Args>(args)...));
}

// Refuses bad input or options.
template <typename... Args>
[[noreturn]] void Reject(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(ErrorCode::kInvalidArgument, fmt::format(format, std::forward<Args>(args)...));
}

inline void CheckNotStopped(const std::stop_token& stop) {
  if (stop.stop_requested()) Fail(ErrorCode::kCancelled, "the task was stopped");
}

// Throws "`context`: <what the system says of error_number>", with the code that fits it.
[[noreturn]] void FailWithErrno(int error_number, const std::string& context);

// The exception that is being handled. Call it in a catch block only.
Error CurrentError();

// Calls `action` with one stretch of the items after another, and throws between two if stopped.
template <typename Items, typename Action>
void InStretches(Items items, const std::stop_token& stop, const Action& action) {
  constexpr std::ptrdiff_t kLength = 1 << 16;
  for (auto first = items.begin(); first != items.end();) {
    CheckNotStopped(stop);
    const std::ptrdiff_t length = std::min(kLength, items.end() - first);
    action(std::views::counted(first, length));
    first += length;
  }
}

}  // namespace edgewise::inline common
