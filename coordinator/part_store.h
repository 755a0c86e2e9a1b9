// The parts of graphs that several clients upload side by side. They wait on disk, as they came,
// until they are joined in the order of their numbers. So it does not matter which came first.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "common/clock.h"
#include "common/columns.h"
#include "edgewise/client.h"
#include "graph/assembler.h"

namespace edgewise::coordinator {

// Hands the rows of a part to its argument, a few at a time. Throws if the part breaks off.
using PartRows = std::function<void(const std::function<void(const Columns&)>&)>;

// Any thread may call.
class PartStore {
 public:
  // `check_room` is told what an upload has grown to, and may refuse that.
  PartStore(std::filesystem::path folder, std::function<void(std::uint64_t bytes)> check_room);

  // Only a whole part counts, and of those with one number only the first.
  void Put(const std::string& upload, std::uint32_t number, const PartRows& rows);
  // Ascending. The upload's lifetime starts again.
  std::vector<std::uint32_t> List(const std::string& upload);
  // Of the parts below `count`, which stay. `check` is called now and then, and may throw.
  graph::AssembledGraph Join(const std::string& upload, std::uint32_t count,
                             const JoinOptions& options, const std::function<void()>& check);
  void Drop(const std::string& upload);
  // Drops those that nobody has touched for as long as a temporary graph lives.
  void Expire(Instant now);

 private:
  class Upload;

  // Makes one if there is none, and renews it.
  std::shared_ptr<Upload> Touch(const std::string& upload);

  struct Entry {
    std::shared_ptr<Upload> upload;
    Instant touched;
  };

  const std::filesystem::path folder_;
  const std::function<void(std::uint64_t)> check_room_;
  std::mutex mutex_;
  std::map<std::string, Entry> uploads_;
};

}  // namespace edgewise::coordinator
