// Choosing the network interfaces that UCX may use. Left alone, it would listen on all of them.
#pragma once

#include <string>

namespace edgewise {

// The interface through which this machine reaches `host`, a name or an address. Sends nothing.
std::string InterfaceToward(const std::string& host);

// Refuses a name that is neither an interface with an address nor an RDMA port such as "mlx5_0:1".
void CheckInterface(const std::string& name);

}  // namespace edgewise
