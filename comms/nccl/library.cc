#include "comms/nccl/library.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "common/machine.h"
#include "comms/nccl/api.h"

namespace edgewise::comms {
namespace {

// The first with the options of groups.
constexpr int kOldestVersion = NCCL_VERSION(2, 17, 0);

NcclLibrary Lacking(const std::string& what) {
  return {.lack = MissingDependency{
              what,
              "install NCCL 2.17 or later, as the wheel's extra `cuda` does, or set "
              "EDGEWISE_NCCL_LIBRARY to its libnccl.so.2"}};
}

// Returns the name of a function that is missing, or null.
const char* Resolve(void* library, NcclApi& api) {
  const char* missing = nullptr;
  const auto find = [&]<typename Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(library, name));
    if (function == nullptr && missing == nullptr) missing = name;
  };
  find(api.get_version, "ncclGetVersion");
  find(api.get_error_string, "ncclGetErrorString");
  find(api.get_last_error, "ncclGetLastError");
  find(api.get_unique_id, "ncclGetUniqueId");
  find(api.init_rank, "ncclCommInitRankConfig");
  find(api.get_async_error, "ncclCommGetAsyncError");
  find(api.user_rank, "ncclCommUserRank");
  find(api.count, "ncclCommCount");
  find(api.abort, "ncclCommAbort");
  find(api.group_start, "ncclGroupStart");
  find(api.group_end, "ncclGroupEnd");
  find(api.send, "ncclSend");
  find(api.receive, "ncclRecv");
  find(api.broadcast, "ncclBroadcast");
  find(api.reduce, "ncclReduce");
  find(api.all_reduce, "ncclAllReduce");
  return missing;
}

}  // namespace

NcclLibrary LoadNccl() {
  std::string name = Environment("EDGEWISE_NCCL_LIBRARY").value_or("");
  if (name.empty()) name = "libnccl.so.2";
  void* const library = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): the C library keeps one for each thread
  if (library == nullptr) return Lacking(fmt::format("NCCL cannot be loaded ({})", dlerror()));

  const auto api = std::make_shared<NcclApi>();
  if (const char* const missing = Resolve(library, *api))
    return Lacking(fmt::format("{} is too old, or is not NCCL: it has no {}", name, missing));
  int number = 0;
  api->get_version(&number);
  const std::string version =
      fmt::format("{}.{}.{}", number / 10000, number / 100 % 100, number % 100);
  if (number < kOldestVersion) return Lacking(fmt::format("NCCL {} is too old", version));

  Dl_info where{};
  dladdr(reinterpret_cast<const void*>(api->get_version), &where);
  return {api, version, where.dli_fname};
}

}  // namespace edgewise::comms
