// The files of web/, which the build puts into the program.
#pragma once

#include <optional>
#include <string_view>

namespace edgewise::coordinator {

std::optional<std::string_view> FindAsset(std::string_view name);

}  // namespace edgewise::coordinator
