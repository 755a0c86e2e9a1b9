#include "graph/io/table/edge_list_reader.h"

#include <algorithm>
#include <array>

#include "common/errors.h"
#include "common/text.h"
#include "graph/io/declared.h"
#include "graph/io/format.h"
#include "graph/io/formats/matrix.h"
#include "graph/io/table/attributes.h"
#include "graph/io/table/dialect.h"
#include "graph/io/table/edge_list_writer.h"
#include "graph/io/table/names.h"
#include "graph/io/table/plain_rows.h"
#include "graph/io/table/row_reader.h"
#include "graph/io/table/weight_reader.h"
#include "graph/io/vertex_list.h"
#include "graph/io/word_reader.h"

namespace edgewise::graph {
namespace {

// Of one file, that the whole graph is asked about.
constexpr int kMostOddRows = 8;
constexpr std::string_view kCommentOrRow =
    "this line is like a comment, and like a row.\n  If such lines are comments, pass --comments. "
    "If they are rows, pass --no-comments.";

// SNAP's files say "# Directed graph". A comment that only has the word somewhere may mean
// anything.
bool CommentsSayDirected(const Sample& sample) {
  std::optional<Sample::Comment> mention;
  for (const Sample::Comment& comment : sample.comments) {
    std::string text = Lowercase(comment.text);
    std::ranges::replace_if(text, [](char c) { return (c < 'a' || c > 'z') && !IsDigit(c); }, ' ');
    WordReader words(text);
    const std::string_view first = words.Next();
    const std::string_view second = words.Next();
    if (first == "undirected") return false;
    if (first == "directed" &&
        std::ranges::count(
            std::array{"", "graph", "network", "node", "edges", "true", "weighted", "unweighted"},
            second) > 0)
      return true;
    if (!mention && (text + ' ').find(" directed ") != std::string::npos) mention = comment;
  }
  if (!mention) return false;
  Reject(
      "{}: line {}: the comment {} speaks of direction.\n  If the edges lead one way, pass "
      "--directed. If both, pass --undirected.",
      sample.file, mention->line, Quoted(mention->text));
}

class EdgeListReader {
 public:
  EdgeListReader(LineReader& file, const Sample& sample, const Layout& layout, Reading& reading)
      : file_(file),
        sample_(sample),
        layout_(layout),
        reading_(reading),
        options_(reading.options),
        body_(layout.BodyOf(sample)),
        rows_(file, sample.delimiter),
        weights_(DecimalMark()) {
    const auto has_numbers = [&](const Row& row) {
      return IsDecimal(CellOf(row, layout.source)) && IsDecimal(CellOf(row, layout.target));
    };
    const auto numbered = std::ranges::count_if(body_, has_numbers);
    has_numbers_ = numbered > 0 && numbered + 1 + numbered / 10 >= std::ssize(body_);
    expects_numbers_ = has_numbers_ && numbered >= 3 && options_.ids != IdRule::kExact;
    may_be_ragged_ = AreSaidToBeEdges(options_);
    if (reading.keeper.is_on()) kept_ = reading.keeper.of_rows().Columns(layout.NamesToKeep());
  }

  // Returns how many rows were edges.
  std::uint64_t Read(const std::function<void(std::string_view)>& on_comment) && {
    const RowReader::IsRow is_row = [&](std::string_view text) {
      if (IsRow(text)) return true;
      if (on_comment) on_comment(text);
      return false;
    };
    if (layout_.direction) typed_.emplace(reading_, DeclaredEdges::Keeps::kAll);
    if (layout_.has_header()) rows_.Next(is_row);
    PlainRows plain(file_, sample_.delimiter, layout_, weights_, reading_.graph);
    const bool may_be_plain = MayHavePlainRows();
    while (rows_.Next(is_row)) {
      try {
        AddEdge();
      } catch (const Error& error) {
        file_.RejectAt(rows_.line(), sample_.Show(error.what()));
      }
      count_ += 1 + (may_be_plain ? plain.ReadRun() : 0);
    }
    if (typed_)
      std::move(*typed_).AddToGraph(file_.name(), Direction::kUndirected, std::identity());
    if (const auto doubt = weights_.Doubt(sample_.delimiter)) sample_.Refuse(*doubt);
    if (layout_.names.empty() && !options_.header.has_value() && !may_be_ragged_ &&
        MayCountTheRest(sample_, count_ - 1)) {
      sample_.Refuse(fmt::format(
          "this row may count the vertices and the edges below it, or be an edge.\n  If it counts "
          "them, pass --skip-lines {}. If it is an edge, pass --no-header.",
          sample_.lines.front()));
    }
    return count_;
  }

 private:
  // A header of numbers could be taken for one, and so could a delimiter that is part of a number.
  bool MayHavePlainRows() const {
    const auto is_named_by_number = [&](std::size_t column) {
      return IsDecimal(CellOf(layout_.names, column));
    };
    const std::size_t last =
        std::max({layout_.source, layout_.target, reading_.weighted() ? *layout_.weight : 0});
    return has_numbers_ && !typed_ && !reading_.keeper.is_on() && last < layout_.width &&
           layout_.source != layout_.target && !is_named_by_number(layout_.source) &&
           !is_named_by_number(layout_.target) &&
           std::string_view(" \t,;|").find(sample_.delimiter) != std::string_view::npos;
  }

  std::optional<char> DecimalMark() const {
    if (options_.decimal_mark || !reading_.weighted()) return options_.decimal_mark;
    for (const Row& row : body_) {
      if (const auto mark = DecimalMarkOf(Trim(CellOf(row, *layout_.weight)))) return mark;
    }
    return std::nullopt;
  }

  // Of a line that starts with # or %.
  bool IsRow(std::string_view text) {
    if (options_.comments.has_value()) return !*options_.comments;
    if (!rows_.IsShapedAsRow(text, layout_.width)) return false;
    if (has_numbers_ && std::min(layout_.source, layout_.target) == 0) return false;
    const bool is_spaced = rows_.cells()[0].find(' ') == 1;
    if (rows_.line() < sample_.lines.front()) {
      const std::string_view other = rows_.cells()[1];
      const bool is_id = LooksLikeComment(other) || SampleColumn{body_, 0}.Has(other) ||
                         SampleColumn{body_, 1}.Has(other);
      if (!layout_.names.empty() || is_spaced || !is_id) return false;
    } else if (layout_.names.empty() || sample_.delimiter == kBlanks) {
      if (is_spaced) return false;
    } else if (!is_spaced) {
      return true;
    }
    file_.RejectAt(rows_.line(), sample_.Show(kCommentOrRow));
  }

  void AddEdge() {
    const std::string_view source = Id(layout_.source, "source");
    const std::string_view target = Id(layout_.target, "target");
    CheckWidth();
    if (layout_.has_header()) CheckAgainstHeader(source, target);
    const std::optional<Decimal> weight = Weight();
    GraphAssembler& graph = reading_.graph;
    if (count_ == 0 || (expects_numbers_ && (!IsDigit(source.front()) || !IsDigit(target.front()))))
      CheckIsEdge(source, target);
    if (!kept_.empty()) KeepCells();
    if (typed_) {
      return typed_->AddParsed(graph.AddEnds(source, target, rows_.line()), weight, rows_.line(),
                               WayOfType(rows_.cells()[*layout_.direction]));
    }
    graph.AddEdge(source, target, weight, rows_.line());
    reading_.keeper.EndLinkedRow();
  }

  void KeepCells() {
    Keeper& keeper = reading_.keeper;
    for (std::size_t i = 0; i < kept_.size(); ++i)
      keeper.of_rows().Set(kept_[i], keeper.row(), AsWritten(rows_.cells()[i]));
  }

  std::string_view AsWritten(std::string_view cell) const {
    return sample_.delimiter == kBlanks ? cell : Unguarded(cell);
  }

  std::string_view Cell(std::size_t column, std::string_view role) const {
    const Cells& cells = rows_.cells();
    if (column >= cells.size()) {
      Reject("the {} is missing: it belongs in column {}, but {} divide this row into {}{}", role,
             column + 1, DelimiterName(cells.delimiter()), Counted(cells.size(), "cell"),
             layout_.names.empty() && cells.size() == 1
                 ? ".\n  If each row is a vertex and its neighbours, pass --format adjacency-list."
                 : "");
    }
    if (cells[column].empty())
      Reject("the {} (column {}) is empty; mend or remove the row", role, column + 1);
    return cells[column];
  }

  std::string_view Id(std::size_t column, std::string_view role) const {
    return AsWritten(Cell(column, role));
  }

  std::optional<Decimal> Weight() {
    if (!reading_.weighted()) return std::nullopt;
    const std::string_view text = Trim(Cell(*layout_.weight, "weight"));
    if (!IsAttributes(text)) return weights_.Read(text);
    if (const auto value = FindAttribute(text, layout_.weight_key)) return ParseWeight(*value);
    Reject("{} has no {}; --weight-column names another key", Quoted(text),
           Quoted(layout_.weight_key));
  }

  // A surplus cell is the mark of a delimiter inside an id or a number. Below a header, a row may
  // leave off empty cells, if it could not have lost one in the middle.
  void CheckWidth() const {
    const Cells& cells = rows_.cells();
    if (cells.size() == layout_.width) return;
    const std::size_t width = cells.filled_size();
    if (!layout_.names.empty() && width > layout_.width) {
      Reject(
          "this row has {}, but the header has {}; name every column, and put cells that hold {} "
          "in double quotes",
          Counted(width, "cell"), layout_.width, DelimiterName(sample_.delimiter));
    }
    if (may_be_ragged_ || (layout_.names.empty() ? width == sample_.rows.front().size()
                                                 : sample_.delimiter != kBlanks))
      return;
    Reject("this row has {}, but line {} has {}. An id that holds {} needs double quotes.{}",
           Counted(width, "cell"), sample_.lines.front(), sample_.rows.front().size(),
           DelimiterName(sample_.delimiter),
           count_ == 1 && layout_.names.empty()
               ? fmt::format(
                     "{}\n  If that line is a title, or counts the others, pass --skip-lines {}.",
                     kListOrEdges, sample_.lines.front())
               : std::string(kListOrEdges));
  }

  void CheckAgainstHeader(std::string_view source, std::string_view target) const {
    const std::string_view source_name = CellOf(layout_.names, layout_.source);
    const std::string_view target_name = CellOf(layout_.names, layout_.target);
    const auto is_name = [&](std::string_view id) {
      return id == source_name || id == target_name;
    };
    if (!is_name(source) && !is_name(target)) return;
    if (rows_.cells().ToRow() == sample_.rows.front() && !IsDecimal(source_name))
      Reject(
          "this row repeats the header; pass the parts as separate files, or --no-header if both "
          "rows are edges");
    if (layout_.first_row == FirstRow::kHeaderUnlessItRecurs) {
      Reject("the id {} is also in line {}, which is like a header.{}",
             Quoted(is_name(source) ? source : target), sample_.lines.front(), kHeaderOrEdge);
    }
  }

  // A header, and a row of units or of totals, have words that no other row has.
  void CheckIsEdge(std::string_view source, std::string_view target) {
    if (count_ == 0 && layout_.first_row == FirstRow::kEdgeUnlessAlone)
      return DoubtIfAlone(
          source, target,
          fmt::format("this row may be a header, or an edge that touches no other.{}",
                      kHeaderOrEdge));
    const auto is_total = [](std::string_view id) {
      return IsMissing(id) || Lowercase(id) == "total" || Lowercase(id) == "sum";
    };
    const std::string message =
        "this row has words where the others have numbers.\n  If it is no edge, remove it. If it "
        "is one, pass --ids exact.";
    if (expects_numbers_ && (is_total(source) || is_total(target))) Reject("{}", message);
    const bool has_units =
        layout_.has_header() && layout_.weight && options_.ids != IdRule::kExact &&
        !IsMissing(rows_.cells()[*layout_.weight]) && !IsNumber(rows_.cells()[*layout_.weight]) &&
        SampleColumn{body_, *layout_.weight}.HasMostlyNumbers();
    const bool is_said = count_ == 0 && options_.header == false;
    if ((expects_numbers_ || has_units) && !is_said && !IsDecimal(source) && !IsDecimal(target) &&
        ++odd_rows_ <= kMostOddRows)
      DoubtIfAlone(source, target, message);
  }

  void DoubtIfAlone(std::string_view source, std::string_view target, std::string_view message) {
    reading_.lone_edges.emplace_back(reading_.graph.AddEnds(source, target, rows_.line()),
                                     file_.At(rows_.line(), sample_.Show(message)));
  }

  LineReader& file_;
  const Sample& sample_;
  const Layout& layout_;
  Reading& reading_;
  const ReadOptions& options_;
  const Rows body_;
  RowReader rows_;
  WeightReader weights_;
  std::vector<std::size_t> kept_;       // By column: the keeper's.
  std::optional<DeclaredEdges> typed_;  // Rows that state their direction wait until all have.
  bool has_numbers_ = false;            // For ids, in nearly all of the sample.
  bool expects_numbers_ = false;
  bool may_be_ragged_ = false;
  int odd_rows_ = 0;
  std::uint64_t count_ = 0;
};

std::string MannerOf(const Sample& sample, const Layout& layout) {
  return fmt::format("{} separate the cells, {}; ", DelimiterName(sample.delimiter),
                     layout.has_header()
                         ? fmt::format("below a header in line {}", sample.lines.front())
                         : "and the first row is an edge");
}

// Of a file in which the sample found none.
void CheckHasNoRow(LineReader& file, const Sample& sample, const ReadOptions& options,
                   const std::function<void(std::string_view)>& on_comment) {
  RowReader rows(file, sample.delimiter);
  const bool has_row = rows.Next([&](std::string_view text) {
    const auto is_edge = [&](char by) {
      const Row row = RowOf(text, by);
      return row.size() >= 2 && row[0].size() > 1 && !IsBlank(row[0][1]) &&
             !NamesIn(Trim(text).substr(1), row.size(), options);
    };
    if (!options.comments.has_value() && std::ranges::any_of(kDelimiters, is_edge))
      file.RejectAt(rows.line(), kCommentOrRow);
    if (on_comment) on_comment(text);
    return options.comments == false;
  });
  if (has_row)
    file.RejectAt(
        rows.line(),
        fmt::format("this first row stands too far down to be judged; pass --skip-lines {}",
                    rows.line() - 1));
}

}  // namespace

void ReadEdgeList(LineReader& file, Reading& reading,
                  const std::function<void(std::string_view)>& on_comment) {
  const ReadOptions& options = reading.options;
  const Sample sample = TakeSample(file, options, reading.findings.notes);
  if (sample.rows.empty()) {
    reading.edge_list_rows.push_back(0);
    return CheckHasNoRow(file, sample, options, on_comment);
  }
  Layout layout = LayOut(sample, options, reading.last_layout ? &*reading.last_layout : nullptr);
  if (layout.kind == TableKind::kMatrix) return ReadMatrix(file, sample, reading);
  if (layout.kind == TableKind::kVertices) return ReadTableOfVertices(file, sample, reading);

  if (!options.directed.has_value() && !layout.direction && CommentsSayDirected(sample))
    reading.is_called_directed = true;
  reading.SettleWeights(file.name(), layout.weight.has_value());
  reading.NoteLayout(file.name(), layout, MannerOf(sample, layout));
  if (layout.direction) {
    reading.BeginFile(file.name());
  } else {
    reading.BeginEdges(file.name(), reading.is_called_directed);
    if (reading.is_called_directed) reading.graph.DropDirectionIfSymmetric();
  }
  reading.edge_list_rows.push_back(EdgeListReader(file, sample, layout, reading).Read(on_comment));
  reading.last_layout = std::move(layout);
}

constexpr Format kEdgeList = {
    .name = "edgelist",
    .endings = {".csv", ".tsv", ".txt"},
    .takes = Format::kEveryTable,
    .read = [](LineReader& file, Reading& reading) { ReadEdgeList(file, reading); },
    .write = [](const LabeledGraph& graph, Output& out) { WriteEdgeList(graph, kBlanks, out); }};

}  // namespace edgewise::graph
