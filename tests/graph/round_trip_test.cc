// Seeded random graphs come back as they were, however they are written.
#include <fmt/ranges.h>

#include <map>
#include <random>

#include "common/text.h"
#include "graph/io/sources/encoding.h"
#include "tests/graph/reading.h"

namespace edgewise::test {
namespace {

using Texts = std::vector<std::string>;

constexpr int kSeeds = 400;

class Dice {
 public:
  explicit Dice(int seed) : random_(seed) {}

  std::size_t Below(std::size_t bound) { return random_() % bound; }
  bool Toss() { return Below(2) == 0; }
  std::string Pick(const Texts& words) { return words[Below(words.size())]; }

  std::string AwkwardId() {
    std::string id;
    for (std::size_t pieces = 1 + Below(3); pieces > 0; --pieces) {
      id += Pick({"7",  "007", "NA", "u", "v", "source", "target", " ",      "\t",        ",",
                  ";",  "|",   "\"", "'", "#", "%",      "\n",     "&",      "&amp;",     "<",
                  "\\", "{}",  "[",  "=", "*", "1.0",    "\u00E9", "\u8868", "\U0001F600"});
    }
    return id;
  }

  std::string Weight() {
    return fmt::format("{}{}", Below(3000), Pick({"", ".5", ".25", ".125", ".0001"}));
  }

 private:
  std::mt19937 random_;
};

Graph RandomGraph(Dice& dice, const GraphOptions& options, bool has_ids) {
  GraphBuilder builder(options);
  Texts ids(1 + dice.Below(8));
  for (int number = 0; std::string & id : ids) {
    id = has_ids ? dice.AwkwardId() : std::to_string(++number);
    builder.AddVertex(id);
  }
  for (std::size_t edges = dice.Below(12); edges > 0; --edges) {
    const std::string source = dice.Pick(ids);
    const std::string target = dice.Pick(ids);
    const std::string weight = dice.Weight() + dice.Pick({"", "", "", "e-30", "333333333333333"});
    options.weighted ? builder.AddEdge(source, target, weight) : builder.AddEdge(source, target);
  }
  return builder.Build();
}

void ExpectRoundTrip(const graph::Format& format, int seed) {
  Dice dice(seed);
  const GraphOptions options{dice.Toss() && &format != &graph::kMetis, dice.Toss(), dice.Toss(),
                             IdRule::kExact};
  const bool has_ids =
      &format != &graph::kMatrixMarket && &format != &graph::kMetis && &format != &graph::kDimacs;
  const Graph graph = RandomGraph(dice, options, has_ids);
  const std::string text = Written(format, graph);
  SCOPED_TRACE(fmt::format("{}, seed {}:\n{}", format.name, seed, text));

  ReadOptions flags{.weighted = options.weighted && graph.info().edges > 0,
                    .multigraph = options.multigraph,
                    .ids = IdRule::kExact};
  if (&format == &graph::kMatrixMarket) flags.zero_edges = true;
  const char* const name = &format == &graph::kMetis ? "g.graph" : "g";
  ASSERT_NO_THROW(Read(text, flags, name));
  const ReadResult read = Read(text, flags, name);
  EXPECT_EQ(read.format, format.name);
  EXPECT_EQ(SortedEdges(read.graph), SortedEdges(graph));
  if (&format == &graph::kEdgeList) return;
  EXPECT_EQ(read.graph.info().directed, options.directed);
  if (format.is_columnar) return;  // It lists only edges.
  EXPECT_EQ(Ids(read), Ids({graph}));
}

TEST(RoundTrip, ThroughEveryFormatThatCanBeWritten) {
  for (const graph::Format* format : graph::AllFormats()) {
    for (int seed = 0; seed < kSeeds && format->write != nullptr && !HasFailure(); ++seed)
      ExpectRoundTrip(*format, seed);
  }
}

// One way to save a table. It shares no code with the product's writers.
class Habit {
 public:
  explicit Habit(Dice& dice)
      : dice_(dice),
        delimiter_(dice.Pick({",", ";", "|", "\t", " ", "  "})),
        padding_(dice.Pick({"", "", " "})),
        ending_(dice.Pick({"", "", delimiter_}) + dice.Pick({"\n", "\r\n", "\r"})),
        quotes_all_(dice.Toss()),
        has_decimal_commas_(dice.Toss()),
        turn_(static_cast<std::ptrdiff_t>(dice.Below(3))) {}

  std::string Top() {
    const std::string pair = dice_.Pick({"Source/Target", "FROM/TO", "src/dst", "node_1/node_2"});
    return dice_.Pick({"", "Roads of the north" + ending_ + ending_, "# Exported" + ending_}) +
           Row(pair.substr(0, pair.find('/')), pair.substr(pair.find('/') + 1), "Weight");
  }

  std::string Row(const std::string& source, const std::string& target, std::string weight) {
    if (has_decimal_commas_) std::ranges::replace(weight, '.', ',');
    Texts cells = {Cell(source), Cell(target), Cell(weight)};
    std::ranges::rotate(cells, cells.begin() + turn_);
    return fmt::format("{}{}", fmt::join(cells, delimiter_), ending_) +
           (dice_.Below(5) == 0 ? ending_ : "");
  }

 private:
  std::string Cell(std::string text) const {
    // The reader takes one apostrophe off a formula.
    const bool is_formula =
        text.starts_with('\'') &&
        text.find_first_not_of(" \t\n", text.find_first_not_of('\'')) == text.find('=');
    if (is_formula && text.find('=') != std::string::npos && delimiter_[0] != ' ')
      text.insert(0, "'");
    const std::string special = delimiter_ + "\"\n\t" + (delimiter_[0] == ' ' ? "#%{" : "{");
    if (!quotes_all_ && !text.starts_with("# ") && !text.starts_with("% ") &&
        text.find_first_of(special) == std::string::npos && Trim(text) == text)
      return padding_ + text + padding_;
    std::string quoted = "\"";
    for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
    return padding_ + quoted + '"' + padding_;
  }

  Dice& dice_;
  std::string delimiter_;
  std::string padding_;
  std::string ending_;
  bool quotes_all_;
  bool has_decimal_commas_;
  std::ptrdiff_t turn_;  // Of the columns.
};

std::string AsUtf16(std::string_view text) {
  std::u16string units = u"\uFEFF";
  while (!text.empty()) {
    const char32_t code = graph::TakeCharacter(text);
    if (code > 0xFFFF) units += static_cast<char16_t>(0xD7C0 + (code >> 10U));
    units += static_cast<char16_t>(code > 0xFFFF ? 0xDC00 + (code & 0x3FFU) : code);
  }
  return {reinterpret_cast<const char*>(units.data()), 2 * units.size()};
}

TEST(RoundTrip, ThroughEveryWayToSaveATable) {
  for (int seed = 0; seed < 5 * kSeeds && !HasFailure(); ++seed) {
    Dice dice(seed);
    Habit habit(dice);
    GraphBuilder builder({.weighted = true, .ids = IdRule::kExact});
    std::string text = habit.Top();
    // The last weight shows which decimal mark the others have.
    for (std::size_t rows = 1 + dice.Below(8); rows > 0; --rows) {
      const Texts row = {dice.AwkwardId(), dice.AwkwardId(), rows == 1 ? "0.5" : dice.Weight()};
      builder.AddEdge(row[0], row[1], row[2]);
      text += habit.Row(row[0], row[1], row[2]);
    }
    SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, text));
    const std::string bytes =
        dice.Pick({text, std::string(graph::kByteOrderMark) + text, AsUtf16(text)});
    EXPECT_NO_THROW(EXPECT_EQ(Edges(bytes, {.weighted = true, .ids = IdRule::kExact}),
                              Edges({builder.Build()})));
  }
}

// Enough rows for repeats to be merged in many buckets, with ids that are found in all three ways.
TEST(Repeats, AreMergedAsAPlainMapWould) {
  Dice dice(1);
  Texts ids(400);
  for (std::size_t i = 0; i < ids.size(); ++i)
    ids[i] = dice.Pick({"", "0", "v"}) + std::to_string(i * i * i * (i % 2 == 0 ? 1 : i));
  std::map<std::pair<std::string, std::string>, std::size_t> first_rows;
  std::vector<std::tuple<std::string, std::string, std::size_t>> kept;
  std::string text;
  for (int row = 0; row < 60'000; ++row) {
    const std::string source = dice.Pick(ids);
    const std::string target = dice.Pick(ids);
    const std::size_t weight = 1 + dice.Below(9);
    text += fmt::format("{} {} {}\n", source, target, weight);
    const auto [first, is_new] = first_rows.emplace(std::minmax(source, target), kept.size());
    if (is_new) kept.emplace_back(source, target, weight);
    std::get<2>(kept[first->second]) = std::min(std::get<2>(kept[first->second]), weight);
  }
  std::string expected;
  for (const auto& [source, target, weight] : kept)
    expected += fmt::format("{}>{}:{} ", source, target, weight);
  const ReadResult read = Read(text, {.weighted = true});
  EXPECT_TRUE(Edges(read) + ' ' == expected);
  EXPECT_EQ(read.repeated_edges, 60'000 - kept.size());
}

}  // namespace
}  // namespace edgewise::test
