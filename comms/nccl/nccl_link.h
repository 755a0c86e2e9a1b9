// Owns a non-blocking NCCL communicator and its stream, and does all the waiting for them.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "common/clock.h"
#include "common/ids.h"
#include "comms/group_options.h"
#include "comms/nccl/api.h"
#include "comms/nccl/nccl_family.h"
#include "device/cuda/gpu.h"

namespace edgewise::comms {

// One thread calls a family at a time, but any may call Abort. After one call has thrown, all do.
class NcclLink {
 public:
  using Call = std::function<ncclResult_t(ncclComm_t, cudaStream_t)>;

  NcclLink(std::shared_ptr<const NcclApi> api, device::Gpu& gpu,
           std::shared_ptr<NcclFamily> family = std::make_shared<NcclFamily>());
  NcclLink(const NcclLink&) = delete;
  NcclLink& operator=(const NcclLink&) = delete;
  ~NcclLink();

  // Starts a listener, which the ranks find each other through. So only one of them asks.
  ncclUniqueId NewId();

  void Init(const ncclUniqueId& id, Rank rank, std::uint32_t size, Group group,
            const std::optional<GroupOptions>& options, Instant deadline);

  // Returns when what `call` has started is done.
  void Run(const Call& call, Instant deadline);

  // Only takes note. NCCL allows no other call during its abort, so the calling thread does that.
  void Abort() { aborted_ = true; }

  // Aborts the whole family, and throws the first reason that there was.
  [[noreturn]] void Break(const std::string& reason);

 private:
  void Check(ncclResult_t result);
  void Check(cudaError_t status);
  void ThrowIfBroken();
  ncclResult_t State();
  void Await(const std::function<bool()>& is_done, Instant deadline);
  void CloseFamily();
  void Close();

  const std::shared_ptr<const NcclApi> api_;
  device::Gpu& gpu_;
  const std::shared_ptr<NcclFamily> family_;
  ncclComm_t comm_ = nullptr;
  cudaStream_t stream_ = nullptr;
  std::atomic<bool> aborted_ = false;
  std::optional<std::string> failure_;
};

}  // namespace edgewise::comms
