#include "coordinator/store/stored_rows.h"

#include <map>
#include <set>

#include "algorithms/registry.h"
#include "common/errors.h"
#include "common/match.h"
#include "coordinator/store/record_file.h"
#include "edgewise/internal/stored.pb.h"
#include "protocol/api_codec.h"
#include "protocol/job_codec.h"

namespace edgewise {
namespace {

using std::chrono::milliseconds;

std::string Sealed(const std::string& bytes) {
  const std::uint32_t checksum = Checksum(bytes);
  return bytes + std::string(reinterpret_cast<const char*>(&checksum), sizeof(checksum));
}

template <typename Message>
Message Unseal(const std::string& blob) {
  const std::string bytes = blob.substr(0, blob.size() - sizeof(std::uint32_t));
  Message message;
  if (Sealed(bytes) != blob || !message.ParseFromString(bytes))
    Fail(ErrorCode::kDataLoss, "its row in the catalogue is damaged");
  return message;
}

stored::Setting Encode(const Settings::Entry& entry) {
  stored::Setting out;
  out.set_name(entry.name);
  Match(
      entry.value, [&](bool flag) { out.set_flag(flag); },
      [&](std::int64_t integer) { out.set_integer(integer); },
      [&](double number) { out.set_number(number); },
      [&](const Settings::VertexSet& vertices) {
        out.mutable_vertices()->mutable_numbers()->Assign(vertices.begin(), vertices.end());
      });
  return out;
}

Settings::Entry Decode(const stored::Setting& setting) {
  const auto& numbers = setting.vertices().numbers();
  switch (setting.value_case()) {
    case stored::Setting::kFlag: return {setting.name(), setting.flag()};
    case stored::Setting::kInteger: return {setting.name(), setting.integer()};
    case stored::Setting::kNumber: return {setting.name(), setting.number()};
    default: return {setting.name(), Settings::VertexSet(numbers.begin(), numbers.end())};
  }
}

stored::Rows Encode(const RowsOfStep& rows) {
  stored::Rows out;
  out.set_step(rows.step);
  if (rows.top) out.set_top(*rows.top);
  return out;
}

RowsOfStep Decode(const stored::Rows& rows) {
  return {rows.step(), rows.has_top() ? std::optional(rows.top()) : std::nullopt};
}

// After its parents, unless it is `written` already.
void AddSubgraph(const Subgraph* subgraph, std::set<const Subgraph*>& written, stored::Job& job) {
  if (subgraph == nullptr || !written.insert(subgraph).second) return;
  AddSubgraph(subgraph->parent(), written, job);
  stored::Subgraph& out = *job.add_subgraphs();
  out.set_name(subgraph->name());
  if (subgraph->parent() != nullptr) out.set_parent(subgraph->parent()->name());
  *out.mutable_choice() = edgewise::Encode(subgraph->rule().choice);
  Match(
      subgraph->rule().from, [&](SubgraphRule::LargestOf rule) { out.set_largest_of(rule.step); },
      [&](const RowsOfStep& rows) { *out.mutable_by_score() = Encode(rows); },
      [&](const Settings::VertexSet& listed) {
        out.mutable_listed()->mutable_numbers()->Assign(listed.begin(), listed.end());
      });
}

SubgraphRule RuleOf(const stored::Subgraph& subgraph) {
  const Choice choice = edgewise::Decode(subgraph.choice());
  if (subgraph.has_largest_of()) return {SubgraphRule::LargestOf{subgraph.largest_of()}, choice};
  if (subgraph.has_by_score()) return {Decode(subgraph.by_score()), choice};
  const auto& listed = subgraph.listed().numbers();
  return {Settings::VertexSet(listed.begin(), listed.end()), choice};
}

}  // namespace

std::string BlobOf(const GraphInfo& info) { return Sealed(Encode(info).SerializeAsString()); }

GraphInfo ReadGraphInfo(const std::string& blob) { return Decode(Unseal<v1::GraphInfo>(blob)); }

std::string RequestBlobOf(const JobRecord& job) {
  stored::Job out;
  out.set_description(job.description);
  std::set<const Subgraph*> written;
  for (const BoundStep& step : job.bound.steps) {
    AddSubgraph(step.subgraph.get(), written, out);
    stored::Step& stored = *out.add_steps();
    stored.set_name(step.spec.name);
    stored.set_algorithm(step.spec.algorithm);
    stored.set_graph(Raw(step.spec.graph));
    stored.set_subgraph(step.spec.subgraph);
    for (const Settings::Entry& entry : Unpack<Settings>(step.spec.settings).entries)
      *stored.add_settings() = Encode(entry);
  }
  for (const JobOutput& output : job.bound.outputs) {
    stored::Output& stored = *out.add_outputs();
    stored.set_name(output.name);
    *stored.mutable_rows() = Encode(output.rows);
  }
  return Sealed(out.SerializeAsString());
}

void ReadRequest(const std::string& blob,
                 const std::function<std::shared_ptr<const GraphRecord>(GraphId)>& find_graph,
                 JobRecord& job) {
  const auto request = Unseal<stored::Job>(blob);
  job.description = request.description();
  for (const stored::Output& output : request.outputs())
    job.bound.outputs.push_back({output.name(), Decode(output.rows())});
  for (int step = 0; request.outputs().empty() && step < request.steps_size(); ++step)
    job.bound.outputs.push_back({request.steps(step).name(), {static_cast<std::uint32_t>(step)}});
  if (job.final_status && job.final_status->state != JobState::kDone) return;

  std::map<std::string, std::shared_ptr<const Subgraph>> subgraphs;
  for (const stored::Subgraph& subgraph : request.subgraphs()) {
    subgraphs[subgraph.name()] = std::make_shared<const Subgraph>(
        subgraph.name(), subgraphs[subgraph.parent()], RuleOf(subgraph));
  }
  for (const stored::Step& step : request.steps()) {
    Settings settings;
    for (const stored::Setting& setting : step.settings())
      settings.entries.push_back(Decode(setting));
    job.bound.steps.push_back(BoundStep::Of(step.name(), FindAlgorithm(step.algorithm()),
                                            find_graph(GraphId{step.graph()}),
                                            subgraphs[step.subgraph()], settings));
  }
}

std::string EndBlobOf(const JobRecord& job) {
  stored::JobEnd out;
  *out.mutable_status() = Encode(*job.final_status);
  out.set_unix_milliseconds(duration_cast<milliseconds>(job.ended.time_since_epoch()).count());
  return Sealed(out.SerializeAsString());
}

void ReadEnd(const std::string& blob, JobRecord& job) {
  const auto end = Unseal<stored::JobEnd>(blob);
  job.final_status = Decode(end.status());
  job.ended = WallClock::time_point(milliseconds(end.unix_milliseconds()));
}

}  // namespace edgewise
