// What the coordinator does with graphs. Whatever it acknowledges is in the archive first.
#include "common/errors.h"
#include "common/text.h"
#include "coordinator/coordinator.h"

namespace edgewise::coordinator {

void Coordinator::CheckRoomFor(const UploadOptions& options, std::uint64_t edges) const {
  archive_->CheckRoomFor(std::min<std::uint64_t>(edges, graph::kMaxEdges) * sizeof(graph::Edge));
  const std::scoped_lock lock(mutex_);
  graphs_.CheckRoomFor(options);
}

GraphInfo Coordinator::PutGraph(GraphContent content, const UploadOptions& options) {
  std::unique_lock lock(mutex_);
  graphs_.CheckRoomFor(options);
  const GraphId id = last_graph_ = Next(last_graph_);
  lock.unlock();

  GraphInfo info = GraphRecord::Named(content.graph.Info(), id, options.name);
  std::shared_ptr<const GraphRecord> record;
  try {
    record = std::make_shared<const GraphRecord>(
        id, info, archive_->WriteGraph(id, info.name, std::move(content)));
    lock.lock();
    CheckRunning();
    graphs_.CheckRoomFor(options);
    archive_->AddGraph(record);
  } catch (const std::exception&) {
    TryToStore("that a graph was refused", [&] { archive_->DropGraph(id); });
    throw;
  }

  if (const auto replaced = graphs_.Put(record, Clock::now())) Forget(*replaced);
  log_->info("stored graph {}: {}, {}", Quoted(info.name),
             Counted(info.vertices, "vertex", "vertices"), Counted(info.edges, "edge"));
  return info;
}

GraphInfo Coordinator::KeepGraph(const std::string& job, const std::string& step,
                                 const UploadOptions& options, const Watcher& goes_on) {
  const JobWork work = AwaitWork(job, goes_on);
  const Subgraph& subgraph = work.SubgraphOf(job, step);
  const std::shared_ptr<const GraphContent> stored = subgraph.stored()->Open();
  graph::Selection kept = *subgraph.Select(work.results);

  GraphContent content{graph::FrozenGraph::Of(
      std::make_shared<const graph::LabeledGraph>(graph::Extract(stored->graph, kept)))};
  if (const std::optional<Lineage>& lineage = stored->lineage)
    kept = graph::Selection{lineage->vertices.Copy(), lineage->edges.Copy()}.Then(std::move(kept));
  content.lineage = {subgraph.stored()->Root(), SharedArray(std::move(kept.vertices)),
                     SharedArray(std::move(kept.edges))};
  return PutGraph(std::move(content), options);
}

std::shared_ptr<const GraphRecord> Coordinator::GetGraph(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  return graphs_.Get(name);
}

GraphInfo Coordinator::RenewGraph(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  graphs_.Renew(name, Clock::now());
  return graphs_.Get(name)->info;
}

std::vector<GraphInfo> Coordinator::ListGraphs() const {
  const std::scoped_lock lock(mutex_);
  return graphs_.List();
}

void Coordinator::DropGraph(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<const GraphRecord> record = graphs_.Get(name);
  archive_->DropGraph(record->id);
  Forget(*record);
  log_->info("dropped graph {}", Quoted(name));
}

}  // namespace edgewise::coordinator
