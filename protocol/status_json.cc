#include "protocol/status_json.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace edgewise::protocol {

Json JsonOf(const ClusterStatus& status) {
  Json workers = Json::array();
  for (const WorkerInfo& worker : status.workers) {
    workers.push_back({{"rank", worker.rank ? Json(*worker.rank) : Json()},
                       {"name", worker.name},
                       {"host", worker.host},
                       {"device", worker.device},
                       {"pci_address", TextOrNull(worker.pci_address)},
                       {"pid", worker.pid},
                       {"threads", worker.threads}});
  }
  return {{"epoch", status.epoch},
          {"state", NameOf(status.state)},
          {"root", TextOrNull(status.root)},
          {"workers", workers},
          {"dashboard", TextOrNull(status.dashboard_url)}};
}

Json JsonOf(const JobStatus& status) {
  Json workers = Json::array();
  for (const WorkerShare& worker : status.workers) {
    workers.push_back({{"rank", worker.rank}, {"name", worker.name}, {"tasks", worker.tasks}});
  }
  Json stages = Json::array();
  for (const auto& [step, stage, ran_on, tasks] : status.stages)
    stages.push_back({{"step", step}, {"stage", stage}, {"ran_on", ran_on}, {"tasks", tasks}});
  Json seconds = Json::object();
  for (const PhaseTime& phase : status.phases) seconds[phase.phase] = phase.seconds;
  Json graphs = Json::array();
  for (const GraphInfo& graph : status.graphs) graphs.push_back(JsonOf(graph));
  Json json = {{"id", status.id},
               {"description", status.description},
               {"outputs", status.outputs},
               {"graphs", graphs},
               {"state", NameOf(status.state)},
               {"progress", status.progress},
               {"resumed_from", status.resumed_from ? Json(*status.resumed_from) : Json()},
               {"root", TextOrNull(status.root)},
               {"tasks", status.tasks},
               {"retried_tasks", status.retried_tasks},
               {"workers", workers},
               {"stages", stages},
               {"seconds", seconds},
               {"waiting_for", TextOrNull(status.waiting_for)},
               {"warning", TextOrNull(status.warning)},
               {"error", status.error ? Json(status.error->what()) : Json()}};
  // Each stands by its name, and where steps share that, also under each step.
  for (const auto& [step, name, value] : status.figures) {
    json.emplace(name, value);
    if (std::ranges::count(status.figures, name, &Figure::name) > 1)
      json["steps"][step][name] = value;
  }
  return json;
}

Json JsonOf(const GraphInfo& graph) {
  Json json = {{"name", graph.name},
               {"vertices", graph.vertices},
               {"edges", graph.edges},
               {"directed", graph.directed},
               {"weighted", graph.weights != WeightKind::kNone}};
  if (!graph.edge_columns.empty()) json["edge_columns"] = graph.edge_columns;
  if (!graph.vertex_columns.empty()) json["vertex_columns"] = graph.vertex_columns;
  return json;
}

Json TextOrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

std::string Dump(const Json& json, int indent) {
  return json.dump(indent, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

std::string_view NameOf(ClusterState state) {
  switch (state) {
    case ClusterState::kWaiting: return "waiting";
    case ClusterState::kForming: return "forming";
    case ClusterState::kReady: break;
  }
  return "ready";
}

std::string_view NameOf(JobState state) {
  switch (state) {
    case JobState::kQueued: return "queued";
    case JobState::kRunning: return "running";
    case JobState::kDone: return "done";
    case JobState::kFailed: return "failed";
    case JobState::kCancelled: break;
  }
  return "cancelled";
}

}  // namespace edgewise::protocol
