// One transport over several, each of which carries an equal part of every message.
#pragma once

#include <memory>
#include <vector>

#include "comms/peer_communicator.h"

namespace edgewise::comms {

// Rail i of one member talks to rail i of another. One that is null is down, and two members use
// those that both have. A rail must take an empty address for a member that it will not talk to.
std::unique_ptr<Transport> Stripe(std::vector<std::unique_ptr<Transport>> rails);

}  // namespace edgewise::comms
