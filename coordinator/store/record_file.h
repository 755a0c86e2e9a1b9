// A file of checksummed records, which appears whole or not at all.
//
// Numbers have 32 bits, low byte first. The file is "edgewise", the format version, and the
// records; a record is its length, its bytes and their CRC-32; the last is empty. Each CRC goes on
// from the one before, and the first from that of the file's name, so nothing can be out of place.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "common/atomic_file.h"

namespace edgewise::coordinator {

inline constexpr std::uint32_t kFormatVersion = 2;

std::uint32_t Checksum(std::string_view bytes, std::uint32_t so_far = 0);

// Throws that `path` is of a format that only a later release knows.
[[noreturn]] void FailForLaterFormat(const std::filesystem::path& path, std::int64_t version);

class RecordWriter {
 public:
  explicit RecordWriter(const std::filesystem::path& path);

  // Not empty.
  void Write(std::string_view record);
  void Commit();

 private:
  AtomicFile file_;
  std::uint32_t checksum_;
};

// Whatever is wrong with the file is an error with the code kDataLoss.
class RecordReader {
 public:
  explicit RecordReader(const std::filesystem::path& path);

  // Returns false after the last.
  bool Read(std::string& record);

  [[noreturn]] void FailForDamage(std::string_view what) const;

 private:
  std::string ReadBytes(std::size_t count);
  std::uint32_t ReadNumber();

  std::filesystem::path path_;
  std::ifstream file_;
  std::uint32_t checksum_;
};

}  // namespace edgewise::coordinator
