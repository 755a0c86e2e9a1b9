#include "coordinator/dashboard/feed.h"

#include <cmath>
#include <nlohmann/json.hpp>
#include <random>
#include <utility>

#include "common/version.h"
#include "protocol/status_json.h"

namespace edgewise::coordinator {
namespace {

// To a tenth of a millisecond, which keeps the text short.
double Seconds(Duration duration) { return std::round(ToSeconds(duration) * 1e4) / 1e4; }

protocol::Json JsonOf(const Activity::Lane& lane, Instant began) {
  const std::optional<Activity::Departure>& departure = lane.departure;
  return {{"lane", lane.number},
          {"name", lane.hello.name},
          {"host", lane.hello.host},
          {"device", lane.hello.device},
          {"threads", lane.hello.threads},
          {"memory_limit", lane.hello.memory_limit},
          {"resident_bytes", lane.resident_bytes},
          {"tasks", lane.tasks},
          {"departure", departure ? protocol::Json{{"time", Seconds(departure->time - began)},
                                                   {"reason", departure->reason},
                                                   {"lost", departure->is_fault}}
                                  : protocol::Json()}};
}

protocol::Json JsonOf(const Column& column) {
  protocol::Json values = protocol::Json::array();
  if (const auto* const numbers = std::get_if<Column::Numbers>(&column.values)) {
    for (const double x : *numbers)
      values.push_back(std::isinf(x) ? protocol::Json("Infinity") : protocol::Json(x));
  } else {
    values = column.text();
  }
  return {{"name", column.name}, {"values", values}};
}

}  // namespace

Feed::Feed() : began_(Clock::now()), instance_(std::random_device()()) {}

std::string Feed::Describe(const Overview& overview) {
  protocol::Json json = {{"version", Version()},
                         {"instance", instance_},
                         {"now", Seconds(overview.now - began_)},
                         {"cluster", protocol::JsonOf(overview.cluster)},
                         {"reserved_bytes", overview.reserved_bytes},
                         {"spans_ever", overview.spans_ever}};
  for (const char* const list : {"graphs", "lanes", "spans", "jobs"})
    json[list] = protocol::Json::array();
  for (const GraphInfo& graph : overview.graphs) json["graphs"].push_back(protocol::JsonOf(graph));
  for (const auto& [name, lane] : overview.lanes) json["lanes"].push_back(JsonOf(lane, began_));
  for (const Activity::Span& span : overview.spans) {
    json["spans"].push_back({span.lane, Seconds(span.end - began_), Seconds(span.effort.time),
                             protocol::kFunctions[span.effort.function].name, ToString(span.job)});
  }

  const std::scoped_lock lock(mutex_);
  std::map<std::string, EtaEstimator> earlier = std::exchange(paces_, {});
  for (const JobStatus& job : overview.jobs) {
    std::optional<double> left;
    if (job.state == JobState::kRunning)
      left = (paces_[job.id] = earlier[job.id]).SecondsLeft(job.progress, overview.now);
    json["jobs"].emplace_back(protocol::JsonOf(job))["seconds_left"] =
        left ? protocol::Json(*left) : protocol::Json();
  }
  return protocol::Dump(json);
}

std::string Feed::Describe(const Summary& summary) {
  protocol::Json top = protocol::Json::array();
  for (const Column& column : summary.top.columns) top.push_back(JsonOf(column));
  const Histogram& histogram = summary.histogram;
  return protocol::Dump({{"rows", summary.rows},
                         {"logarithmic", histogram.is_logarithmic},
                         {"borders", histogram.borders},
                         {"counts", histogram.counts},
                         {"zeros", histogram.zeros},
                         {"missing", histogram.missing},
                         {"top", top}});
}

}  // namespace edgewise::coordinator
