#include "graph/io/formats/json.h"

#include <iterator>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>

#include "common/errors.h"
#include "common/text.h"

namespace edgewise::graph {
namespace {

using Json = nlohmann::json;

// The characters of the file, as the parser takes them. It keeps to the line that is being parsed.
class Characters {
 public:
  explicit Characters(LineReader& file) : file_(file) {}

  // As an input iterator, which equals any other at the end.
  struct Iterator {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = char;

    char operator*() const { return all->Front(); }
    Iterator& operator++() {
      all->Pop();
      return *this;
    }
    bool operator==(const Iterator&) const { return !all->HasMore(); }

    Characters* all = nullptr;
  };

 private:
  bool HasMore() {
    if (!is_open_) {
      const std::optional<std::string_view> line = file_.Next();
      rest_ = line.value_or("");
      is_open_ = line.has_value();
    }
    for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
      if (in_string_ || !stand_in_.empty() || !rest_.starts_with(word)) continue;
      rest_.remove_prefix(word.size());
      stand_in_ = "null";
    }
    return is_open_;
  }

  char Front() const {
    return !stand_in_.empty() ? stand_in_.front() : rest_.empty() ? '\n' : rest_.front();
  }

  void Pop() {
    if (!stand_in_.empty()) return stand_in_.remove_prefix(1);
    is_open_ = !rest_.empty();
    if (!is_open_) return;
    if (!is_escaped_ && rest_.front() == '"') in_string_ = !in_string_;
    is_escaped_ = !is_escaped_ && rest_.front() == '\\';
    rest_.remove_prefix(1);
  }

  LineReader& file_;
  std::string_view rest_;  // Of the line, without its ending.
  bool is_open_ = false;   // That ending has not been taken.
  std::string_view stand_in_;
  bool in_string_ = false;
  bool is_escaped_ = false;
};

class Events final : public Json::json_sax_t {
 public:
  Events(LineReader& file, const JsonHandlers& handlers) : file_(file), handlers_(handlers) {}

  bool null() override { return Value(JsonKind::kNull, ""); }
  bool boolean(bool value) override { return Value(JsonKind::kOther, value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override {
    return Value(JsonKind::kInteger, std::to_string(value));
  }
  bool number_unsigned(number_unsigned_t value) override {
    return Value(JsonKind::kInteger, std::to_string(value));
  }
  bool number_float(number_float_t, const string_t& text) override {
    return Value(JsonKind::kOther, text);
  }
  bool string(string_t& text) override { return Value(JsonKind::kString, text); }
  bool binary(binary_t&) override { return false; }  // Text has none.
  bool start_object(std::size_t) override { return Open(JsonKind::kObject); }
  bool start_array(std::size_t) override { return Open(JsonKind::kArray); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }
  bool key(string_t& name) override {
    key_ = name;
    return true;
  }

  bool parse_error(std::size_t, const std::string& token, const Json::exception&) override {
    const std::string_view last =
        std::string_view(token).substr(token.size() - std::min<std::size_t>(token.size(), 20));
    file_.RejectAt(
        file_.number(),
        fmt::format(
            "the JSON is not well-formed at {}; it may be cut short, or hold more than one value",
            Quoted(last)));
  }

 private:
  bool Value(JsonKind kind, std::string_view text) {
    file_.AtLine(file_.number(), [&] { handlers_.value(key_, kind, text); });
    key_.clear();
    return true;
  }

  bool Open(JsonKind kind) {
    if (++depth_ > kMaxNesting)
      file_.RejectAt(file_.number(),
                     fmt::format("values are nested more than {} deep", kMaxNesting));
    return Value(kind, "");
  }

  bool Close() {
    --depth_;
    file_.AtLine(file_.number(), handlers_.close);
    return true;
  }

  LineReader& file_;
  const JsonHandlers& handlers_;
  std::string key_;
  std::size_t depth_ = 0;
};

}  // namespace

void ParseJson(LineReader& file, const JsonHandlers& handlers) {
  file.AllowLongLines();
  Characters characters(file);
  Events events(file, handlers);
  const Characters::Iterator at{&characters};
  Json::sax_parse(at, at, &events);
}

}  // namespace edgewise::graph
