// Preloaded into a process, this raises a signal in it once it has logged some text often enough.
#include <dlfcn.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <string>
#include <string_view>

#include "common/machine.h"

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's are reserved
extern "C" std::size_t fwrite(const void* data, std::size_t size, std::size_t count, FILE* file) {
  using edgewise::Environment;
  static const auto write = reinterpret_cast<decltype(&fwrite)>(dlsym(RTLD_NEXT, "fwrite"));
  static std::atomic<int> left = std::stoi(*Environment("TRIPWIRE_NTH"));
  const std::size_t written = write(data, size, count, file);
  const std::string_view text(static_cast<const char*>(data), size * count);
  if (text.find(*Environment("TRIPWIRE")) != std::string_view::npos && --left == 0)
    raise(std::stoi(*Environment("TRIPWIRE_SIGNAL")));
  return written;
}
