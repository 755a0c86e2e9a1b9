#include "coordinator/graph_store.h"

#include <algorithm>
#include <random>
#include <utility>

#include "common/digest.h"
#include "common/errors.h"
#include "common/text.h"

namespace edgewise::coordinator {
namespace {

constexpr char kTemporaryMark = '~';

}  // namespace

GraphInfo GraphRecord::Named(GraphInfo info, GraphId id, const std::string& name) {
  // After a restart without state, a client must not find another's graph under its own name.
  info.name = name.empty()
                  ? fmt::format("{}{}-{:08x}", kTemporaryMark, Raw(id), std::random_device()())
                  : name;
  return info;
}

GraphId GraphRecord::Root() const {
  const std::shared_ptr<const GraphContent> content = Open();
  return content->lineage ? content->lineage->root : id;
}

std::string GraphRecord::Digest() const {
  const std::scoped_lock lock(mutex_);
  if (digest_.empty()) {
    const std::shared_ptr<const GraphContent> content = Open();
    const std::string own = content->digest.empty() ? content->graph.Digest() : content->digest;
    const std::optional<Lineage>& lineage = content->lineage;
    digest_ = lineage ? DigestOf(own, lineage->vertices, lineage->edges) : own;
  }
  return digest_;
}

bool GraphRecord::is_temporary() const { return info.name.starts_with(kTemporaryMark); }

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

std::shared_ptr<const GraphRecord> GraphStore::Put(std::shared_ptr<const GraphRecord> record,
                                                   Instant now) {
  Entry& place = graphs_[record->info.name];
  return std::exchange(place, {std::move(record), now}).record;
}

void GraphStore::Renew(const std::string& name, Instant now) {
  if (graphs_.contains(name)) graphs_.at(name).renewed = now;
}

std::shared_ptr<const GraphRecord> GraphStore::Get(const std::string& name) const {
  const auto found = graphs_.find(name);
  if (found == graphs_.end()) {
    Fail(ErrorCode::kNotFound, "there is no graph {}; `edgewise graphs` lists those there are",
         Quoted(name));
  }
  return found->second.record;
}

bool GraphStore::Holds(const GraphRecord& record) const {
  return graphs_.contains(record.info.name) && graphs_.at(record.info.name).record->id == record.id;
}

std::vector<GraphInfo> GraphStore::List(bool with_temporary) const {
  std::vector<GraphInfo> list;
  for (const auto& [name, entry] : graphs_) {
    if (with_temporary || !entry.record->is_temporary()) list.push_back(entry.record->info);
  }
  std::ranges::sort(list, NaturalLess, &GraphInfo::name);
  return list;
}

std::vector<std::shared_ptr<const GraphRecord>> GraphStore::Expired(Instant now) const {
  std::vector<std::shared_ptr<const GraphRecord>> expired;
  for (const auto& [name, entry] : graphs_) {
    if (entry.record->is_temporary() && now - entry.renewed > kTemporaryLifetime)
      expired.push_back(entry.record);
  }
  return expired;
}

}  // namespace edgewise::coordinator
