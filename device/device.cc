#include "device/device.h"

#include <algorithm>

#include "common/errors.h"
#include "common/text.h"

namespace edgewise {
namespace {

bool NamesCuda(std::string_view request) {
  constexpr std::string_view kPrefix = "cuda:";
  return request == "cuda" || (request.starts_with(kPrefix) && request != kPrefix &&
                               std::ranges::all_of(request.substr(kPrefix.size()), IsDigit));
}

}  // namespace

Device ChooseDevice(std::string_view request) {
  if (request == "cpu") return {"cpu", "as asked"};
  if (request == "auto") return {"cpu", "this is a build without CUDA"};
  if (NamesCuda(request)) {
    Reject("--device {} cannot be had: this is a build without CUDA; use --device cpu", request);
  }
  Reject("--device must be auto, cpu, cuda or cuda:N, not {}", Quoted(request));
}

}  // namespace edgewise
