#include "graph/io/formats.h"

#include <array>
#include <string>
#include <string_view>

#include "common/errors.h"
#include "common/text.h"

namespace edgewise {
namespace {

using namespace std::string_view_literals;

struct Sign {
  std::string_view text;
  std::string_view meaning;
};

constexpr std::array kBinarySignatures = {
    Sign{"\x28\xB5\x2F\xFD", "compressed with zstd; pipe it in: zstd -dc FILE | edgewise ... -"},
    Sign{"\xFD\x37zXZ\0"sv, "compressed with xz; pipe it in: xz -dc FILE | edgewise ... -"},
    Sign{"BZh91AY&SY", "compressed with bzip2; pipe it in: bzip2 -dc FILE | edgewise ... -"},
    Sign{"PK\x03\x04", "a zip archive or a spreadsheet; unpack it, or save it as CSV"},
    Sign{"\xD0\xCF\x11\xE0", "a spreadsheet; save it as CSV"},
    Sign{"PAR1\x15", "a Parquet file; write its edges as CSV"},
    Sign{"\xFF\xFE", "text in UTF-16; save it as UTF-8"},
    Sign{"\xFE\xFF", "text in UTF-16; save it as UTF-8"},
};

// What the first line starts with, in lower case.
constexpr std::array kTextSignatures = {
    Sign{"%%matrixmarket", "Matrix Market"},
    Sign{"% sym ", "KONECT"},
    Sign{"% asym ", "KONECT"},
    Sign{"% bip ", "KONECT"},
    Sign{"*vertices", "Pajek"},
    Sign{"*network", "Pajek"},
    Sign{"<?xml", "XML"},
    Sign{"<graphml", "GraphML"},
    Sign{"graph [", "GML"},
    Sign{"creator \"", "GML"},
    Sign{"p sp ", "DIMACS"},
    Sign{"p edge ", "DIMACS"},
};

constexpr std::array kEndings = {
    Sign{".graph", "METIS"},     Sign{".metis", "METIS"},    Sign{".mtx", "Matrix Market"},
    Sign{".gr", "DIMACS"},       Sign{".net", "Pajek"},      Sign{".gml", "GML"},
    Sign{".graphml", "GraphML"}, Sign{".e", "Graphalytics"}, Sign{".sif", "SIF"},
};

constexpr std::size_t kSignatureBytes = 32;
constexpr int kPreambleLines = 100;

// DIMACS may put "c" lines before its signature, and Pajek "%" lines.
bool MayPrecedeSignature(std::string_view line) {
  return line.empty() || line == "c" || line.starts_with("c ") || line.starts_with('%');
}

std::string_view FormatBySignature(LineReader& file) {
  for (int i = 0; i < kPreambleLines; ++i) {
    const std::optional<std::string_view> line = file.Next();
    if (!line) break;
    const std::string start = Lowercase(Trim(*line).substr(0, kSignatureBytes));
    for (const Sign& sign : kTextSignatures) {
      if (start.starts_with(sign.text)) return sign.meaning;
    }
    if (!MayPrecedeSignature(start)) break;
  }
  return {};
}

std::string_view FormatByName(std::string_view path) {
  const std::string lower = Lowercase(path);
  std::string_view name = lower;
  if (name.ends_with(".gz")) name.remove_suffix(3);
  for (const Sign& sign : kEndings) {
    if (name.ends_with(sign.text)) return sign.meaning;
  }
  return {};
}

}  // namespace

void RejectBinaryFormats(LineReader& file) {
  const std::string_view start = file.Peek(kSignatureBytes);
  for (const Sign& sign : kBinarySignatures) {
    if (start.starts_with(sign.text)) Reject("{}: this is {}", file.name(), sign.meaning);
  }
}

void RejectOtherTextFormats(LineReader& file) {
  file.Mark();
  std::string_view format = FormatBySignature(file);
  file.Rewind();
  if (format.empty()) format = FormatByName(file.name());
  if (!format.empty()) {
    Reject(
        "{}: this looks like {}, and edgewise reads edge lists only; convert it, or pass "
        "--format edgelist if it is one",
        file.name(), format);
  }
}

}  // namespace edgewise
