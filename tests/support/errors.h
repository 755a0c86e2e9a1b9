// Expecting an Error.
#pragma once

#include <gtest/gtest.h>

#include <string_view>

#include "edgewise/error.h"

namespace edgewise::test {

// EXPECT_TRUE(FailsWith(code, "part of the message", [&] { ... }))
testing::AssertionResult FailsWith(ErrorCode code, std::string_view text, const auto& action) {
  try {
    action();
  } catch (const Error& error) {
    if (error.code() == code &&
        std::string_view(error.what()).find(text) != std::string_view::npos) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure()
           << "code " << static_cast<int>(error.code()) << ": " << error.what();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

testing::AssertionResult Rejects(std::string_view text, const auto& action) {
  return FailsWith(ErrorCode::kInvalidArgument, text, action);
}

}  // namespace edgewise::test
