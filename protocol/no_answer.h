// The failure to reach a coordinator, as against an error that it has sent.
#pragma once

#include <string>

#include "edgewise/error.h"

namespace edgewise::protocol {

class NoAnswer : public Error {
 public:
  explicit NoAnswer(const std::string& message) : Error(ErrorCode::kUnavailable, message) {}
};

}  // namespace edgewise::protocol
