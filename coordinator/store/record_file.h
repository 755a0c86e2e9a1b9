// A file of checksummed records, which appears whole or not at all.
//
// Numbers have their low byte first. The file is "edgewise", the format in 32 bits, and records. A
// record is its length in 64 bits, zeros up to a multiple of 16 in the file, its bytes, and a
// CRC-32 of all that. So an array is used where it lies. Each CRC goes on from the one before, and
// the first from that of the file's name, so nothing can be out of place.
//
// Before format 3 a length had 32 bits, nothing was aligned, a CRC was of the bytes alone, an array
// was cut into several records, and an empty one ended the file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "common/atomic_file.h"
#include "common/bytes.h"

namespace edgewise::coordinator {

inline constexpr std::uint32_t kFormatVersion = 4;

std::uint32_t Checksum(std::string_view bytes, std::uint32_t so_far = 0);

// Throws that `path` is of a format that only a later release knows.
[[noreturn]] void FailForLaterFormat(const std::filesystem::path& path, std::int64_t version);

class RecordWriter {
 public:
  explicit RecordWriter(const std::filesystem::path& path);

  void Write(const SharedBytes& record);
  template <typename T>
  void Write(const SharedArray<T>& array) {
    Write(array.template As<std::byte>());
  }
  // For a vector or a string.
  void WriteItems(const auto& items) {
    Write(SharedBytes(std::as_bytes(std::span(items)), nullptr));
  }
  void Commit();

 private:
  void Append(std::string_view bytes);

  AtomicFile file_;
  std::string buffer_;
  std::uint64_t size_ = 0;
  std::uint32_t checksum_;
};

// Whatever is wrong with the file is an error with the code kDataLoss.
class RecordReader {
 public:
  // Checksums need be checked only once for a file that has not changed.
  explicit RecordReader(const std::filesystem::path& path, bool checks_sums = true);

  // Whether it is of a format before 3.
  bool is_cut_up() const { return version_ < 3; }

  SharedBytes Read();
  // Without a count, the last array of the file.
  template <typename T>
  SharedArray<T> ReadArray(std::optional<std::uint64_t> count) {
    const SharedBytes bytes = ReadBytes(count ? std::optional(*count * sizeof(T)) : std::nullopt);
    if (bytes.size() % sizeof(T) != 0) FailForDamage("a record ends inside a number");
    return bytes.As<T>();
  }
  // Of protobuf. Returns false if a file that is cut up has ended instead.
  bool ReadMessage(auto& message) {
    const SharedBytes record = Read();
    if (!message.ParseFromArray(record.data(), static_cast<int>(record.size())))
      FailForDamage("a record makes no sense");
    return !has_ended_;
  }
  void ExpectEnd();

  [[noreturn]] void FailForDamage(std::string_view what) const;

 private:
  SharedBytes ReadBytes(std::optional<std::uint64_t> size);
  SharedBytes Take(std::uint64_t count);
  template <typename Number>
  Number TakeNumber();

  std::filesystem::path path_;
  bool checks_sums_;
  SharedBytes file_;
  std::uint64_t place_ = 0;
  std::uint32_t version_ = 0;
  std::uint32_t checksum_;
  bool has_ended_ = false;
};

}  // namespace edgewise::coordinator
