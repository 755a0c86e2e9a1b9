#include "coordinator/store/stored_rows.h"

#include <map>

#include "algorithms/registry.h"
#include "common/errors.h"
#include "common/match.h"
#include "coordinator/store/record_file.h"
#include "protocol/api_codec.h"
#include "protocol/job_codec.h"

namespace edgewise::coordinator {
namespace {

using std::chrono::milliseconds;

std::string Sealed(const std::string& bytes) {
  const std::uint32_t checksum = Checksum(bytes);
  return bytes + std::string(reinterpret_cast<const char*>(&checksum), sizeof(checksum));
}

template <typename Message>
Message Unseal(const std::string& blob) {
  Message message;
  ReadBlob(blob, message);
  return message;
}

void Put(const std::vector<VertexId>& vertices, stored::Vertices* out) {
  out->mutable_numbers()->Assign(vertices.begin(), vertices.end());
}

void Put(const std::vector<double>& numbers, v1::NumberValues* out) {
  out->mutable_values()->Assign(numbers.begin(), numbers.end());
}

std::vector<VertexId> Get(const stored::Vertices& vertices) {
  return {vertices.numbers().begin(), vertices.numbers().end()};
}

std::vector<double> Get(const v1::NumberValues& numbers) {
  return {numbers.values().begin(), numbers.values().end()};
}

algorithms::Settings::Value ValueOf(const stored::Setting& setting) {
  switch (setting.value_case()) {
    case stored::Setting::kFlag: return setting.flag();
    case stored::Setting::kInteger: return setting.integer();
    case stored::Setting::kNumber: return setting.number();
    case stored::Setting::kNumbers: return Get(setting.numbers());
    case stored::Setting::kTable: break;
    default: return Get(setting.vertices());
  }
  algorithms::Settings::Rows rows;
  for (const auto& column : setting.table().vertices()) rows.vertices.push_back(Get(column));
  for (const auto& column : setting.table().numbers()) rows.numbers.push_back(Get(column));
  return rows;
}

void Put(const RowsOfStep& rows, stored::Rows* out) {
  out->set_step(rows.step);
  out->set_table(rows.table);
  for (const TopRows& top : rows.tops) *out->add_tops() = protocol::Encode(top);
}

RowsOfStep Get(const stored::Rows& rows) {
  RowsOfStep out{rows.step(), rows.table()};
  for (const v1::TopRows& top : rows.tops()) out.tops.push_back(protocol::Decode(top));
  return out;
}

void Put(const Subgraph& subgraph, stored::Subgraph* out) {
  out->set_name(subgraph.name());
  out->set_graph(Raw(subgraph.stored()->id));
  if (subgraph.parent() != nullptr) out->set_parent(subgraph.parent()->name());
  *out->mutable_choice() = protocol::Encode(subgraph.rule().choice);
  Match(
      subgraph.rule().from, [&](SubgraphRule::LargestOf rule) { out->set_largest_of(rule.step); },
      [&](const RowsOfStep& rows) { Put(rows, out->mutable_by_score()); },
      [&](const SubgraphRule::ListedEdges& listed) {
        Put(listed.edges, out->mutable_listed_edges());
      },
      [&](const algorithms::Settings::VertexSet& listed) { Put(listed, out->mutable_listed()); });
}

SubgraphRule RuleOf(const stored::Subgraph& subgraph) {
  const Choice choice = protocol::Decode(subgraph.choice());
  if (subgraph.has_largest_of()) return {SubgraphRule::LargestOf{subgraph.largest_of()}, choice};
  if (subgraph.has_by_score()) return {Get(subgraph.by_score()), choice};
  if (subgraph.has_listed_edges())
    return {SubgraphRule::ListedEdges{Get(subgraph.listed_edges())}, choice};
  return {Get(subgraph.listed()), choice};
}

}  // namespace

std::string BlobOf(const google::protobuf::Message& message) {
  return Sealed(message.SerializeAsString());
}

void ReadBlob(const std::string& blob, google::protobuf::Message& message) {
  const std::string bytes = blob.substr(0, blob.size() - sizeof(std::uint32_t));
  if (Sealed(bytes) != blob || !message.ParseFromString(bytes))
    Fail(ErrorCode::kDataLoss, "its row in the catalogue is damaged");
}

StoredSettings EncodeSettings(const algorithms::Settings& settings) {
  StoredSettings all;
  for (const auto& [name, value] : settings.entries) {
    stored::Setting& out = *all.Add();
    out.set_name(name);
    Match(
        value, [&](bool flag) { out.set_flag(flag); },
        [&](std::int64_t integer) { out.set_integer(integer); },
        [&](double number) { out.set_number(number); },
        [&](const algorithms::Settings::VertexSet& vertices) {
          Put(vertices, out.mutable_vertices());
        },
        [&](const std::vector<double>& numbers) { Put(numbers, out.mutable_numbers()); },
        [&](const algorithms::Settings::Rows& rows) {
          for (const auto& column : rows.vertices) Put(column, out.mutable_table()->add_vertices());
          for (const auto& column : rows.numbers) Put(column, out.mutable_table()->add_numbers());
        });
  }
  return all;
}

algorithms::Settings DecodeSettings(const StoredSettings& settings) {
  algorithms::Settings out;
  for (const stored::Setting& one : settings) out.entries.push_back({one.name(), ValueOf(one)});
  return out;
}

std::string BlobOf(const GraphInfo& info) { return BlobOf(protocol::Encode(info)); }

GraphInfo ReadGraphInfo(const std::string& blob) {
  return protocol::Decode(Unseal<v1::GraphInfo>(blob));
}

std::string RequestBlobOf(const JobRecord& job) {
  stored::Job out;
  const BoundJob& bound = job.work->bound;
  out.set_description(job.status.description);
  for (const auto& subgraph : bound.subgraphs) Put(*subgraph, out.add_subgraphs());
  for (const BoundStep& step : bound.steps) {
    stored::Step& stored = *out.add_steps();
    stored.set_name(step.name);
    stored.set_algorithm(step.algorithm->name);
    stored.set_graph(Raw(step.graph->id));
    if (step.subgraph) stored.set_subgraph(step.subgraph->name());
    *stored.mutable_settings() = EncodeSettings(*step.settings);
  }
  for (const JobOutput& output : bound.outputs) {
    stored::Output& stored = *out.add_outputs();
    stored.set_name(output.name);
    Put(output.rows, stored.mutable_rows());
  }
  return BlobOf(out);
}

void ReadSummary(const std::string& blob, JobStatus& status) {
  const auto request = Unseal<stored::Job>(blob);
  status.description = request.description();
  status.outputs.clear();
  for (const stored::Output& output : request.outputs()) status.outputs.push_back(output.name());
}

BoundJob ReadRequest(const std::string& blob,
                     const std::function<std::shared_ptr<const GraphRecord>(GraphId)>& find_graph) {
  const auto request = Unseal<stored::Job>(blob);
  BoundJob bound;
  for (const stored::Output& output : request.outputs())
    bound.outputs.push_back({output.name(), Get(output.rows())});

  std::map<std::string, std::shared_ptr<const Subgraph>> subgraphs;
  for (const stored::Subgraph& subgraph : request.subgraphs()) {
    subgraphs[subgraph.name()] =
        std::make_shared<const Subgraph>(subgraph.name(), find_graph(GraphId{subgraph.graph()}),
                                         subgraphs[subgraph.parent()], RuleOf(subgraph));
    bound.subgraphs.push_back(subgraphs[subgraph.name()]);
  }
  for (const stored::Step& step : request.steps()) {
    bound.steps.push_back(
        {step.name(), &algorithms::FindAlgorithm(step.algorithm()),
         find_graph(GraphId{step.graph()}), subgraphs[step.subgraph()],
         std::make_shared<const algorithms::Settings>(DecodeSettings(step.settings()))});
  }
  return bound;
}

std::string EndBlobOf(const JobRecord& job) {
  stored::JobEnd out;
  *out.mutable_status() = protocol::Encode(job.status);
  out.set_unix_milliseconds(duration_cast<milliseconds>(job.ended.time_since_epoch()).count());
  return BlobOf(out);
}

void ReadEnd(const std::string& blob, JobRecord& job) {
  const auto end = Unseal<stored::JobEnd>(blob);
  job.status = protocol::Decode(end.status());
  job.ended = WallClock::time_point(milliseconds(end.unix_milliseconds()));
}

}  // namespace edgewise::coordinator
