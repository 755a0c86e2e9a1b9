#include "comms/groups.h"

#include <utility>

#include "common/errors.h"

namespace edgewise::comms {

Groups::Groups(std::unique_ptr<Communicator> host, const NewCommunicator& new_communicator)
    : host_(std::move(host)) {
  if (!new_communicator) return;
  for (const Group group : kGroups) own_.push_back(new_communicator(group, *host_));
}

Communicator& Groups::operator[](Group group) const {
  return own_.empty() ? *host_ : *own_[Raw(group)];
}

std::vector<Communicator*> Groups::All() const {
  std::vector<Communicator*> all = {host_.get()};
  for (const auto& communicator : own_) all.push_back(communicator.get());
  return all;
}

Bytes Groups::address() const {
  std::vector<Bytes> addresses;
  for (const Communicator* communicator : All()) addresses.push_back(communicator->address());
  return Pack(addresses);
}

void Groups::Connect(std::span<const Bytes> addresses, Instant deadline) const {
  for (std::size_t i = 0; Communicator* const communicator : All()) {
    std::vector<Bytes> own_addresses;
    for (const Bytes& packed : addresses)
      own_addresses.push_back(Unpack<std::vector<Bytes>>(packed).at(i));
    ++i;
    communicator->Connect(own_addresses, deadline);
    if (communicator->rank() != rank() || communicator->size() != size()) {
      Fail(ErrorCode::kInternal, "one communicator says rank {} of {}, and another rank {} of {}",
           Raw(rank()), size(), Raw(communicator->rank()), communicator->size());
    }
  }
}

void Groups::Abort() const {
  for (Communicator* const communicator : All()) communicator->Abort();
}

}  // namespace edgewise::comms
