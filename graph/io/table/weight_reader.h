// Weights as people and spreadsheets write them: 0.5 or 0,5, and 1,234.5 or 1.234,5 or 1 234,5.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "graph/weights.h"

namespace edgewise::graph {

// With either decimal mark.
bool IsNumber(std::string_view text);
// Its value, roughly. Where both marks fit, by the point.
std::optional<double> NumberIn(std::string_view text);

// For numbers that are no weights, such as trips, so that the refusal can call them by their name.
void CheckAmount(std::string_view column, std::string_view cell);

// The mark, if the text is a number with only one of the two. So "0,5" shows one, and "1,500" none.
std::optional<char> DecimalMarkOf(std::string_view text);

// Holds the weights of a file to one decimal mark. Until one is known, "1.500" is taken as 1.5, and
// "1,500" is refused.
class WeightReader {
 public:
  // For a file whose mark no flag can name.
  WeightReader() = default;
  explicit WeightReader(std::optional<char> mark) : mark_(mark), has_flag_(true) {}

  // Whether it is for ParseWeight as it is, and says nothing new of the mark.
  bool IsPlain(std::string_view text) const;
  Decimal Read(std::string_view text);

  // Once all are read: the refusal, if no weight has shown the mark where that matters.
  std::optional<std::string> Doubt(char delimiter) const;

 private:
  void Settle(char mark, std::string_view text);

  std::optional<char> mark_;
  bool has_flag_ = false;
  std::optional<std::string> assumed_;
};

}  // namespace edgewise::graph
