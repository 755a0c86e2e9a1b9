// The start of the file is read three times: for the delimiter, for the columns, and for its edges.
// Where the rules settle a doubt in a way that may not be meant, the user gets a warning.
#include "graph/io/edge_list_reader.h"

#include <algorithm>
#include <set>

#include "common/errors.h"
#include "common/text.h"
#include "graph/io/delimiter.h"
#include "graph/io/row_reader.h"

namespace edgewise {
namespace {

constexpr std::size_t kSampleRows = 1001;  // A header, and a thousand rows to judge it by.

DelimiterGuess SampleDelimiter(LineReader& file) {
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
    for (std::size_t i = 0; i < reader.cells().filled_size(); ++i)
      row.emplace_back(reader.cells()[i]);
  }
  file.Rewind();
  return rows;
}

bool CallsItDirected(std::string_view comment) {
  const std::string text = Lowercase(comment);
  const std::size_t word = text.find("directed");
  return word != std::string::npos && (text[word - 1] < 'a' || text[word - 1] > 'z');
}

class EdgeListReader {
 public:
  EdgeListReader(LineReader& file, const ReadOptions& options, Findings& findings)
      : file_(file),
        options_(options),
        findings_(findings),
        guess_(options.delimiter ? DelimiterGuess{*options.delimiter} : SampleDelimiter(file)),
        rows_(file, guess_.delimiter) {}

  void ReadInto(GraphAssembler& graph) {
    const RowReader::CommentHandler on_comment = [this](std::string_view text) {
      CheckComment(text);
    };
    const std::vector<Row> sample = SampleRows(file_, guess_.delimiter);
    if (!rows_.Next(on_comment)) return;
    AtThisRow([&] { SettleLayout(sample); });
    if (!columns_.has_header) AtThisRow([&] { AddEdge(graph); });
    while (rows_.Next(on_comment)) AtThisRow([&] { AddEdge(graph); });
  }

 private:
  enum class Doubt : std::uint8_t { kDelimiter, kHeader, kWidth, kComment, kDirection };

  void AtThisRow(const auto& action) {
    try {
      action();
    } catch (const Error& error) {
      file_.RejectAt(rows_.line(), error.what());
    }
  }

  // Once for each kind in a file.
  template <typename... Args>
  void Warn(Doubt doubt, fmt::format_string<Args...> format, Args&&... args) {
    if (!voiced_.insert(doubt).second) return;
    findings_.warnings.push_back(
        file_.At(rows_.line(), fmt::format(format, std::forward<Args>(args)...)));
  }

  void SettleLayout(std::span<const Row> sample) {
    first_row_ = sample.front();
    first_line_ = rows_.line();
    ReadOptions options = options_;
    if (!options.header.has_value() && first_row_ == findings_.last_header) options.header = true;
    columns_ = ChooseColumns(sample, options);
    width_ = columns_.has_header ? rows_.cells().size() : first_row_.size();
    if (columns_.has_header) {
      rows_.TakeAsHeader();
      findings_.last_header = first_row_;
    }
    NoteLayout();
    if (guess_.rival) {
      Warn(Doubt::kDelimiter,
           "cells are taken to be separated by {}, but {} would fit too; --delimiter says which",
           DelimiterName(guess_.delimiter), DelimiterName(*guess_.rival));
    }
    if (columns_.may_have_header) {
      Warn(Doubt::kHeader,
           "this row has a word above a column of numbers, but is taken as an edge; pass --header "
           "or --no-header");
    }
  }

  std::string ColumnName(std::size_t column) const {
    return columns_.has_header && column < first_row_.size() ? Quoted(first_row_[column])
                                                             : std::to_string(column + 1);
  }

  void NoteLayout() {
    const auto note = [this](const std::string& text) {
      findings_.notes.push_back(fmt::format("{}: {}", file_.name(), text));
    };
    const std::string_view remedy =
        columns_.has_header ? " (--no-header if it is an edge)" : " (--header if it is one)";
    note(fmt::format("line {} is taken as {}{}", first_line_,
                     columns_.has_header ? "a header" : "an edge, not a header",
                     options_.header.has_value() ? "" : remedy));
    note(fmt::format("{} separate the cells; the ids are in columns {} and {}{}",
                     DelimiterName(guess_.delimiter), ColumnName(columns_.source),
                     ColumnName(columns_.target),
                     columns_.weight ? ", the weights in " + ColumnName(*columns_.weight) : ""));
    if (columns_.unused_weights) {
      note(fmt::format("column {} is left out; pass --weighted to use it as weights",
                       ColumnName(*columns_.unused_weights)));
    }
  }

  void CheckComment(std::string_view text) {
    if (!options_.directed.has_value() && CallsItDirected(text)) {
      Warn(Doubt::kDirection,
           "a comment calls the graph directed, but it is read as undirected; pass --directed or "
           "--undirected");
    }
    text = Trim(text);
    if (width_ > 0 && rows_.cells().size() == width_ && text.size() > 1 && !IsBlank(text[1])) {
      Warn(Doubt::kComment,
           "this is skipped as a comment, but looks like a row; an id that starts with {} needs "
           "double quotes",
           text.front());
    }
  }

  void AddEdge(GraphAssembler& graph) {
    const std::string_view source = Cell(columns_.source, "source");
    const std::string_view target = Cell(columns_.target, "target");
    CheckWidth();
    if (columns_.has_header) CheckAgainstHeader(source, target);
    graph.AddEdge(source, target, Weight(), rows_.line());
  }

  std::string_view Remedy() const {
    return rows_.line() == first_line_
               ? "if this row is a header, pass --header; if it is a title, put # before it"
               : "mend or remove the row";
  }

  std::string_view Cell(std::size_t column, std::string_view role) const {
    const Cells& cells = rows_.cells();
    if (column >= cells.size()) {
      Reject("the {} is missing: it belongs in column {}, but {} divide this row into {}; {}", role,
             column + 1, DelimiterName(cells.delimiter()), Counted(cells.size(), "cell"), Remedy());
    }
    if (cells[column].empty())
      Reject("the {} (column {}) is empty; {}", role, column + 1, Remedy());
    return cells[column];
  }

  std::optional<Decimal> Weight() const {
    if (!columns_.weight) return std::nullopt;
    const std::string_view text = Trim(Cell(*columns_.weight, "weight"));
    if (rows_.line() == first_line_ && !IsDecimal(text))
      Reject("the weight {} is not a finite number; {}", Quoted(text), Remedy());
    return ParseWeight(text);
  }

  // A surplus cell is the mark of a delimiter inside an id or a number. Only a header makes it
  // sure.
  void CheckWidth() {
    const std::size_t width = rows_.cells().filled_size();
    if (columns_.has_header && width > width_) {
      Reject(
          "this row has {}, but the header has {}; name every column, and put cells that hold {} "
          "in double quotes",
          Counted(width, "cell"), width_, DelimiterName(guess_.delimiter));
    }
    if (!columns_.has_header && width != width_ && !rows_.cells()[2].starts_with('{')) {
      Warn(Doubt::kWidth,
           "this row has {}, but line {} has {}; an id that holds {} needs double quotes",
           Counted(width, "cell"), first_line_, width_, DelimiterName(guess_.delimiter));
    }
  }

  void CheckAgainstHeader(std::string_view source, std::string_view target) {
    if (std::max(columns_.source, columns_.target) >= first_row_.size()) return;
    const std::string& source_name = first_row_[columns_.source];
    const std::string& target_name = first_row_[columns_.target];
    if (options_.header.has_value() && IsDecimal(source_name))
      return;  // Columns that are named by number.
    if (source == source_name && target == target_name) {
      Reject(
          "this row repeats the header; pass the parts as separate files, or --no-header if both "
          "rows are edges");
    }
    const auto is_name = [&](std::string_view id) {
      return id == source_name || id == target_name;
    };
    if (!options_.header.has_value() && (is_name(source) || is_name(target))) {
      Warn(Doubt::kHeader,
           "the id {} is also in line {}, which is taken as a header; pass --no-header if that is "
           "an edge, or else --header",
           Quoted(is_name(source) ? source : target), first_line_);
    }
  }

  LineReader& file_;
  const ReadOptions& options_;
  Findings& findings_;
  const DelimiterGuess guess_;
  RowReader rows_;
  Columns columns_;
  Row first_row_;
  std::uint64_t first_line_ = 0;
  std::size_t width_ = 0;  // Of the first row, once it is known.
  std::set<Doubt> voiced_;
};

}  // namespace

void ReadEdgeList(LineReader& file, const ReadOptions& options, GraphAssembler& graph,
                  Findings& findings) {
  graph.BeginFile(file.name());
  EdgeListReader(file, options, findings).ReadInto(graph);
}

}  // namespace edgewise
