// What a format of graph files declares about itself. Each has its file in formats/.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace edgewise::graph {

struct LabeledGraph;
struct Reading;
class LineReader;
class Output;

// The first lines of a file that are not blank, trimmed and in lower case. There is at least one.
using Opening = std::span<const std::string_view>;

struct Format {
  // The options that not all formats obey.
  enum Takes : std::uint8_t {
    kEnds = 1,
    kWeightColumn = 2,
    kDelimiter = 4,  // Also the lines to skip, and comments.
    kHeader = 8,     // Also the decimal mark.
    kIds = 16,
    kZeros = 32,
    kEveryTable = kEnds | kWeightColumn | kDelimiter | kHeader | kIds,
  };

  std::string_view name;
  std::array<std::string_view, 3> endings;
  unsigned takes = 0;
  bool is_columnar = false;  // Then it is no text, and columnar/ reads it.
  bool (*has_signature)(Opening) = nullptr;
  void (*read)(LineReader&, Reading&) = nullptr;
  void (*write)(const LabeledGraph&, Output&) = nullptr;
};

// NOLINTBEGIN(readability-identifier-naming): each is constexpr where it is defined
extern const Format kEdgeList;
extern const Format kSnap;
extern const Format kKonect;
extern const Format kMatrixMarket;
extern const Format kMetis;
extern const Format kDimacs;
extern const Format kPajek;
extern const Format kGml;
extern const Format kGraphMl;
extern const Format kGexf;
extern const Format kNodeLink;
extern const Format kTntp;
extern const Format kMatrix;
extern const Format kAdjacencyList;
extern const Format kSif;
extern const Format kLgl;
extern const Format kParquet;
extern const Format kArrow;
extern const Format kGraphalytics;  // Its graphs span files, so GraphalyticsReader reads it.
// NOLINTEND(readability-identifier-naming)

std::span<const Format* const> AllFormats();

// Takes a format's name or one of its endings, and refuses any other.
const Format& FormatNamed(std::string_view name);

// Null if the ending of the file's name means no format.
const Format* FormatByEnding(std::string_view file_name);

struct Detected {
  const Format* format = nullptr;
  bool is_by_name = false;  // Nothing in the file itself says so.
};

// By the signature, else by the name, else an edge list. Refuses formats that it knows and cannot
// read: many of them would parse as an edge list, and give wrong scores.
Detected DetectFormat(LineReader& file);

}  // namespace edgewise::graph
