#include "graph/io/columnar/arrow_library.h"

#include <dlfcn.h>

#include "common/errors.h"

namespace edgewise::graph {

// The program's run path leads to it. It is never unloaded, so a second call only finds it.
const ArrowLibrary& LoadArrow() {
  void* const module = dlopen("libedgewise_arrow.so", RTLD_LAZY | RTLD_LOCAL);
  void* const entry = module != nullptr ? dlsym(module, "EdgewiseArrow") : nullptr;
  if (entry == nullptr) {
    Reject(
        "Parquet and Arrow files need Arrow's library, which cannot be loaded ({}).\n  From "
        "Python, "
        "name the file itself, not an archive or a pipe. Else run scripts/setup, and build again.",
        dlerror());  // NOLINT(concurrency-mt-unsafe): the C library keeps one for each thread
  }
  return *reinterpret_cast<const ArrowLibrary* (*)()>(entry)();
}

std::string FittingType(std::span<const std::string> types, const FrozenStrings& texts) {
  for (const std::string& type : types) {
    if (!type.empty() && LoadArrow().Restores(type, texts.offsets, texts.bytes)) return type;
  }
  return "";
}

}  // namespace edgewise::graph
