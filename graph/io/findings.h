// What there is to tell the user about the files of a graph.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace edgewise::graph {

// A thousand parts that are alike make one remark, not a thousand.
class Remarks {
 public:
  void Add(std::string text) { remarks_.push_back({.text = std::move(text)}); }
  void Add(const std::string& file, const std::string& text);

  std::vector<std::string> List() const;

 private:
  struct Remark {
    std::string text;
    std::uint64_t more_files = 0;
  };

  std::vector<Remark> remarks_;
  std::map<std::string, std::size_t> index_of_;
};

// As in ReadResult.
struct Findings {
  Remarks notes;
  bool weights_left_out = false;
};

}  // namespace edgewise::graph
