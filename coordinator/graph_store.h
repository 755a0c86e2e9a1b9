// The graphs that a coordinator knows, by name. What they hold lies with its archive.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "common/clock.h"
#include "common/ids.h"
#include "edgewise/client.h"
#include "graph/frozen_graph.h"

namespace edgewise::coordinator {

// Where a graph that was kept of a subgraph comes from, so that the tables of its relatives can
// still choose its rows.
struct Lineage {
  GraphId root{};                  // The graph that was uploaded. It may be gone.
  SharedArray<VertexId> vertices;  // Their numbers there.
  SharedArray<EdgeId> edges;
};

struct GraphContent {
  graph::FrozenGraph graph;
  std::optional<Lineage> lineage;
  std::string digest;  // Of the graph, if that is known.
};

// Jobs share it with the store, and so outlive a drop. Any thread may call.
class GraphRecord {
 public:
  using Opener = std::function<std::shared_ptr<const GraphContent>()>;

  // With a name made up for a temporary graph, if it has none.
  static GraphInfo Named(GraphInfo info, GraphId id, const std::string& name);

  GraphRecord(GraphId own_id, GraphInfo own_info, Opener open)
      : id(own_id), info(std::move(own_info)), open_(std::move(open)) {}

  bool is_temporary() const;

  // The first call of these may take time in the size of the graph. They throw if it is damaged.
  std::shared_ptr<const GraphContent> Open() const { return open_(); }
  GraphId Root() const;
  // Equal for graphs that no job can tell apart.
  std::string Digest() const;

  const GraphId id;
  const GraphInfo info;

 private:
  const Opener open_;
  mutable std::mutex mutex_;
  mutable std::string digest_;
};

class GraphStore {
 public:
  static constexpr Duration kTemporaryLifetime = std::chrono::minutes(10);

  // Refuses a name that is not allowed or not free.
  void CheckRoomFor(const UploadOptions& options) const;
  // Returns the one that it replaces, or null.
  std::shared_ptr<const GraphRecord> Put(std::shared_ptr<const GraphRecord> record, Instant now);
  // A temporary graph's lifetime starts again.
  void Renew(const std::string& name, Instant now);
  void Drop(const GraphRecord& record) { graphs_.erase(record.info.name); }

  std::shared_ptr<const GraphRecord> Get(const std::string& name) const;
  // Whether this very upload is still here.
  bool Holds(const GraphRecord& record) const;
  // By name.
  std::vector<GraphInfo> List(bool with_temporary = false) const;
  std::vector<std::shared_ptr<const GraphRecord>> Expired(Instant now) const;

 private:
  struct Entry {
    std::shared_ptr<const GraphRecord> record;
    Instant renewed;
  };

  std::map<std::string, Entry> graphs_;
};

}  // namespace edgewise::coordinator
