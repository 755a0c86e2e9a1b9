// Recognises bzip2, xz, zip and tar, and unpacks them as a stream, with libarchive.
#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "graph/io/sources/input.h"

struct archive;        // NOLINT(readability-identifier-naming): libarchive's
struct archive_entry;  // NOLINT(readability-identifier-naming)

namespace edgewise::graph {

class Archive {
 public:
  // They are undone one at a time, so that each can be checked for what follows its end.
  enum class Layer : std::uint8_t { kCompression, kFiles };

  // Null if the input is none of these, and then nothing has been taken from it.
  // `input` outlives the archive.
  static std::unique_ptr<Archive> Open(Input& input);

  Archive(Input& packed, Layer layer);
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;
  ~Archive() = default;

  // Moves to the next file, and returns its path; a compressed stream is one file with an empty
  // path. After the last, refuses an archive that is not whole.
  std::optional<std::string> NextFile();
  // The ByteSource of that file.
  std::size_t Read(std::span<char> out);

 private:
  struct Free {
    void operator()(archive* handle) const;
  };

  bool is_zip() const;
  bool IsRecognised();
  void ReadHeader();
  std::string_view TakePacked();
  bool IsWhole();
  [[noreturn]] void RejectDamage(const char* cause = nullptr) const;

  Input& packed_;
  const Layer layer_;
  std::unique_ptr<archive, Free> handle_;
  std::exception_ptr failure_;  // Of reading `packed_`. It may not pass through libarchive.
  std::uint64_t packed_bytes_ = 0;
  std::string tail_;  // The last of those bytes.
  std::uint64_t entries_ = 0;
  archive_entry* entry_ = nullptr;  // Null after the last.
  bool is_recognised_ = false;
  std::size_t held_ = 0;  // Bytes that libarchive has seen, and that are still in `packed_`.
};

}  // namespace edgewise::graph
