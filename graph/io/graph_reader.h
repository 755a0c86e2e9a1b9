// Reads files of any format into one graph, and sums up what became of them.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "edgewise/graph.h"
#include "graph/io/format.h"
#include "graph/io/formats/graphalytics.h"
#include "graph/io/reading.h"
#include "graph/io/sources/parts.h"

namespace edgewise::graph {

class GraphReader {
 public:
  // Both outlive the reader.
  explicit GraphReader(const ReadOptions& options, Replaced* replaced = nullptr);

  Reading& reading() { return reading_; }

  // Each takes a file, or a folder or an archive of parts that have one format.
  void Read(const std::string& path);
  void Read(Input& input);

  ReadResult Finish() &&;

 private:
  void ReadParts(auto& source, const std::string& name);
  void ReadText(LineReader& file, const Format& format);
  void ReadPart(const std::string& file, const Format& format, const std::function<void()>& read);

  Reading reading_;
  Replaced* const replaced_;
  const Format* const given_format_;
  GraphalyticsReader graphalytics_{reading_};
  std::set<std::string_view> formats_;
  unsigned taken_ = 0;  // What any of them takes.
  std::string last_file_;
};

}  // namespace edgewise::graph
