// The start of the file is read three times: for the delimiter, for the columns, and for its edges.
#include "graph/io/edge_list_reader.h"

#include <algorithm>

#include "common/errors.h"
#include "common/text.h"
#include "graph/io/cells.h"
#include "graph/io/columns.h"
#include "graph/io/delimiter.h"

namespace edgewise {
namespace {

constexpr std::size_t kSampleRows = 1001;  // A header, and a thousand rows to judge it by.

// The rows of a file that hold data, split into cells.
class RowReader {
 public:
  RowReader(LineReader& file, char delimiter) : file_(file), cells_(delimiter) {}

  const Cells& cells() const { return cells_; }
  // Where the row begins; a quoted cell may run on.
  std::uint64_t line() const { return line_; }
  // The first comment that calls the graph directed.
  std::optional<std::uint64_t> directed_comment() const { return directed_comment_; }

  // From here on, a line with as many cells as the current row is data, even if it starts with #.
  void TakeAsHeader() {
    if (cells_.delimiter() != kBlanks) header_cells_ = cells_.size();
  }

  bool Next() {
    while (const std::optional<std::string_view> text = file_.Next()) {
      line_ = file_.number();
      if (IsComment(*text)) {
        NoteComment(*text);
        continue;
      }
      Split(*text);
      if (cells_.filled_size() > 0) return true;
    }
    return false;
  }

 private:
  bool IsComment(std::string_view text) {
    return LooksLikeComment(text) &&
           (cells_.Split(text) != Cells::Outcome::kSplit || cells_.size() != header_cells_);
  }

  void NoteComment(std::string_view text) {
    if (directed_comment_) return;
    const std::string comment = Lowercase(text);
    const std::size_t word = comment.find("directed");
    if (word != std::string::npos && (comment[word - 1] < 'a' || comment[word - 1] > 'z')) {
      directed_comment_ = line_;
    }
  }

  void Split(std::string_view text) {
    Cells::Outcome outcome = cells_.Split(text);
    if (outcome == Cells::Outcome::kOpenQuote) joined_ = text;
    while (outcome == Cells::Outcome::kOpenQuote && joined_.size() < kMaxIdBytes) {
      const std::optional<std::string_view> more = file_.Next();
      if (!more) break;
      (joined_ += '\n') += *more;
      if (more->find('"') != std::string_view::npos) outcome = cells_.Split(joined_);
    }
    if (outcome != Cells::Outcome::kSplit) file_.RejectAt(line_, Describe(outcome));
  }

  LineReader& file_;
  Cells cells_;
  std::string joined_;
  std::uint64_t line_ = 0;
  std::optional<std::size_t> header_cells_;
  std::optional<std::uint64_t> directed_comment_;
};

char SampleDelimiter(LineReader& file) {
  std::vector<std::string> lines;
  file.Mark();
  while (lines.size() < kSampleRows) {
    const std::optional<std::string_view> line = file.Next();
    if (!line) break;
    if (!Trim(*line).empty() && !LooksLikeComment(*line)) lines.emplace_back(*line);
  }
  file.Rewind();
  return DetectDelimiter(lines, file.name());
}

std::vector<Row> SampleRows(LineReader& file, char delimiter) {
  std::vector<Row> rows;
  file.Mark();
  for (RowReader reader(file, delimiter); rows.size() < kSampleRows && reader.Next();) {
    Row& row = rows.emplace_back();
    for (std::size_t i = 0; i < reader.cells().filled_size(); ++i) {
      row.emplace_back(reader.cells()[i]);
    }
  }
  file.Rewind();
  return rows;
}

class EdgeListReader {
 public:
  EdgeListReader(LineReader& file, const ReadOptions& options, Remarks& remarks)
      : file_(file),
        options_(options),
        remarks_(remarks),
        rows_(file, options.delimiter ? *options.delimiter : SampleDelimiter(file)) {}

  void ReadInto(GraphAssembler& graph) {
    const std::vector<Row> sample = SampleRows(file_, rows_.cells().delimiter());
    if (!rows_.Next()) return;
    first_line_ = rows_.line();
    AtThisRow([&] { columns_ = ChooseColumns(sample, options_); });
    width_ = columns_.has_header ? rows_.cells().size() : rows_.cells().filled_size();
    if (columns_.has_header) rows_.TakeAsHeader();
    NoteLayout();

    for (bool more = !columns_.has_header || rows_.Next(); more; more = rows_.Next()) {
      AtThisRow([&] { AddEdge(graph); });
    }
    if (rows_.directed_comment() && !options_.directed.has_value()) {
      remarks_.warnings.push_back(file_.At(
          *rows_.directed_comment(),
          "a comment calls the graph directed, but it is read as undirected; pass --directed or "
          "--undirected"));
    }
  }

 private:
  void AtThisRow(const auto& action) {
    try {
      action();
    } catch (const Error& error) {
      file_.RejectAt(rows_.line(), error.what());
    }
  }

  void NoteLayout() {
    const std::string_view role = columns_.has_header ? "a header" : "an edge";
    const std::string_view remedy =
        columns_.has_header ? " (--no-header if it is an edge)" : " (--header if it is one)";
    remarks_.notes.push_back(fmt::format(
        "{}: cells are separated by {}; line {} is taken as {}{}{}", file_.name(),
        DelimiterName(rows_.cells().delimiter()), first_line_, role,
        columns_.has_header ? "" : ", not a header", options_.header.has_value() ? "" : remedy));
    if (columns_.unused_weights) {
      remarks_.notes.push_back(
          fmt::format("{}: column {} is left out; pass --weighted to use it as weights",
                      file_.name(), *columns_.unused_weights + 1));
    }
  }

  void AddEdge(GraphAssembler& graph) {
    const std::string_view source = Cell(columns_.source, "source");
    const std::string_view target = Cell(columns_.target, "target");
    CheckWidth();
    graph.AddEdge(source, target, Weight(), rows_.line());
  }

  std::string_view Cell(std::size_t column, std::string_view role) const {
    const Cells& cells = rows_.cells();
    if (column >= cells.size()) {
      Reject(
          "the {} is missing: it belongs in column {}, but {} divide this row into {}; mend or "
          "remove the row",
          role, column + 1, DelimiterName(cells.delimiter()), Counted(cells.size(), "cell"));
    }
    if (cells[column].empty()) {
      Reject("the {} (column {}) is empty; fill it in or remove the row", role, column + 1);
    }
    return cells[column];
  }

  std::optional<Decimal> Weight() const {
    if (!columns_.weight) return std::nullopt;
    const std::string_view text = Trim(Cell(*columns_.weight, "weight"));
    if (rows_.line() == first_line_ && !IsDecimal(text)) {
      Reject("the weight {} is not a finite number; if this row is a header, pass --header",
             Quoted(text));
    }
    return ParseWeight(text);
  }

  // A surplus cell is the mark of a delimiter inside an id or a number. Only a header makes it
  // sure.
  void CheckWidth() {
    const std::size_t width = rows_.cells().filled_size();
    if (columns_.has_header && width > width_) {
      Reject("this row has {}, but the header has {}; put cells that hold {} in double quotes",
             Counted(width, "cell"), width_, DelimiterName(rows_.cells().delimiter()));
    }
    if (!columns_.has_header && width != width_ && !warned_of_width_) {
      warned_of_width_ = true;
      remarks_.warnings.push_back(file_.At(
          rows_.line(),
          fmt::format(
              "this row has {}, but line {} has {}; an id that holds {} needs double quotes",
              Counted(width, "cell"), first_line_, width_,
              DelimiterName(rows_.cells().delimiter()))));
    }
  }

  LineReader& file_;
  const ReadOptions& options_;
  Remarks& remarks_;
  RowReader rows_;
  Columns columns_;
  std::uint64_t first_line_ = 0;
  std::size_t width_ = 0;  // Of the first row.
  bool warned_of_width_ = false;
};

}  // namespace

void ReadEdgeList(LineReader& file, const ReadOptions& options, GraphAssembler& graph,
                  Remarks& remarks) {
  graph.BeginFile(file.name());
  EdgeListReader(file, options, remarks).ReadInto(graph);
}

}  // namespace edgewise
