#include "graph/io/table/weight_reader.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>

#include "common/errors.h"
#include "common/text.h"

namespace edgewise::graph {
namespace {

constexpr std::size_t kGroupDigits = 3;
// Besides the mark that is not the decimal one: blanks, those that do not break, and apostrophes.
constexpr std::array<std::string_view, 7> kGroupSeparators = {".",      ",", " ",     "\u00A0",
                                                              "\u202F", "'", "\u2019"};

std::size_t CountDigits(std::string_view text) {
  return std::ranges::find_if_not(text, IsDigit) - text.begin();
}

// The digits of "1,234,567".
std::optional<std::string> Ungrouped(std::string_view whole) {
  std::string digits(whole.substr(0, CountDigits(whole)));
  whole.remove_prefix(digits.size());
  if (whole.empty()) return digits;
  const auto* const separator = std::ranges::find_if(
      kGroupSeparators, [whole](std::string_view one) { return whole.starts_with(one); });
  if (separator == kGroupSeparators.end() || digits.empty() || digits.size() > kGroupDigits ||
      digits.front() == '0') {
    return std::nullopt;
  }
  while (whole.starts_with(*separator) &&
         CountDigits(whole.substr(separator->size())) == kGroupDigits) {
    digits += whole.substr(separator->size(), kGroupDigits);
    whole.remove_prefix(separator->size() + kGroupDigits);
  }
  return whole.empty() ? std::optional(digits) : std::nullopt;
}

// The number in plain notation, if `text` is one with that decimal mark.
std::optional<std::string> Respelled(std::string_view text, char mark) {
  const std::size_t begin = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
  const std::size_t end = std::min(text.find(mark), text.size());
  const bool is_scientific = text.find_first_of("eE") < end;
  if (is_scientific) {
    const bool has_no_mark = IsDecimal(text) && text.find('.') == std::string_view::npos;
    return has_no_mark ? std::optional(std::string(text)) : std::nullopt;
  }
  const std::optional<std::string> whole = Ungrouped(text.substr(begin, end - begin));
  if (!whole) return std::nullopt;
  std::string plain = std::string(text.substr(0, begin)) + *whole;
  if (end < text.size()) (plain += '.') += text.substr(end + 1);
  return IsDecimal(plain) ? std::optional(plain) : std::nullopt;
}

constexpr const char* kRespell = "write thousands with no mark, and decimals with four places";

std::string_view NameOfMark(char mark) { return mark == '.' ? "point" : "comma"; }

}  // namespace

bool IsNumber(std::string_view text) {
  return IsDecimal(text) || Respelled(text, '.') || Respelled(text, ',');
}

std::optional<double> NumberIn(std::string_view text) {
  std::optional<std::string> plain = Respelled(text, '.');
  if (!plain) plain = Respelled(text, ',');
  if (!plain) return std::nullopt;
  double value = 0;
  fast_float::from_chars(plain->data() + (plain->starts_with('+') ? 1 : 0),
                         plain->data() + plain->size(), value);
  return value;
}

void CheckAmount(std::string_view column, std::string_view cell) {
  if (!IsNumber(cell)) Reject("{} must be a finite number, and {} is none", column, Quoted(cell));
  if (cell.starts_with('-') && NumberIn(cell).value_or(0) < 0)
    Reject("{} cannot be negative, as {} is", column, Quoted(cell));
}

std::optional<char> DecimalMarkOf(std::string_view text) {
  const bool fits_point = Respelled(text, '.').has_value();
  if (fits_point == Respelled(text, ',').has_value()) return std::nullopt;
  return fits_point ? '.' : ',';
}

bool WeightReader::IsPlain(std::string_view text) const {
  return std::ranges::all_of(text,
                             [this](char c) { return IsDigit(c) || (c == '.' && mark_ == '.'); });
}

Decimal WeightReader::Read(std::string_view text) {
  if (IsPlain(text)) return ParseWeight(text);
  const std::optional<std::string> by_point = Respelled(text, '.');
  const std::optional<std::string> by_comma = Respelled(text, ',');
  if (!by_point && !by_comma) return ParseWeight(text);  // Which says what is wrong with it.
  if (!by_point || !by_comma) {
    Settle(by_point ? '.' : ',', text);
  } else if (!mark_ && by_point != by_comma) {
    if (by_point != text) {
      Reject("the weight {} may be {} or {}; {}", Quoted(text), *by_comma, *by_point,
             has_flag_ ? "pass --decimal-mark comma or --decimal-mark point" : kRespell);
    }
    if (!assumed_) assumed_ = text;
  }
  return ParseWeight(mark_ == ',' ? *by_comma : *by_point);
}

// Where semicolons separate the cells, commas are the usual decimal mark.
std::optional<std::string> WeightReader::Doubt(char delimiter) const {
  if (mark_ || !assumed_ || delimiter != ';') return std::nullopt;
  return fmt::format(
      "between semicolons, the point in the weight {} may separate thousands.\n  {}",
      Quoted(*assumed_),
      has_flag_ ? "If it does, pass --decimal-mark comma. If not, pass --decimal-mark point."
                : kRespell);
}

void WeightReader::Settle(char mark, std::string_view text) {
  if (const char before = mark_.value_or(assumed_ ? '.' : mark); before != mark) {
    Reject("the weight {} does not go with the decimal {} that this file is read with; {}",
           Quoted(text), NameOfMark(before),
           has_flag_ ? "write all weights alike, or name the mark with --decimal-mark"
                     : "write all weights alike");
  }
  mark_ = mark;
}

}  // namespace edgewise::graph
