#include "graph/io/findings.h"

#include <fmt/format.h>

#include "common/text.h"

namespace edgewise::graph {

void Remarks::Add(const std::string& file, const std::string& text) {
  const auto [known, is_new] = index_of_.try_emplace(text, remarks_.size());
  if (is_new) return Add(fmt::format("{}: {}", file, text));
  ++remarks_[known->second].more_files;
}

std::vector<std::string> Remarks::List() const {
  std::vector<std::string> list;
  list.reserve(remarks_.size());
  for (const auto& [text, more] : remarks_) {
    list.push_back(more == 0 ? text
                             : fmt::format("{}; likewise in {}", text, Counted(more, "more file")));
  }
  return list;
}

}  // namespace edgewise::graph
