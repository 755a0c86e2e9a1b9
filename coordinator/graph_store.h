// The graphs that a coordinator holds, by name. They are in memory, and last until it stops.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "common/clock.h"
#include "common/ids.h"
#include "edgewise/client.h"
#include "graph/labeled_graph.h"

namespace edgewise {

// Jobs share it with the store, and so outlive a drop.
struct GraphRecord {
  GraphId id{};
  std::string name;
  Instant stored;
  LabeledGraph graph;

  bool is_temporary() const;
  GraphInfo Info() const;
};

class GraphStore {
 public:
  static constexpr Duration kTemporaryLifetime = std::chrono::minutes(10);

  // Refuses a name that is not allowed or not free.
  void CheckRoomFor(const UploadOptions& options) const;
  std::shared_ptr<const GraphRecord> Put(LabeledGraph graph, const UploadOptions& options,
                                         Instant now);

  std::shared_ptr<const GraphRecord> Get(const std::string& name) const;
  // Whether this very upload is still here.
  bool Holds(const GraphRecord& record) const;
  // By name, without the temporary ones.
  std::vector<GraphInfo> List() const;

  void Drop(const std::string& name);
  void DropExpired(Instant now);
  // The graphs that were dropped or replaced since the last call.
  std::vector<GraphId> TakeDropped();

 private:
  std::map<std::string, std::shared_ptr<const GraphRecord>> graphs_;
  std::vector<GraphId> dropped_;
  GraphId last_id_{};
};

}  // namespace edgewise
