// Whether the first row is a header, and what the columns are called.
#include <algorithm>

#include "common/errors.h"
#include "common/text.h"
#include "graph/io/table/names.h"
#include "graph/io/table/rules.h"
#include "graph/io/table/weight_reader.h"
#include "graph/numbering.h"

namespace edgewise::graph {
namespace {

// Whether ids are spelled like this name, as v3 is like v1, c like a, and TP53 like BRCA1.
bool AreIdsLike(std::string_view name, Rows body) {
  const auto stem = [](std::string_view id) {
    return id.substr(0, IsDigit(id.back()) ? id.find_last_not_of("0123456789") + 1 : id.size() - 1);
  };
  const auto is_code = [](std::string_view id) {
    return id.size() > 3 && IsDigit(id.back()) &&
           std::ranges::none_of(id, [](char c) { return c >= 'a' && c <= 'z'; });
  };
  const auto is_like = [&](std::string_view id) {
    return !name.empty() && !id.empty() && !IsNumber(id) &&
           (stem(id) == stem(name) || (is_code(id) && is_code(name)));
  };
  return std::ranges::any_of(
      body, [&](const Row& row) { return is_like(CellOf(row, 0)) || is_like(CellOf(row, 1)); });
}

bool NamesGeometry(const Row& row) {
  return std::ranges::count(row, "geometry", Folded) + std::ranges::count(row, "wkt", Folded) > 0;
}

// What the rows below say of the first.
struct Signs {
  Signs(const Row& first, Rows body) {
    for (std::size_t c = 0; c < first.size(); ++c) {
      const bool is_number = IsNumber(first[c]);
      const bool is_above_numbers = SampleColumn{body, c}.HasOnlyNumbers();
      if (is_number && (is_above_numbers || body.empty())) number = true;
      if (!is_number && is_above_numbers && !IsMissing(first[c])) word = c;
    }
    recurs = std::ranges::any_of(
        body, [&](const Row& row) { return row != first && SharesAnEnd(row, first); });
  }

  std::optional<std::size_t> word;  // The last column in which it has a word above numbers.
  bool number = false;              // It has a number above numbers.
  bool recurs = false;              // One of its ends does.
};

// Whether names make it a header, whatever else it shows. Beside a pair, any other word is a name.
bool IsHeaderByNames(const Row& first, Rows body, Naming naming, const Signs& signs) {
  const bool is_wide = first.size() > 2;
  if (naming == Naming::kAskedFor) return true;
  if (first[0].empty() && !SampleColumn{body, 0}.IsEmpty()) return true;  // That of row numbers.
  if (naming != Naming::kNone && signs.word >= 2) return true;
  if (naming == Naming::kClear) return (signs.word || !signs.number) && (is_wide || !signs.recurs);
  return body.empty() && is_wide && !signs.number && !FindNamedEnds(first).empty();
}

// Nothing, if there is as much to be said for either.
std::optional<FirstRow> JudgeFirstRow(const Row& first, Rows body, Naming naming) {
  using enum FirstRow;
  const Signs signs(first, body);
  const auto [word, number, recurs] = signs;
  const FirstRow header =
      first.size() > 2 || naming == Naming::kAskedFor ? kHeader : kHeaderUnlessItRecurs;
  if (IsHeaderByNames(first, body, naming, signs)) return header;
  if (body.empty() || (number && recurs)) return kEdge;

  const bool has_words_for_ends = !IsNumber(first[0]) && !IsNumber(CellOf(first, 1));
  const bool is_like_header =
      naming == Naming::kClear || (word && has_words_for_ends && (word >= 2 || !recurs));
  if (is_like_header) return number || recurs ? std::nullopt : std::optional(header);
  // pandas puts 0, 1 and 2 above columns that have no names.
  const bool may_number_columns = AreNumbered(first) && !IsNumber(body.back()[0]);
  if (recurs || (number && !may_number_columns)) return kEdge;
  const bool is_header =
      word || (naming == Naming::kLikeIds && (NamesGeometry(first) || !AreIdsLike(first[0], body)));
  return is_header ? header : kEdgeUnlessAlone;
}

std::optional<Row> NamesInComment(const Sample& sample, const ReadOptions& options) {
  std::optional<Row> last;
  for (const auto& [text, line] : sample.comments) {
    if (line > sample.lines.front()) break;
    const std::string names = text.substr(std::min(text.find_first_not_of("#% \t"), text.size()));
    for (const std::size_t width : {sample.rows.front().size(), sample.first_width}) {
      if (std::optional<Row> found = NamesIn(names, width, options)) last = std::move(found);
    }
  }
  return last;
}

// R writes no name above its row numbers. A column at the end that has no name looks the same.
void AlignShortHeader(const Sample& sample, const ReadOptions& options, Layout& layout) {
  const Rows body = layout.BodyOf(sample);
  const auto is_wider = [&](const Row& row) { return row.size() == layout.width + 1; };
  if (body.empty() || !std::ranges::all_of(body, is_wider)) return;
  const auto is_counted = [](const Row& row) { return AsNumber(row[0]).has_value(); };
  const bool has_row_numbers =
      std::ranges::all_of(body, is_counted) &&
      SampleColumn{body, 0}.CountDistinct() == body.size() &&
      (Overlap({body, 0}, {body, 1}) == 0 || Overlap({body, 1}, {body, 2}) > 0);
  const bool is_placed = !IsName(options.source_column) && !options.source_column.empty();
  if (!has_row_numbers && !is_placed) {
    sample.Refuse(
        fmt::format("this header has {}, but the rows have one more.\n  If each starts with its "
                    "name, pass --source-column 2 --target-column 3. If the last has no name, pass "
                    "--source-column 1 --target-column 2.",
                    Counted(layout.width, "cell")));
  }
  ++layout.width;
  if (!is_placed || (options.source_column != "1" && options.target_column != "1"))
    layout.names.insert(layout.names.begin(), "");
}

}  // namespace

Layout SettleHeader(const Sample& sample, const ReadOptions& options, const Layout* before) {
  Row first = sample.rows.front();
  const Rows rest = Rows(sample.rows).subspan(1);
  // A header may have been typed with another delimiter than the rows have.
  if (first.size() == 1 && !rest.empty())
    first = NamesIn(first[0], rest.front().size(), options).value_or(first);
  Layout layout{.width = std::max(sample.first_width, first.size())};
  if (options.header == false) return layout;

  const Naming naming = NamingOf(first, options);
  if (naming < Naming::kClear) layout.names = NamesInComment(sample, options).value_or(Row());
  if (!layout.names.empty() && layout.names != first) return layout;

  const bool is_known = options.header == true || (before != nullptr && first == before->names);
  const std::optional<FirstRow> judged =
      is_known ? FirstRow::kHeader : JudgeFirstRow(first, rest, naming);
  if (!judged)
    sample.Refuse(fmt::format("this row is like a header, and like an edge.{}", kHeaderOrEdge));
  layout.first_row = *judged;
  if (!layout.has_header()) return layout;
  layout.names = std::move(first);
  AlignShortHeader(sample, options, layout);
  return layout;
}

}  // namespace edgewise::graph
