#include "graph/io/table/dialect.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <ranges>
#include <utility>

#include "common/errors.h"
#include "common/text.h"
#include "graph/io/table/delimiter.h"
#include "graph/io/table/names.h"
#include "graph/io/table/row_reader.h"
#include "graph/io/table/weight_reader.h"

namespace edgewise::graph {
namespace {

constexpr std::size_t kMaxTitleLines = 30;

// Leaves them unread.
std::vector<Line> PeekLines(LineReader& file, std::string_view delimiters, bool has_comments) {
  std::vector<Cells> splitters(delimiters.begin(), delimiters.end());
  std::vector<Line> lines;
  bool follows_gap = false;
  file.Mark();
  for (std::optional<std::string_view> text; lines.size() < kSampleRows && (text = file.Next());) {
    const std::uint64_t number = file.number();
    if (IsRule(*text) || (has_comments && LooksLikeComment(*text))) continue;
    if (text->find_first_not_of(kDelimiters) == std::string_view::npos) {
      follows_gap = true;
      continue;
    }
    Line& line =
        lines.emplace_back(Line{std::string(*text), number, std::exchange(follows_gap, false)});
    // The delimiter is not known yet, so a quoted cell is taken to run on until the quotes pair up.
    const auto opens = [&](Cells& cells) {
      return cells.Split(line.text) == Cells::Outcome::kOpenQuote;
    };
    bool is_open = HasOddQuotes(line.text) && std::ranges::any_of(splitters, opens);
    for (; is_open && (text = file.Next()); is_open = !HasOddQuotes(*text))
      (line.text += '\n') += *text;
  }
  file.Rewind();
  return lines;
}

std::vector<Row> RowsOf(Lines lines, char delimiter) {
  std::vector<Row> rows;
  for (const Line& line : lines) rows.push_back(RowOf(line.text, delimiter));
  return rows;
}

// Whether it has numbers for ends, or a word for an end that the rows below it have too.
bool IsLikeAnEdge(Rows rows, std::size_t index) {
  Row ends = {std::string(CellOf(rows[index], 0)), std::string(CellOf(rows[index], 1))};
  if (IsNumber(ends[0]) && (ends[1].empty() || IsNumber(ends[1]))) return true;
  std::erase_if(ends, IsNumber);
  return std::ranges::any_of(rows.subspan(index + 1), std::bind_front(SharesAnEnd, ends));
}

struct Top {
  std::size_t index = 0;
  std::optional<char> delimiter;
};

// Whether the rows above this one, which names the ends, are a title.
bool HasTitleAbove(Rows rows, std::size_t header, bool is_clear, bool follows_gap) {
  // "u v" may be an edge itself.
  if (!is_clear && (IsLikeAnEdge(rows, header) || rows[0].size() == rows[header].size()))
    return false;
  const auto is_edge = [&](std::size_t i) { return rows[i].size() >= 2 && IsLikeAnEdge(rows, i); };
  return follows_gap || std::ranges::none_of(std::views::iota(0UL, header), is_edge);
}

std::optional<Top> AsNamingHeader(Lines lines, std::size_t i, char delimiter,
                                  const ReadOptions& options) {
  const Row names = RowOf(lines[i].text, delimiter);
  const bool is_clear = NamingOf(names, options) >= Naming::kClear;
  if (names.size() < 2 || (!is_clear && FindNamedEnds(names).empty())) return std::nullopt;
  const std::vector<Row> rows = RowsOf(lines, delimiter);
  const Rows below = Rows(rows).subspan(i + 1);
  const auto fits = [&](const Row& row) {
    return delimiter == kBlanks ? row.size() - names.size() <= 1 : row.size() >= 2;
  };
  if (!below.empty() && std::ranges::none_of(below, fits)) return std::nullopt;
  if (i > 0 && !HasTitleAbove(rows, i, is_clear, lines[i].follows_gap)) return std::nullopt;
  // Among rows with tabs, some may have been typed with spaces.
  return delimiter == '\t' && !std::ranges::all_of(below, fits) ? Top{i} : Top{i, delimiter};
}

// A header that names the ends says what the delimiter is, and that all above it is a title.
// Blanks come last, since they find "from" and "to" in many a sentence.
std::optional<Top> FindNamingHeader(Lines lines, std::size_t most, std::string_view delimiters,
                                    const ReadOptions& options) {
  for (const char delimiter : delimiters) {
    for (std::size_t i = 0; i < std::min(lines.size(), most + 1); ++i) {
      if (const std::optional<Top> top = AsNamingHeader(lines, i, delimiter, options)) return top;
    }
  }
  return std::nullopt;
}

// Without such a header, a title is lines of another width that are like no edge. It stands above
// an empty row, above ids that are numbers, or above what may be a header.
std::size_t CountTitleLines(Lines lines, char delimiter, const ReadOptions& options) {
  const std::vector<Row> rows = RowsOf(lines, delimiter);
  const std::size_t width = rows[rows.size() * 3 / 4].size();
  const auto is_title = [&](std::size_t i) {
    return rows[i].size() != width && !IsLikeAnEdge(rows, i) &&
           !NamesIn(lines[i].text, width, options);
  };
  std::size_t top = 0;
  while (top + 1 < rows.size() && top < kMaxTitleLines && is_title(top)) ++top;
  if (top == 0 || lines[top].follows_gap || lines[top - 1].text.starts_with("sep=")) return top;

  const bool has_numbers = IsDecimal(CellOf(rows.back(), 0)) && IsDecimal(CellOf(rows.back(), 1));
  const bool is_headed =
      options.header == true ||
      (NamingOf(rows[top], options) != Naming::kNone && !IsLikeAnEdge(rows, top)) ||
      (IsNumber(CellOf(rows.back(), 2)) && !IsNumber(CellOf(rows[top], 2))) ||
      CellOf(rows[top], 0).empty();
  const bool is_sentence = delimiter == kBlanks && has_numbers && rows[top - 1].size() > width;
  if (rows[top - 1].size() >= 2 && !is_sentence && !is_headed) --top;  // It is the header.
  return has_numbers || is_headed || (top > 0 && lines[top].follows_gap) ? top : 0;
}

enum class Content : std::uint8_t { kGraph, kSide };

Top FindTop(Lines lines, const std::string& file, std::string_view delimiters,
            const ReadOptions& options, Content content) {
  const std::size_t most = options.skip_lines || options.header == false ? 0 : kMaxTitleLines;
  const auto choose = [&](Lines table) {
    return options.delimiter ? Separation{*options.delimiter} : ChooseDelimiter(table, file);
  };
  std::optional<Top> top = FindNamingHeader(lines, most, delimiters, options);
  if (top && top->delimiter) return *top;
  if (!top) {
    const Lines later = lines.subspan(std::min(lines.size() / 2, kMaxTitleLines));
    top = Top{most > 0 ? CountTitleLines(lines, choose(later).delimiter, options) : 0};
  }
  const Lines table = lines.subspan(top->index);
  const auto [delimiter, rival] = choose(table);
  if (!rival) return {top->index, delimiter};
  Sample shown{.file = file, .rows = RowsOf(table, delimiter)};
  for (const Line& line : table) shown.lines.push_back(line.number);
  if (content == Content::kSide) {
    for (const char candidate : {delimiter, *rival}) {
      const Row last = RowOf(table.back().text, candidate);
      if (std::ranges::any_of(last | std::views::drop(1), IsNumber)) return {top->index, candidate};
    }
    shown.Refuse(fmt::format("both {}s and {}s split the rows evenly; put the ids in double quotes",
                             DelimiterWord(delimiter), DelimiterWord(*rival)));
  }
  shown.Refuse(
      fmt::format("both {0}s and {1}s split the rows evenly.\n  If {0}s separate the cells, pass "
                  "--delimiter {0}. If {1}s do, pass --delimiter {1}.",
                  DelimiterWord(delimiter), DelimiterWord(*rival)));
}

void ReadRows(LineReader& file, const ReadOptions& options, Sample& sample) {
  RowReader rows(file, sample.delimiter);
  bool has_header = false;
  const auto is_row = [&](std::string_view text) {
    if (options.comments.has_value() ? !*options.comments
                                     : has_header && rows.IsShapedAsRow(text, sample.first_width))
      return true;
    if (sample.comments.size() < kSampleRows)
      sample.comments.push_back({std::string(text), rows.line()});
    return false;
  };
  file.Mark();
  // A row that does not split is left for the reader to refuse.
  while (sample.rows.size() < kSampleRows && rows.TryNext(is_row) == Cells::Outcome::kSplit) {
    sample.rows.push_back(rows.cells().ToRow());
    sample.lines.push_back(rows.line());
    if (sample.rows.size() > 1) continue;
    sample.first_width = rows.cells().size();
    const Row& first = sample.rows.front();
    has_header = sample.delimiter != kBlanks &&
                 (NamingOf(first, options) == Naming::kAskedFor || !FindNamedEnds(first).empty());
  }
  sample.is_whole = file.is_at_end();
  file.Rewind();
}

Sample SampleOf(LineReader& file, const ReadOptions& options, Content content, Remarks& notes) {
  file.SkipThrough(options.skip_lines.value_or(0));
  const std::string_view delimiters =
      options.delimiter ? std::string_view(&*options.delimiter, 1) : kDelimiters;
  const std::vector<Line> lines = PeekLines(file, delimiters, options.comments != false);
  const Top top = lines.empty() ? Top() : FindTop(lines, file.name(), delimiters, options, content);
  if (top.index > 0) {
    file.SkipThrough(lines[top.index - 1].number +
                     std::ranges::count(lines[top.index - 1].text, '\n'));
    notes.Add(file.name(),
              fmt::format("what stands above line {} is a title", lines[top.index].number));
  }
  Sample sample{.file = file.name(), .delimiter = top.delimiter.value_or(delimiters.back())};
  ReadRows(file, options, sample);
  return sample;
}

}  // namespace

Sample TakeSample(LineReader& file, const ReadOptions& options, Remarks& notes) {
  return SampleOf(file, options, Content::kGraph, notes);
}

Sample TakeSideSample(LineReader& file) {
  Remarks unused;
  return SampleOf(file, {.skip_lines = 0, .comments = true}, Content::kSide, unused);
}

}  // namespace edgewise::graph
