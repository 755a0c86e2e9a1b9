#include "protocol/api_codec.h"

#include <grpcpp/support/status_code_enum.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "common/errors.h"
#include "common/text.h"

namespace edgewise::protocol {
namespace {

// Pairs the values of one of our enums with those of the API's.
template <typename Ours, typename Theirs, std::size_t kSize>
struct EnumMap {
  using Pair = std::pair<Ours, Theirs>;
  std::array<Pair, kSize> pairs;

  Theirs Encode(Ours value) const { return std::ranges::find(pairs, value, &Pair::first)->second; }

  Ours Decode(int value) const {
    const auto found = std::ranges::find(pairs, value, &Pair::second);
    if (found == pairs.end())
      Reject("a message holds the enum value {}, which is not known", value);
    return found->first;
  }
};

constexpr EnumMap<ErrorCode, grpc::StatusCode, 9> kErrorCodes = {{{
    {ErrorCode::kInvalidArgument, grpc::INVALID_ARGUMENT},
    {ErrorCode::kNotFound, grpc::NOT_FOUND},
    {ErrorCode::kAlreadyExists, grpc::ALREADY_EXISTS},
    {ErrorCode::kUnavailable, grpc::UNAVAILABLE},
    {ErrorCode::kResourceExhausted, grpc::RESOURCE_EXHAUSTED},
    {ErrorCode::kCancelled, grpc::CANCELLED},
    {ErrorCode::kInternal, grpc::INTERNAL},
    {ErrorCode::kUnauthenticated, grpc::UNAUTHENTICATED},
    {ErrorCode::kDataLoss, grpc::DATA_LOSS},
}}};

constexpr EnumMap<WeightKind, v1::WeightKind, 3> kWeightKinds = {{{
    {WeightKind::kNone, v1::WEIGHT_KIND_NONE},
    {WeightKind::kExact, v1::WEIGHT_KIND_EXACT},
    {WeightKind::kRounded, v1::WEIGHT_KIND_ROUNDED},
}}};

constexpr EnumMap<JobState, v1::JobState, 5> kJobStates = {{{
    {JobState::kQueued, v1::JOB_STATE_QUEUED},
    {JobState::kRunning, v1::JOB_STATE_RUNNING},
    {JobState::kDone, v1::JOB_STATE_DONE},
    {JobState::kFailed, v1::JOB_STATE_FAILED},
    {JobState::kCancelled, v1::JOB_STATE_CANCELLED},
}}};

constexpr EnumMap<ClusterState, v1::ClusterState, 3> kClusterStates = {{{
    {ClusterState::kWaiting, v1::CLUSTER_STATE_WAITING},
    {ClusterState::kForming, v1::CLUSTER_STATE_FORMING},
    {ClusterState::kReady, v1::CLUSTER_STATE_READY},
}}};

constexpr EnumMap<OptionType, v1::OptionType, 7> kOptionTypes = {{{
    {OptionType::kFlag, v1::OPTION_TYPE_FLAG},
    {OptionType::kInteger, v1::OPTION_TYPE_INTEGER},
    {OptionType::kNumber, v1::OPTION_TYPE_NUMBER},
    {OptionType::kVertices, v1::OPTION_TYPE_VERTICES},
    {OptionType::kVertex, v1::OPTION_TYPE_VERTEX},
    {OptionType::kNumbers, v1::OPTION_TYPE_NUMBERS},
    {OptionType::kTable, v1::OPTION_TYPE_TABLE},
}}};

constexpr EnumMap<TransferKind, v1::TransferKind, 3> kTransferKinds = {{{
    {TransferKind::kSend, v1::TRANSFER_KIND_SEND},
    {TransferKind::kBroadcast, v1::TRANSFER_KIND_BROADCAST},
    {TransferKind::kAllReduce, v1::TRANSFER_KIND_ALL_REDUCE},
}}};

}  // namespace

v1::JobError Encode(const Error& error) {
  v1::JobError out;
  out.set_code(kErrorCodes.Encode(error.code()));
  out.set_message(IsUtf8(error.what()) ? error.what() : Printable(error.what()));
  return out;
}

// A later coordinator may have more codes, and its message is still worth showing.
Error Decode(const v1::JobError& error) {
  for (const auto& [code, number] : kErrorCodes.pairs) {
    if (number == error.code()) return {code, error.message()};
  }
  return {ErrorCode::kInternal, error.message()};
}

v1::GraphInfo Encode(const GraphInfo& info) {
  v1::GraphInfo out;
  out.set_name(info.name);
  out.set_vertices(info.vertices);
  out.set_edges(info.edges);
  out.set_directed(info.directed);
  out.set_weights(kWeightKinds.Encode(info.weights));
  out.mutable_edge_columns()->Assign(info.edge_columns.begin(), info.edge_columns.end());
  out.mutable_vertex_columns()->Assign(info.vertex_columns.begin(), info.vertex_columns.end());
  out.set_places_edges(info.places_edges);
  out.set_places_vertices(info.places_vertices);
  return out;
}

GraphInfo Decode(const v1::GraphInfo& info) {
  return {.name = info.name(),
          .vertices = info.vertices(),
          .edges = info.edges(),
          .directed = info.directed(),
          .weights = kWeightKinds.Decode(info.weights()),
          .edge_columns = {info.edge_columns().begin(), info.edge_columns().end()},
          .vertex_columns = {info.vertex_columns().begin(), info.vertex_columns().end()},
          .places_edges = info.places_edges(),
          .places_vertices = info.places_vertices()};
}

v1::JobStatus Encode(const JobStatus& status) {
  v1::JobStatus out;
  out.set_id(status.id);
  out.set_description(status.description);
  out.set_state(kJobStates.Encode(status.state));
  out.set_progress(status.progress);
  out.set_root(status.root);
  out.set_tasks(status.tasks);
  out.set_retried_tasks(status.retried_tasks);
  for (const WorkerShare& worker : status.workers) {
    v1::WorkerShare& share = *out.add_workers();
    share.set_rank(worker.rank);
    share.set_name(worker.name);
    share.set_tasks(worker.tasks);
  }
  for (const PhaseTime& phase : status.phases) {
    v1::PhaseTime& time = *out.add_phases();
    time.set_phase(phase.phase);
    time.set_seconds(phase.seconds);
  }
  out.set_warning(Printable(status.warning));
  out.set_waiting_for(status.waiting_for);
  out.mutable_outputs()->Assign(status.outputs.begin(), status.outputs.end());
  for (const GraphInfo& graph : status.graphs) *out.add_graphs() = Encode(graph);
  if (status.error) *out.mutable_error() = Encode(*status.error);
  if (status.resumed_from) out.set_resumed_from(*status.resumed_from);
  for (const auto& [step, name, value] : status.figures) {
    v1::Figure& figure = *out.add_figures();
    figure.set_step(step);
    figure.set_name(name);
    figure.set_value(value);
  }
  for (const auto& [step, stage, ran_on, tasks] : status.stages) {
    v1::StageShare& share = *out.add_stages();
    share.set_step(step);
    share.set_stage(stage);
    share.set_ran_on(ran_on);
    share.set_tasks(tasks);
  }
  return out;
}

JobStatus Decode(const v1::JobStatus& status) {
  JobStatus out{.id = status.id(),
                .description = status.description(),
                .state = kJobStates.Decode(status.state()),
                .progress = status.progress(),
                .root = status.root(),
                .tasks = status.tasks(),
                .retried_tasks = status.retried_tasks(),
                .waiting_for = status.waiting_for(),
                .warning = status.warning(),
                .outputs = {status.outputs().begin(), status.outputs().end()}};
  for (const v1::WorkerShare& share : status.workers()) {
    out.workers.push_back({share.rank(), share.name(), share.tasks()});
  }
  for (const v1::PhaseTime& time : status.phases())
    out.phases.push_back({time.phase(), time.seconds()});
  for (const v1::GraphInfo& graph : status.graphs()) out.graphs.push_back(Decode(graph));
  if (status.has_error()) out.error = Decode(status.error());
  if (status.has_resumed_from()) out.resumed_from = status.resumed_from();
  for (const v1::Figure& figure : status.figures())
    out.figures.push_back({figure.step(), figure.name(), figure.value()});
  for (const v1::StageShare& share : status.stages())
    out.stages.push_back({share.step(), share.stage(), share.ran_on(), share.tasks()});
  return out;
}

v1::ReadResultRequest Encode(const ResultOptions& options) {
  v1::ReadResultRequest out;
  out.set_output(options.output);
  if (options.top) out.set_top(*options.top);
  out.set_by(options.by);
  out.mutable_keep_columns()->Assign(options.keep_columns.begin(), options.keep_columns.end());
  out.set_keep_ids(options.keep_ids);
  out.set_row_numbers(options.row_numbers);
  out.set_geometry(options.geometry);
  out.set_share(options.share);
  out.set_shares(options.shares);
  return out;
}

ResultOptions Decode(const v1::ReadResultRequest& request) {
  return {.output = request.output(),
          .top = request.has_top() ? std::optional(request.top()) : std::nullopt,
          .by = request.by(),
          .keep_columns = {request.keep_columns().begin(), request.keep_columns().end()},
          .keep_ids = request.keep_ids(),
          .row_numbers = request.row_numbers(),
          .geometry = request.geometry(),
          .share = request.share(),
          .shares = std::max(request.shares(), 1U)};
}

v1::TimeTransferRequest Encode(const TransferSpec& transfer) {
  v1::TimeTransferRequest out;
  out.set_kind(kTransferKinds.Encode(transfer.kind));
  out.set_bytes(transfer.bytes);
  out.set_peer(transfer.peer);
  return out;
}

TransferSpec Decode(const v1::TimeTransferRequest& request) {
  return {kTransferKinds.Decode(request.kind()), request.bytes(), request.peer()};
}

v1::ClusterStatus Encode(const ClusterStatus& status) {
  v1::ClusterStatus out;
  out.set_epoch(status.epoch);
  out.set_state(kClusterStates.Encode(status.state));
  out.set_root(status.root);
  out.set_dashboard_url(status.dashboard_url);
  for (const WorkerInfo& worker : status.workers) {
    v1::WorkerInfo& info = *out.add_workers();
    if (worker.rank) info.set_rank(*worker.rank);
    info.set_name(worker.name);
    info.set_host(worker.host);
    info.set_device(worker.device);
    info.set_pid(worker.pid);
    info.set_threads(worker.threads);
    info.set_pci_address(worker.pci_address);
  }
  return out;
}

ClusterStatus Decode(const v1::ClusterStatus& status) {
  ClusterStatus out{.epoch = status.epoch(),
                    .state = kClusterStates.Decode(status.state()),
                    .root = status.root(),
                    .dashboard_url = status.dashboard_url()};
  for (const v1::WorkerInfo& info : status.workers()) {
    out.workers.push_back({.rank = info.has_rank() ? std::optional(info.rank()) : std::nullopt,
                           .name = info.name(),
                           .host = info.host(),
                           .device = info.device(),
                           .pid = info.pid(),
                           .threads = info.threads(),
                           .pci_address = info.pci_address()});
  }
  return out;
}

v1::AlgorithmInfo Encode(const AlgorithmInfo& info) {
  v1::AlgorithmInfo out;
  out.set_name(info.name);
  out.set_summary(info.summary);
  out.set_uses_weights(info.uses_weights);
  out.mutable_columns()->Assign(info.columns.begin(), info.columns.end());
  for (const OptionInfo& option : info.options) {
    v1::OptionInfo& entry = *out.add_options();
    entry.set_name(option.name);
    entry.set_type(kOptionTypes.Encode(option.type));
    entry.set_help(option.help);
    entry.set_required(option.required);
    for (const SideColumn& column : option.columns) {
      v1::SideColumn& side = *entry.add_columns();
      side.set_name(column.name);
      side.set_is_vertex(column.is_vertex);
      side.set_required(column.required);
    }
  }
  for (const TableInfo& table : info.other_tables) {
    v1::TableInfo& entry = *out.add_other_tables();
    entry.set_name(table.name);
    entry.mutable_columns()->Assign(table.columns.begin(), table.columns.end());
  }
  return out;
}

OptionInfo Decode(const v1::OptionInfo& option) {
  OptionInfo out{option.name(), kOptionTypes.Decode(option.type()), option.help(),
                 option.required()};
  for (const v1::SideColumn& column : option.columns())
    out.columns.push_back({column.name(), column.is_vertex(), column.required()});
  return out;
}

AlgorithmInfo Decode(const v1::AlgorithmInfo& info) {
  AlgorithmInfo out{.name = info.name(),
                    .summary = info.summary(),
                    .columns = {info.columns().begin(), info.columns().end()},
                    .uses_weights = info.uses_weights()};
  for (const v1::OptionInfo& option : info.options()) out.options.push_back(Decode(option));
  for (const v1::TableInfo& table : info.other_tables())
    out.other_tables.push_back({table.name(), {table.columns().begin(), table.columns().end()}});
  return out;
}

}  // namespace edgewise::protocol
