// Which workers may join, and what they are called.
#pragma once

#include <functional>
#include <string>

#include "protocol/messages.h"

namespace edgewise::coordinator {

using NameIsTaken = std::function<bool(const std::string&)>;

// HOST-DEVICE-N, with the lowest free N from the one that the worker asks for.
std::string FreeName(const protocol::Hello& hello, const NameIsTaken& is_taken);

// Throws unless the worker can join. `other` is any that has, or null.
void CheckWelcome(const protocol::Hello& hello, const std::string& version,
                  const protocol::Hello* other, const NameIsTaken& is_taken);

bool RanksBefore(const protocol::Hello& a, const protocol::Hello& b);

}  // namespace edgewise::coordinator
