#include "graph/io/formats/xml.h"

#include <expat.h>

#include <algorithm>
#include <array>
#include <exception>
#include <memory>
#include <new>
#include <utility>

#include "common/errors.h"
#include "common/text.h"

namespace edgewise::graph {
namespace {

// Expat scans an unfinished tag again with each chunk, so small ones would make that quadratic.
constexpr std::size_t kChunkBytes = 1U << 20U;
constexpr std::array<std::string_view, 6> kBuiltInEntities = {"&#",   "&amp;",  "&lt;",
                                                              "&gt;", "&quot;", "&apos;"};

[[noreturn]] void RejectEntity(std::string_view name) {
  Reject("the entity {} is not read, as it could stand for another file; write its text instead",
         Quoted(name));
}

// Expat knows UTF-8, UTF-16 and Latin-1. This teaches it any other encoding of single bytes.
int DescribeEncoding(void* /*data*/, const char* name, XML_Encoding* info) {
  try {
    Decoder decoder(name);
    for (int byte = 0; int& code : info->map) {
      const std::string text =
          decoder.Decode(std::string(1, static_cast<char>(byte++))).value_or("");
      std::string_view rest = text;
      code = rest.empty() ? -1 : static_cast<int>(TakeCharacter(rest));
    }
    return XML_STATUS_OK;
  } catch (const std::exception&) {
    return XML_STATUS_ERROR;
  }
}

class XmlParser {
 public:
  XmlParser(LineReader& file, const XmlHandlers& handlers)
      : file_(file),
        handlers_(handlers),
        parser_(XML_ParserCreate(file.is_decoded() ? "UTF-8" : nullptr), XML_ParserFree) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser(), this);
    XML_SetUnknownEncodingHandler(parser(), DescribeEncoding, nullptr);
    XML_SetElementHandler(parser(), Call<&XmlParser::Open>, Call<&XmlParser::Close>);
    XML_SetCharacterDataHandler(parser(), Call<&XmlParser::Text>);
    XML_SetStartDoctypeDeclHandler(parser(), Call<&XmlParser::Doctype>);
    XML_SetEntityDeclHandler(parser(), Call<&XmlParser::DeclareEntity>);
    XML_SetSkippedEntityHandler(parser(), Call<&XmlParser::SkipEntity>);
    XML_SetDefaultHandlerExpand(parser(), Call<&XmlParser::Raw>);
  }

  void Parse() {
    std::uint64_t bytes = 0;
    for (bool is_last = false; !is_last;) {
      const std::string_view chunk = file_.text().Peek(kChunkBytes);
      is_last = chunk.empty();
      if (XML_Parse(parser(), chunk.data(), static_cast<int>(chunk.size()), is_last ? 1 : 0) !=
          XML_STATUS_OK) {
        RejectDocument(is_last);
      }
      file_.text().Skip(chunk.size());
      bytes += chunk.size();
      if (bytes - parsed_bytes_ > kMaxLineBytes) {
        file_.RejectAt(
            line(), fmt::format("a tag or a comment is longer than {} MiB", kMaxLineBytes >> 20U));
      }
    }
  }

 private:
  // No exception may pass through Expat.
  template <auto Method, typename... Args>
  static void Call(void* data, Args... args) {
    XmlParser& self = *static_cast<XmlParser*>(data);
    if (self.failure_) return;
    try {
      self.parsed_bytes_ = XML_GetCurrentByteIndex(self.parser());
      self.file_.AtLine(self.line(), [&] { std::invoke(Method, self, args...); });
    } catch (...) {
      self.failure_ = std::current_exception();
      XML_StopParser(self.parser(), XML_FALSE);
    }
  }

  XML_Parser parser() const { return parser_.get(); }
  std::uint64_t line() const { return XML_GetCurrentLineNumber(parser()); }

  void Open(const char* name, const char** attributes) {
    if (++depth_ > kMaxNesting) Reject("elements are nested more than {} deep", kMaxNesting);
    const std::string_view full = name;
    handlers_.open({full.substr(full.find(':') + 1), line(), attributes});
    if (has_doctype_) CheckEntitiesOfTag();
  }

  void Close(const char* /*name*/) {
    --depth_;
    handlers_.close();
  }

  void Text(const char* text, int size) { handlers_.text({text, static_cast<std::size_t>(size)}); }

  void Doctype(const char*, const char*, const char*, int) { has_doctype_ = true; }

  void DeclareEntity(const char* name, int, const char*, int, const char*, const char*, const char*,
                     const char*) {
    RejectEntity(name);
  }

  void SkipEntity(const char* name, int /*is_parameter*/) { RejectEntity(name); }

  void Raw(const char* text, int size) {
    if (raw_tag_) raw_tag_->append(text, size);
  }

  // If an unread DTD might declare it, Expat drops an entity from an attribute without a word.
  void CheckEntitiesOfTag() {
    raw_tag_.emplace();
    XML_DefaultCurrent(parser());
    const std::string tag = *std::exchange(raw_tag_, std::nullopt);
    for (std::size_t at = tag.find('&'); at != std::string::npos; at = tag.find('&', at + 1)) {
      const std::string_view rest = std::string_view(tag).substr(at);
      if (std::ranges::none_of(kBuiltInEntities, [&](auto name) { return rest.starts_with(name); }))
        RejectEntity(rest.substr(1, rest.find(';') - 1));
    }
  }

  [[noreturn]] void RejectDocument(bool at_end) const {
    if (failure_) std::rethrow_exception(failure_);
    const XML_Error code = XML_GetErrorCode(parser());
    if (code == XML_ERROR_NO_MEMORY) throw std::bad_alloc();
    file_.RejectAt(line(), fmt::format("the XML is not well-formed ({}); {}", XML_ErrorString(code),
                                       at_end ? "the file may be cut short"
                                              : "mend it, or name its encoding with --encoding"));
  }

  LineReader& file_;
  const XmlHandlers& handlers_;
  const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_;
  std::exception_ptr failure_;
  std::uint64_t parsed_bytes_ = 0;
  std::size_t depth_ = 0;
  bool has_doctype_ = false;
  std::optional<std::string> raw_tag_;
};

}  // namespace

std::optional<std::string_view> XmlTag::Find(std::string_view attribute) const {
  for (const char* const* pair = attributes; *pair != nullptr; pair += 2) {
    if (pair[0] == attribute) return pair[1];
  }
  return std::nullopt;
}

std::string_view XmlTag::Get(std::string_view attribute) const {
  const std::optional<std::string_view> value = Find(attribute);
  if (!value) Reject("this <{}> has no {}", name, attribute);
  return *value;
}

void ParseXml(LineReader& file, const XmlHandlers& handlers) { XmlParser(file, handlers).Parse(); }

}  // namespace edgewise::graph
