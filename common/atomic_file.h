// Writing a file so that it appears whole or not at all.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "common/file_descriptor.h"

namespace edgewise::inline common {

// Until Commit, the text lies in a file without a name, so even a killed process leaves nothing
// behind. On file systems that have no such files it lies in a hidden one beside the target.
// A pipe, a device, or the file behind standard output or error is written directly.
class AtomicFile {
 public:
  // Throws at once if the file cannot be made, so open it before the long work.
  explicit AtomicFile(const std::string& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  bool Replaces(const AtomicFile& other) const {
    return !target_.empty() && target_ == other.target_;
  }

  void Write(std::string_view text);
  void Commit();

 private:
  [[noreturn]] void FailToWrite() const;

  std::string path_;               // As the user gave it.
  std::filesystem::path target_;   // With links followed; empty when writing directly.
  std::filesystem::path staging_;  // The hidden name that is renamed to the target.
  bool named_ = false;             // Whether `staging_` exists.
  FileDescriptor file_;
};

// Writes all of `text`. Returns false, with errno set, if it cannot.
bool WriteAll(int fd, std::string_view text);

}  // namespace edgewise::inline common
