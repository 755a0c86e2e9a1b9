#include "graph/id_table.h"

#include "common/errors.h"
#include "common/text.h"

namespace edgewise::graph {

void CheckId(std::string_view id) {
  if (id.empty()) Reject("a vertex id is empty");
  if (id.size() > kMaxIdBytes) {
    Reject("the id {} is longer than {}", Quoted(id), Counted(kMaxIdBytes, "byte"));
  }
  if (!IsUtf8(id)) Reject("the id {} is not UTF-8; save the text as UTF-8", Quoted(id));
}

VertexId IdTable::Append(std::string_view id) {
  CheckId(id);
  if (size() == kMaxVertices) {
    Reject("a graph can have at most {}", Counted(kMaxVertices, "vertex", "vertices"));
  }
  text_ += id;
  starts_.push_back(std::ssize(text_));
  return size() - 1;
}

IdIndex::IdIndex(const IdTable& table)
    : table_(&table), vertices_(table.size(), ByText{&table}, ByText{&table}) {
  for (VertexId v = 0; v < table.size(); ++v) Add(v);
}

std::optional<VertexId> IdIndex::Find(std::string_view id) const {
  const auto found = vertices_.find(id);
  return found == vertices_.end() ? std::nullopt : std::optional(*found);
}

void IdIndex::Add(VertexId v) {
  if (!vertices_.insert(v).second) Reject("two vertices have the id {}", Quoted((*table_)[v]));
}

}  // namespace edgewise::graph
