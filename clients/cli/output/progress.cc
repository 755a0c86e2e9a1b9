#include "clients/cli/output/progress.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/text.h"

namespace edgewise::cli {
namespace {

constexpr Duration kQuietStart = std::chrono::milliseconds(300);
constexpr Duration kLineInterval = std::chrono::seconds(10);
constexpr int kBarWidth = 30;
constexpr const char* kWipeLine = "\r\x1b[K";

}  // namespace

std::string FormatSeconds(double seconds) {
  const auto whole = std::llround(seconds);
  if (seconds < 10) return fmt::format("{:.2f} s", seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

std::vector<std::string> WhereStagesRan(const JobStatus& status) {
  std::vector<std::string> lines;
  if (std::ranges::all_of(status.stages, [](const StageShare& one) { return one.ran_on == "cpu"; }))
    return lines;
  for (const auto& [step, stage, ran_on, tasks] : status.stages) {
    lines.push_back(fmt::format(
        "{} ran {} on {}",
        Printable(stage.starts_with(step) ? stage : fmt::format("{} of {}", stage, step)),
        Counted(tasks, "task"),
        ran_on == "host" ? "the host's cores, having no version for cuda" : Printable(ran_on)));
  }
  return lines;
}

std::string Progress::Update(const JobStatus& status, Instant now) {
  if (HasEnded(status.state)) return Clear();
  const std::string text = Describe(status, now);
  if (now - began_ < kQuietStart) return {};
  if (on_terminal_) {
    showing_ = true;
    const std::string done(static_cast<std::size_t>(status.progress * kBarWidth), '#');
    return status.state == JobState::kQueued
               ? kWipeLine + text
               : fmt::format("{}[{:.<{}}] {}", kWipeLine, done, kBarWidth, text);
  }
  const bool waits_anew = status.waiting_for != std::exchange(last_wait_, status.waiting_for);
  if (!waits_anew && now - last_line_ < kLineInterval) return {};
  last_line_ = now;
  return text + '\n';
}

std::string Progress::Clear() { return std::exchange(showing_, false) ? kWipeLine : ""; }

std::string Progress::Describe(const JobStatus& status, Instant now) {
  if (status.state == JobState::kQueued) return "waiting for " + status.waiting_for;
  std::string text = fmt::format("{:.0f}% done", std::floor(100 * status.progress));
  if (const std::optional<double> seconds = pace_.SecondsLeft(status.progress, now)) {
    const double left = std::ceil(*seconds);
    text += left < 10 ? fmt::format(", {} s left", left)
                      : fmt::format(", {} left", FormatSeconds(left));
  }
  return text;
}

}  // namespace edgewise::cli
