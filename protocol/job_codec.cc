#include "protocol/job_codec.h"

#include <algorithm>
#include <map>

#include "common/errors.h"
#include "common/match.h"
#include "common/text.h"
#include "protocol/stream.h"
#include "protocol/table_codec.h"

namespace edgewise::protocol {
namespace {

// The lists of vertices in a step, or its side tables, by option.
template <typename Bulk, typename AStep>
auto BulkOf(AStep& step) {
  std::map<std::string, std::conditional_t<std::is_const_v<AStep>, const Bulk, Bulk>*> found;
  if constexpr (std::is_same_v<Bulk, VertexList>) {
    if (auto* const induced = std::get_if<InducedSubgraph>(&step.action))
      found["vertices"] = &induced->vertices;
  }
  if (auto* const run = std::get_if<RunAlgorithm>(&step.action)) {
    for (auto& [name, value] : run->options) {
      if (auto* const bulk = std::get_if<Bulk>(&value)) found[name] = bulk;
    }
  }
  return found;
}

v1::SideTable EncodeRows(const SideTable& table, std::size_t first, std::size_t last) {
  v1::SideTable out;
  out.set_file(table.file);
  for (const Column& column : table.columns)
    *out.add_columns() =
        Encode(column, std::min(first, column.size()), std::min(last, column.size()));
  if (last <= table.lines.size())
    out.mutable_lines()->Assign(table.lines.data() + first, table.lines.data() + last);
  return out;
}

// Leaves out the ids, which follow in messages of their own.
void EncodeOrigin(const VertexList& list, v1::VertexList& out) {
  out.set_file(list.file);
  out.set_first_may_be_header(list.first_may_be_header);
}

v1::OptionValue EncodeOption(const OptionValue& value) {
  v1::OptionValue out;
  Match(
      value, [&](bool flag) { out.set_flag(flag); },
      [&](std::int64_t integer) { out.set_integer(integer); },
      [&](double number) { out.set_number(number); },
      [&](const VertexList& list) { EncodeOrigin(list, *out.mutable_vertices()); },
      [&](const std::vector<double>& numbers) {
        out.mutable_numbers()->mutable_values()->Assign(numbers.begin(), numbers.end());
      },
      [&](const SideTable& table) { *out.mutable_table() = EncodeRows(table, 0, 0); });
  return out;
}

v1::Step EncodeStep(const Step& step) {
  v1::Step out;
  out.set_name(step.name);
  out.mutable_inputs()->Assign(step.inputs.begin(), step.inputs.end());
  Match(
      step.action,
      [&](const StoredGraph& graph) { out.mutable_stored_graph()->set_name(graph.name); },
      [&](const RunAlgorithm& run) {
        v1::RunAlgorithm& action = *out.mutable_run_algorithm();
        action.set_algorithm(run.algorithm);
        for (const auto& [name, value] : run.options)
          (*action.mutable_options())[name] = EncodeOption(value);
      },
      [&](const TopRows& top) { *out.mutable_top_rows() = Encode(top); },
      [&](const PickTable& pick) { out.mutable_pick_table()->set_name(pick.name); },
      [&](const LargestComponent&) { out.mutable_largest_component(); },
      [&](const FilterEdges& filter) {
        *out.mutable_filter_edges()->mutable_choice() = Encode(filter.choice);
      },
      [&](const InducedSubgraph& induced) {
        EncodeOrigin(induced.vertices, *out.mutable_induced_subgraph()->mutable_vertices());
        *out.mutable_induced_subgraph()->mutable_choice() = Encode(induced.choice);
      });
  return out;
}

bool WriteVertices(const std::string& step, const std::string& option, const VertexList& list,
                   const Sink<v1::JobRequest>& sink) {
  for (std::size_t i = 0; i < list.ids.size();) {
    v1::JobRequest request;
    v1::MoreVertices& more = *request.mutable_more_vertices();
    more.set_step(step);
    more.set_option(option);
    for (std::size_t bytes = 0; i < list.ids.size() && bytes < kMessageBytes; ++i) {
      more.mutable_vertices()->add_ids(list.ids[i]);
      if (i < list.lines.size()) more.mutable_vertices()->add_lines(list.lines[i]);
      bytes += list.ids[i].size() + kValueBytes;
    }
    if (!sink(request)) return false;
  }
  return true;
}

bool WriteRows(const std::string& step, const std::string& option, const SideTable& table,
               const Sink<v1::JobRequest>& sink) {
  std::size_t rows = 0;
  for (const Column& column : table.columns) rows = std::max(rows, column.size());
  for (std::size_t first = 0, last = 0; first < rows; first = last) {
    for (std::size_t bytes = 0; last < rows && bytes < kMessageBytes; ++last) {
      for (const Column& column : table.columns) {
        const auto* const ids = std::get_if<Column::Text>(&column.values);
        bytes += kValueBytes + (ids != nullptr && last < ids->size() ? (*ids)[last].size() : 0);
      }
    }
    v1::JobRequest request;
    v1::MoreRows& more = *request.mutable_more_rows();
    more.set_step(step);
    more.set_option(option);
    *more.mutable_table() = EncodeRows(table, first, last);
    if (!sink(request)) return false;
  }
  return true;
}

void Append(const v1::SideTable& more, SideTable& table) {
  const auto is_alike = [](const v1::Column& a, const Column& b) {
    return a.has_text() == std::holds_alternative<Column::Text>(b.values);
  };
  if (!std::ranges::equal(more.columns(), table.columns, is_alike))
    Reject("more rows came for a table, but with other columns");
  for (int i = 0; Column & column : table.columns) {
    Column added = Decode(more.columns(i++));
    Match(column.values, [&]<typename Values>(Values& values) {
      std::ranges::move(std::get<Values>(added.values), std::back_inserter(values));
    });
  }
  table.lines.insert(table.lines.end(), more.lines().begin(), more.lines().end());
}

SideTable DecodeTable(const v1::SideTable& first) {
  SideTable table{.file = first.file(), .lines = {first.lines().begin(), first.lines().end()}};
  for (const v1::Column& column : first.columns()) table.columns.push_back(Decode(column));
  return table;
}

void Append(const v1::VertexList& more, VertexList& list) {
  list.ids.insert(list.ids.end(), more.ids().begin(), more.ids().end());
  list.lines.insert(list.lines.end(), more.lines().begin(), more.lines().end());
}

VertexList DecodeList(const v1::VertexList& first) {
  VertexList list{.file = first.file(), .first_may_be_header = first.first_may_be_header()};
  Append(first, list);
  return list;
}

OptionValue DecodeOption(const std::string& name, const v1::OptionValue& value) {
  switch (value.value_case()) {
    case v1::OptionValue::kFlag: return value.flag();
    case v1::OptionValue::kInteger: return value.integer();
    case v1::OptionValue::kNumber: return value.number();
    case v1::OptionValue::kVertices: return DecodeList(value.vertices());
    case v1::OptionValue::kTable: return DecodeTable(value.table());
    case v1::OptionValue::kNumbers:
      return std::vector(value.numbers().values().begin(), value.numbers().values().end());
    default: Reject("the option {} has no value", Quoted(name));
  }
}

Step DecodeStep(const v1::Step& step) {
  Step out{.name = step.name(), .inputs = {step.inputs().begin(), step.inputs().end()}};
  if (step.has_stored_graph()) {
    out.action = StoredGraph{step.stored_graph().name()};
  } else if (step.has_run_algorithm()) {
    RunAlgorithm run{.algorithm = step.run_algorithm().algorithm()};
    for (const auto& [name, value] : step.run_algorithm().options())
      run.options[name] = DecodeOption(name, value);
    out.action = std::move(run);
  } else if (step.has_top_rows()) {
    out.action = Decode(step.top_rows());
  } else if (step.has_pick_table()) {
    out.action = PickTable{step.pick_table().name()};
  } else if (step.has_largest_component()) {
    out.action = LargestComponent();
  } else if (step.has_filter_edges()) {
    out.action = FilterEdges{Decode(step.filter_edges().choice())};
  } else if (step.has_induced_subgraph()) {
    const v1::InducedSubgraph& induced = step.induced_subgraph();
    out.action = InducedSubgraph{DecodeList(induced.vertices()), Decode(induced.choice())};
  } else {
    Reject("the step {} has no action that this version knows", Quoted(step.name()));
  }
  return out;
}

template <typename Bulk>
Bulk& FindBulk(Job& job, const auto& more) {
  const auto step = std::ranges::find(job.steps, more.step(), &Step::name);
  if (step != job.steps.end() && BulkOf<Bulk>(*step).contains(more.option()))
    return *BulkOf<Bulk>(*step).at(more.option());
  Reject("more came for the option {} of the step {}, but the job has no such list or table",
         Quoted(more.option()), Quoted(more.step()));
}

}  // namespace

v1::SideTable Encode(const SideTable& table) { return EncodeRows(table, 0, table.lines.size()); }

v1::TopRows Encode(const TopRows& top) {
  v1::TopRows out;
  out.set_count(top.count);
  out.set_by(top.by);
  return out;
}

TopRows Decode(const v1::TopRows& top) { return {top.count(), top.by()}; }

v1::Choice Encode(const Choice& choice) {
  v1::Choice out;
  if (choice.at_least) out.set_at_least(*choice.at_least);
  if (choice.at_most) out.set_at_most(*choice.at_most);
  out.set_invert(choice.invert);
  out.set_by(choice.by);
  return out;
}

Choice Decode(const v1::Choice& choice) {
  return {choice.has_at_least() ? std::optional(choice.at_least()) : std::nullopt,
          choice.has_at_most() ? std::optional(choice.at_most()) : std::nullopt, choice.invert(),
          choice.by()};
}

void WriteJob(const Job& job, ExplainFormat format, const Sink<v1::JobRequest>& sink) {
  v1::JobRequest request;
  for (const Step& step : job.steps) *request.mutable_job()->add_steps() = EncodeStep(step);
  request.mutable_job()->mutable_outputs()->Assign(job.outputs.begin(), job.outputs.end());
  request.mutable_job()->mutable_graphs()->Assign(job.graphs.begin(), job.graphs.end());
  request.mutable_job()->set_request_id(job.request_id);
  if (format == ExplainFormat::kDot) request.set_explain_format(v1::EXPLAIN_FORMAT_DOT);
  if (!sink(request)) return;

  for (const Step& step : job.steps) {
    for (const auto& [option, list] : BulkOf<VertexList>(step)) {
      if (!WriteVertices(step.name, option, *list, sink)) return;
    }
    for (const auto& [option, table] : BulkOf<SideTable>(step)) {
      if (!WriteRows(step.name, option, *table, sink)) return;
    }
  }
}

JobRequest ReadJob(const Source<v1::JobRequest>& source) {
  v1::JobRequest request;
  if (!source(request) || !request.has_job()) Reject("the first message must hold the job");
  JobRequest result;
  for (const v1::Step& step : request.job().steps()) result.job.steps.push_back(DecodeStep(step));
  result.job.outputs = {request.job().outputs().begin(), request.job().outputs().end()};
  result.job.graphs = {request.job().graphs().begin(), request.job().graphs().end()};
  result.job.request_id = request.job().request_id();
  if (request.explain_format() == v1::EXPLAIN_FORMAT_DOT) result.format = ExplainFormat::kDot;

  while (source(request)) {
    if (request.has_more_rows()) {
      Append(request.more_rows().table(), FindBulk<SideTable>(result.job, request.more_rows()));
      continue;
    }
    if (!request.has_more_vertices()) Reject("only more vertices or rows may follow the job");
    Append(request.more_vertices().vertices(),
           FindBulk<VertexList>(result.job, request.more_vertices()));
  }
  return result;
}

}  // namespace edgewise::protocol
