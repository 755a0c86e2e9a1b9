// Lines or dots, with width and colour by score. Each has its row for a title, which a browser
// shows.
#include <numbers>

#include "clients/cli/output/cell.h"
#include "clients/cli/output/maps.h"
#include "common/columns.h"
#include "common/errors.h"
#include "common/text.h"
#include "graph/io/formats/graphml_writer.h"

namespace edgewise::cli {
namespace {

// In pixels.
constexpr double kLongerSide = 1000;
constexpr double kMargin = 20;
constexpr double kLegendWidth = 190;
constexpr double kLegendRow = 24;

struct Mark {
  graph::Shape shape;
  double score = 0;  // NaN if it has none that is finite.
  std::string title;
  std::size_t place = 0;  // Among the rows. Marks of equal score are drawn in that order.
};

std::string AsXmlText(std::string_view text) { return graph::XmlEscaped(Printable(text)); }

// From coordinates to pixels, with north at the top.
class Projection {
 public:
  explicit Projection(std::span<const Mark> marks) {
    bool are_degrees = true;
    for (const Mark& mark : marks) {
      are_degrees = are_degrees && FitsTheGlobe(mark.shape);
      for (const auto [x, y] : mark.shape.parts | std::views::join) {
        least_ = {std::min(least_.x, x), std::min(least_.y, y)};
        most_ = {std::max(most_.x, x), std::max(most_.y, y)};
      }
    }
    if (marks.empty()) least_ = most_ = {};
    // Meridians close in towards the poles.
    if (are_degrees) squeeze_ = std::cos((least_.y + most_.y) / 2 * std::numbers::pi / 180);
    const double extent = std::max((most_.x - least_.x) * squeeze_, most_.y - least_.y);
    if (!std::isfinite(extent)) Reject("the coordinates lie too far apart to be drawn");
    if (std::isnormal(extent)) extent_ = extent;
  }

  graph::Point operator()(graph::Point at) const {
    return {kMargin + (at.x - least_.x) * squeeze_ / extent_ * kLongerSide,
            kMargin + (most_.y - at.y) / extent_ * kLongerSide};
  }

  graph::Point far_corner() const { return (*this)({most_.x, least_.y}); }

 private:
  graph::Point least_{HUGE_VAL, HUGE_VAL};
  graph::Point most_{-HUGE_VAL, -HUGE_VAL};
  double squeeze_ = 1;
  double extent_ = 1;
};

// From scores to looks. Where most lie low, as those of betweenness do, it goes by their roots.
class ColourRamp {
 public:
  // They ascend.
  explicit ColourRamp(std::span<const Mark> scored)
      : thinning_(
            std::clamp(std::sqrt(3000.0 / static_cast<double>(scored.size() + 1)), 0.4, 1.0)) {
    if (scored.empty()) return;
    least_ = scored.front().score;
    most_ = scored.back().score;
    if (scored[scored.size() / 2].score - least_ < (most_ - least_) / 4) power_ = 2;
  }

  // For the legend, from the highest down. Those in between are rounded.
  std::vector<double> Samples() const {
    std::vector<double> samples = {most_};
    for (const double level : {0.75, 0.5, 0.25}) {
      const double step = std::pow(level, power_) * (most_ - least_);
      const double unit = std::pow(10, std::floor(std::log10(step)) - 1);
      if (std::isnormal(unit)) samples.push_back(std::round((least_ + step) / unit) * unit);
    }
    if (least_ < most_) samples.push_back(least_);
    return samples;
  }

  std::string StrokeOf(double score, bool is_dot) const {
    if (std::isnan(score))
      return is_dot ? R"(stroke="#999" stroke-width="2")"
                    : R"(stroke="#999" stroke-dasharray="2 4")";
    const double level =
        most_ > least_
            ? std::pow(std::clamp((score - least_) / (most_ - least_), 0.0, 1.0), 1 / power_)
            : 0.5;
    return fmt::format(R"(stroke="{}" stroke-width="{:.2f}")", ColourAt(level),
                       thinning_ * (is_dot ? 4 + 12 * level : 0.8 + 6 * level));
  }

 private:
  // It darkens all the way, so it also reads in grey, and to those who confuse hues.
  static std::string ColourAt(double level) {
    constexpr std::array<std::array<double, 3>, 5> kStops = {
        {{176, 196, 214}, {240, 170, 70}, {226, 92, 48}, {160, 24, 76}, {52, 10, 70}}};
    const double place = level * (kStops.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(place), kStops.size() - 2);
    std::string colour = "#";
    for (std::size_t i = 0; i < 3; ++i) {
      const double share = place - static_cast<double>(below);
      colour += fmt::format("{:02x}",
                            std::lround(std::lerp(kStops[below][i], kStops[below + 1][i], share)));
    }
    return colour;
  }

  const double thinning_;  // A crowded map has finer lines.
  double least_ = 0;
  double most_ = 0;
  double power_ = 1;
};

class SvgWriter final : public TableWriter {
 public:
  SvgWriter(graph::Output& out, std::string by) : out_(out), by_(std::move(by)) {}

  void Add(const RecordBatch& rows) override {
    const TypedColumn& scores = ScoresIn(rows);
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      graph::Shape shape = graph::ParseWkt(rows.columns.back().strings()[row]);
      const double score = NumberAt(scores, row);
      if (shape.parts.empty()) {
        ++unplaced_;
      } else {
        marks_.push_back({std::move(shape), std::isfinite(score) ? score : NAN, TitleOf(rows, row),
                          marks_.size()});
      }
    }
  }

  void Finish() override {
    std::ranges::sort(marks_, {}, [](const Mark& mark) {
      return std::pair(std::isnan(mark.score) ? -HUGE_VAL : mark.score, mark.place);
    });
    const auto scored = std::ranges::partition_point(
        marks_, [](const Mark& mark) { return std::isnan(mark.score); });
    const ColourRamp ramp({scored, marks_.end()});
    std::vector<double> samples = scored != marks_.end() ? ramp.Samples() : std::vector<double>();
    if (scored != marks_.begin()) samples.push_back(NAN);

    const Projection project(marks_);
    const double legend_x = project.far_corner().x + 2 * kMargin;
    const double legend_height = kLegendRow * static_cast<double>(samples.size() + 1);
    out_.Print(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" )"
               R"(viewBox="0 0 {0:.0f} {1:.0f}" font-family="sans-serif" font-size="13">)"
               "\n<title>{2}</title>\n"
               R"(<rect width="100%" height="100%" fill="white"/>)"
               "\n"
               R"(<g id="map" fill="none" stroke-linecap="round" stroke-linejoin="round">)"
               "\n",
               legend_x + std::max(kLegendWidth, 9.0 * static_cast<double>(by_.size())),
               std::max(project.far_corner().y, legend_height) + kMargin, AsXmlText(by_));
    for (const Mark& mark : marks_) Draw(mark, project, ramp);
    out_.Write("</g>\n");
    DrawLegend(legend_x, samples, ramp);
    out_.Write("</svg>\n");
    if (unplaced_ > 0)
      out_.Warn(Counted(unplaced_, "row has", "rows have") + " no geometry to draw");
  }

 private:
  // A score has a number after its name, if a kept column had taken that.
  const TypedColumn& ScoresIn(const RecordBatch& rows) {
    for (const std::string& name : {by_, by_ + "_2"}) {
      for (const TypedColumn& column : rows.columns) {
        if (std::holds_alternative<Strings>(column.values) || (!by_.empty() && column.name != name))
          continue;
        by_ = column.name;
        return column;
      }
    }
    Reject("the table has no column of numbers {}to choose the colours by",
           by_.empty() ? "" : Quoted(by_) + ' ');
  }

  static std::string TitleOf(const RecordBatch& rows, std::size_t row) {
    std::string title;
    for (const TypedColumn& column : std::span(rows.columns).first(rows.columns.size() - 1)) {
      const std::optional<Cell> cell = Cell::At(column, row);
      const std::string text = cell ? cell->Text() : "";
      if (text.empty()) continue;
      title += fmt::format("{}{}: {}", title.empty() ? "" : "&#10;", AsXmlText(column.name),
                           AsXmlText(text));
    }
    return title;
  }

  // A dot is a line of no length, with round caps.
  void Draw(const Mark& mark, const Projection& project, const ColourRamp& ramp) {
    out_.Write("<path d=\"");
    for (const std::vector<graph::Point>& points : mark.shape.parts) {
      for (char command = 'M'; const graph::Point point : points) {
        const auto [x, y] = project(point);
        out_.Print("{}{:.2f} {:.2f}", std::exchange(command, 'L'), x, y);
      }
    }
    const bool is_dot = mark.shape.is_point();
    out_.Print("{}\" {}><title>{}</title></path>\n", is_dot ? "h.01" : "",
               ramp.StrokeOf(mark.score, is_dot), mark.title);
  }

  void DrawLegend(double x, std::span<const double> samples, const ColourRamp& ramp) {
    const bool of_dots = !marks_.empty() && marks_.front().shape.is_point();
    out_.Print(R"svg(<g id="legend" transform="translate({:.0f} {})" stroke-linecap="round">)svg"
               "\n"
               R"(<text y="10" font-weight="bold">{}</text>)"
               "\n",
               x, kMargin, AsXmlText(by_));
    for (double y = 8; const double sample : samples) {
      y += kLegendRow;
      out_.Print(R"(<line x1="{}" x2="{}" y1="{}" y2="{}" {}/><text x="56" y="{}">{}</text>)"
                 "\n",
                 of_dots ? 24 : 4, of_dots ? 24.01 : 44, y, y, ramp.StrokeOf(sample, of_dots),
                 y + 4, LabelOf(sample));
    }
    out_.Write("</g>\n");
  }

  static std::string LabelOf(double score) {
    if (std::isnan(score)) return "no score";
    if (score >= 1000 && score < 1e15)
      return fmt::to_string(fmt::group_digits(std::llround(score)));
    return fmt::format("{:.4g}", score);
  }

  graph::Output& out_;
  std::string by_;
  std::vector<Mark> marks_;
  std::uint64_t unplaced_ = 0;
};

}  // namespace

std::unique_ptr<TableWriter> NewSvgWriter(graph::Output& out, std::string by) {
  return std::make_unique<SvgWriter>(out, std::move(by));
}

}  // namespace edgewise::cli
