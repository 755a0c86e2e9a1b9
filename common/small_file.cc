#include "common/small_file.h"

#include <fcntl.h>

#include <array>
#include <cerrno>

#include "common/errors.h"
#include "common/file_descriptor.h"
#include "common/text.h"

namespace edgewise::inline common {

std::string ReadSmallFile(const std::string& path, std::size_t most_bytes) {
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) FailWithErrno(errno, Printable(path));
  std::string text;
  for (std::array<char, 4096> more{}; text.size() <= most_bytes;) {
    const ssize_t count = read(file.get(), more.data(), more.size());
    if (count < 0) FailWithErrno(errno, Printable(path));
    if (count == 0) return text;
    text.append(more.data(), count);
  }
  Reject("{}: such a file has {} at most", Printable(path), ByteSize(most_bytes));
}

std::string ReadOneLine(const std::string& path, std::size_t most_bytes) {
  constexpr std::string_view kMark = "\xef\xbb\xbf";
  constexpr const char* kSpace = " \t\r\n";
  std::string text = ReadSmallFile(path, most_bytes);
  if (text.starts_with(kMark)) text.erase(0, kMark.size());
  text.erase(text.find_last_not_of(kSpace) + 1);
  return text.erase(0, text.find_first_not_of(kSpace));
}

}  // namespace edgewise::inline common
