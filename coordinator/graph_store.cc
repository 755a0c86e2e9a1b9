#include "coordinator/graph_store.h"

#include <algorithm>
#include <utility>

#include "common/errors.h"
#include "common/text.h"

namespace edgewise {
namespace {

constexpr char kTemporaryMark = '~';

}  // namespace

bool GraphRecord::is_temporary() const { return name.starts_with(kTemporaryMark); }

GraphInfo GraphRecord::Info() const {
  GraphInfo info = graph.Info();
  info.name = name;
  return info;
}

void GraphStore::CheckRoomFor(const UploadOptions& options) const {
  if (options.name.empty()) return;
  CheckName("graph", options.name);
  if (options.name.starts_with(kTemporaryMark)) {
    Reject("a graph's name cannot start with {}, which marks temporary ones", kTemporaryMark);
  }
  if (graphs_.contains(options.name) && !options.replace) {
    Fail(ErrorCode::kAlreadyExists,
         "there is already a graph {}; choose another name, or pass --replace",
         Quoted(options.name));
  }
}

std::shared_ptr<const GraphRecord> GraphStore::Put(LabeledGraph graph, const UploadOptions& options,
                                                   Instant now) {
  CheckRoomFor(options);
  last_id_ = Next(last_id_);
  const std::string name =
      options.name.empty() ? fmt::format("{}{}", kTemporaryMark, Raw(last_id_)) : options.name;
  auto record =
      std::make_shared<const GraphRecord>(GraphRecord{last_id_, name, now, std::move(graph)});
  if (graphs_.contains(name)) Drop(name);
  return graphs_[name] = std::move(record);
}

std::shared_ptr<const GraphRecord> GraphStore::Get(const std::string& name) const {
  const auto found = graphs_.find(name);
  if (found == graphs_.end()) {
    Fail(ErrorCode::kNotFound, "there is no graph {}; `edgewise graphs` lists those there are",
         Quoted(name));
  }
  return found->second;
}

bool GraphStore::Holds(const GraphRecord& record) const {
  return graphs_.contains(record.name) && graphs_.at(record.name)->id == record.id;
}

std::vector<GraphInfo> GraphStore::List() const {
  std::vector<GraphInfo> list;
  for (const auto& [name, record] : graphs_) {
    if (!record->is_temporary()) list.push_back(record->Info());
  }
  std::ranges::sort(list, NaturalLess, &GraphInfo::name);
  return list;
}

void GraphStore::Drop(const std::string& name) {
  dropped_.push_back(Get(name)->id);
  graphs_.erase(name);
}

void GraphStore::DropExpired(Instant now) {
  std::erase_if(graphs_, [&](const auto& entry) {
    const GraphRecord& record = *entry.second;
    const bool expired = record.is_temporary() && now - record.stored > kTemporaryLifetime;
    if (expired) dropped_.push_back(record.id);
    return expired;
  });
}

std::vector<GraphId> GraphStore::TakeDropped() { return std::exchange(dropped_, {}); }

}  // namespace edgewise
