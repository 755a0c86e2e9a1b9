// Reads XML as a stream of tags, with Expat. It opens no other file, and expands no entity that a
// document declares.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "graph/io/line_reader.h"

namespace edgewise::graph {

struct XmlTag {
  std::string_view name;  // Without its prefix.
  std::uint64_t line = 0;
  const char* const* attributes = nullptr;  // Names and values in turn, and then null.

  std::optional<std::string_view> Find(std::string_view attribute) const;
  // Refuses a tag that lacks it.
  std::string_view Get(std::string_view attribute) const;
};

// An Error that one of these throws gets the line in front.
struct XmlHandlers {
  std::function<void(const XmlTag&)> open;
  std::function<void(std::string_view)> text;  // It may come in pieces.
  std::function<void()> close;
};

void ParseXml(LineReader& file, const XmlHandlers& handlers);

}  // namespace edgewise::graph
