// Three formats that give each vertex with its neighbours.
//
//   adjacency list     ash birch cedar           or, as NetworkX writes it with attributes:
//                                                ash 1
//                                                birch {'weight': 2}
//   Cytoscape's SIF    ash relation birch cedar
//   LGL                # ash
//                      birch 2                   the weight is optional
#include <algorithm>
#include <optional>

#include "common/errors.h"
#include "graph/io/declared.h"
#include "graph/io/format.h"
#include "graph/io/formats/weight_attribute.h"
#include "graph/io/line_reader.h"
#include "graph/io/table/attributes.h"
#include "graph/io/table/cells.h"
#include "graph/io/word_reader.h"

namespace edgewise::graph {
namespace {

constexpr std::size_t kOpeningBytes = 1U << 16U;

// A line may list more neighbours than a table has cells, so it is split as it is read.
class Names {
 public:
  Names(std::string_view line, char delimiter) : rest_(Trim(line)), cells_(delimiter) {}

  // Empty at the end of the line. It lasts until the next call.
  std::string_view Next() {
    while (!rest_.empty()) {
      if (const Cells::Outcome outcome = cells_.TakeOne(rest_); outcome != Cells::Outcome::kSplit)
        Reject("{}", Describe(outcome));
      if (!cells_[0].empty()) return cells_[0];
    }
    return {};
  }
  std::string_view rest() const { return Trim(rest_); }

 private:
  std::string_view rest_;
  Cells cells_;
};

// The edges from the vertex that was named last.
class Fan {
 public:
  Fan(LineReader& file, Reading& reading) : file_(file), reading_(reading), edges_(reading) {
    file.AllowLongLines();
    reading.graph.BeginFile(file.name());
  }

  void From(std::string_view id) { source_ = VertexOf(id); }
  void To(std::string_view id, std::optional<std::string_view> weight = std::nullopt) {
    edges_.Add({source_, VertexOf(id)}, weight, file_.number());
  }
  void Finish() && {
    std::move(edges_).AddToGraph(file_.name(), Direction::kUndirected, std::identity());
  }

 private:
  VertexId VertexOf(std::string_view id) { return reading_.graph.AddEnd(id, file_.number()); }

  LineReader& file_;
  Reading& reading_;
  DeclaredEdges edges_;
  VertexId source_ = 0;
};

// Its lines are unequal, so the one delimiter that they hold is taken, and two are refused.
char DelimiterOfList(LineReader& file) {
  std::optional<char> found;
  bool has_blanks = false;
  bool has_words = false;
  file.Mark();
  while (const std::optional<std::string_view> line = file.Next()) {
    if (LooksLikeComment(*line)) continue;
    const Row words = RowOf(*line, kBlanks);
    const bool has_quote = line->find('"') != std::string_view::npos;
    const bool has_space = line->find(' ') != std::string_view::npos;
    for (std::size_t i = 0; i < words.size() && !has_quote; ++i) {
      const std::string& word = words[i];
      if (word.find_first_of("({") == 0) continue;
      const std::size_t mark = word.find_first_of(",;");
      if (mark != std::string::npos) found = word[mark];
      has_words = has_words || !IsDecimal(word);
      has_blanks = has_blanks ||
                   (i + 1 < words.size() && has_space &&
                    word.find_last_of(",;:") != word.size() - 1 && !IsAttributes(words[i + 1]));
    }
    if (!found && line->find('\t') != std::string_view::npos) found = '\t';
  }
  file.Rewind();
  if (!found || (found == '\t' && (!has_words || !has_blanks))) return kBlanks;
  if (!has_blanks) return *found;
  Reject(
      "{0}: both {1} and blanks stand between its words.\n  If {1} separate the ids, pass "
      "--delimiter {2}. If blanks do, pass --delimiter blank.",
      file.name(), DelimiterName(*found), DelimiterWord(*found));
}

class AdjacencyListReader {
 public:
  AdjacencyListReader(LineReader& file, Reading& reading)
      : file_(file), options_(reading.options), fan_(file, reading) {
    file.SkipThrough(options_.skip_lines.value_or(0));
    delimiter_ = options_.delimiter ? *options_.delimiter : DelimiterOfList(file);
    file.Mark();
    for (std::optional<std::string_view> line; !has_attributes_ && (line = file.Next());)
      has_attributes_ = !IsSkipped(*line) && IsAttributes(CellOf(RowOf(*line, delimiter_), 1));
    file.Rewind();
  }

  void Read() && {
    file_.ForEachLine([this](std::string_view line) {
      if (!IsSkipped(line)) has_attributes_ ? ReadOneOfMany(line) : ReadList(line);
    });
    if (has_attributes_) neighbours_.Check(file_.name(), neighbours_read_);
    std::move(fan_).Finish();
  }

 private:
  bool IsSkipped(std::string_view line) const {
    return Trim(line).empty() || (options_.comments != false && LooksLikeComment(line));
  }

  void ReadList(std::string_view line) {
    // As in "ash: birch, cedar".
    const std::string_view first = WordReader(line).Next();
    const bool has_colon = first.size() > 1 && first.ends_with(':');
    Names names(has_colon ? Trim(line).substr(first.size()) : line, delimiter_);
    fan_.From(has_colon ? first.substr(0, first.size() - 1) : names.Next());
    for (std::string_view id = names.Next(); !id.empty(); id = names.Next()) {
      if (id.starts_with("{'") || id == "{}")
        Reject(
            "attributes stand among the neighbours; if each row is one edge, pass --format "
            "edgelist");
      fan_.To(id);
    }
  }

  void ReadOneOfMany(std::string_view line) {
    Names names(line, delimiter_);
    const std::string_view id = names.Next();
    if (neighbours_read_ == neighbours_.value) {
      fan_.From(id);
      WordReader count(names.rest());
      neighbours_ = {count.TakeCount("the count of neighbours", kMaxEdges), file_.number(),
                     "neighbour"};
      neighbours_read_ = 0;
      return count.ExpectEnd();
    }
    if (!IsAttributes(names.rest()))
      Reject("this should be a neighbour with its attributes, as line {} declares",
             neighbours_.line);
    fan_.To(id, FindAttribute(names.rest(), WeightName(options_)));
    ++neighbours_read_;
  }

  LineReader& file_;
  const ReadOptions& options_;
  Fan fan_;
  char delimiter_ = kBlanks;
  bool has_attributes_ = false;
  DeclaredCount neighbours_;  // Of the vertex whose lines are being read.
  std::uint64_t neighbours_read_ = 0;
};

// If the file has tabs, names may hold blanks.
void ReadSif(LineReader& file, Reading& reading) {
  Fan fan(file, reading);
  bool has_tabs = file.text().Peek(kOpeningBytes).find('\t') != std::string_view::npos;
  file.ForEachLine([&](std::string_view line) {
    if (Trim(line).empty() || Trim(line).starts_with("# ")) return;
    has_tabs = has_tabs || line.find('\t') != std::string_view::npos;
    if (line.starts_with('\t') && has_tabs) Reject("the source is empty; mend or remove the row");
    Names names(line, has_tabs ? '\t' : kBlanks);
    fan.From(names.Next());
    if (names.Next().empty()) return;
    if (names.rest().empty())
      Reject("the relation has no target; if each row is two ends, pass --format edgelist");
    for (std::string_view id = names.Next(); !id.empty(); id = names.Next()) fan.To(id);
  });
  std::move(fan).Finish();
}

void ReadLgl(LineReader& file, Reading& reading) {
  Fan fan(file, reading);
  bool has_source = false;
  file.ForEachLine([&](std::string_view line) {
    const bool is_source = Trim(line).starts_with('#');
    WordReader words(Trim(line).substr(is_source ? 1 : 0));
    if (is_source) {
      fan.From(words.Take("the vertex"));
      has_source = true;
    } else if (!words.empty()) {
      if (!has_source) Reject("an LGL file starts with a line such as '# name'");
      const std::string_view id = words.Next();
      fan.To(id, words.After(0));
    }
    words.ExpectEnd();
  });
  std::move(fan).Finish();
}

}  // namespace

constexpr Format kAdjacencyList = {
    .name = "adjacency-list",
    .endings = {".adjlist", ".multiline_adjlist"},
    .takes = Format::kDelimiter | Format::kWeightColumn | Format::kIds,
    .read = [](LineReader& file, Reading& reading) { AdjacencyListReader(file, reading).Read(); }};

constexpr Format kSif = {
    .name = "sif", .endings = {".sif"}, .takes = Format::kIds, .read = ReadSif};

constexpr Format kLgl = {
    .name = "lgl", .endings = {".lgl"}, .takes = Format::kIds, .read = ReadLgl};

}  // namespace edgewise::graph
