#include "graph/io/sources/input.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <memory>

#include "common/atomic_file.h"
#include "common/errors.h"
#include "common/shared_array.h"
#include "common/text.h"

namespace edgewise::graph {
namespace {

constexpr std::size_t kReadBytes = 1U << 16U;
constexpr std::array<std::string_view, 4> kCompressedEndings = {".gz", ".zst", ".bz2", ".xz"};

std::string EndingOf(std::string_view name) { return std::filesystem::path(name).extension(); }

}  // namespace

Input Input::Open(const std::string& path) {
  const std::string name = path == "-" ? "standard input" : Printable(path);
  const int fd = path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                             : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (fd < 0) FailWithErrno(errno, name);
  const auto file = std::make_shared<const FileDescriptor>(fd);
  Input input(name, [name, file](std::span<char> out) {
    while (true) {
      const ssize_t count = read(file->get(), out.data(), out.size());
      if (count >= 0) return static_cast<std::size_t>(count);
      if (errno != EINTR) FailWithErrno(errno, name);
    }
  });
  if (std::error_code error; path != "-" && std::filesystem::is_regular_file(path, error))
    input.file_ = file;
  return input;
}

Input Input::Of(std::string name, std::string_view text) {
  return {std::move(name), [text](std::span<char> out) mutable {
            const std::size_t size = text.copy(out.data(), out.size());
            text.remove_prefix(size);
            return size;
          }};
}

std::shared_ptr<const FileDescriptor> Input::AsFile() {
  if (file_) return file_;
  const std::filesystem::path folder = std::filesystem::temp_directory_path();
  const std::string failure = fmt::format("{}: cannot copy it to {}", name_, folder.string());
  FileDescriptor copy = OpenScratchFile(folder, 0);
  do {
    if (!copy || !WriteAll(copy.get(), ahead())) FailWithErrno(errno, failure);
    Skip(ahead().size());
  } while (ReadMore());
  return std::make_shared<const FileDescriptor>(std::move(copy));
}

bool Input::ReadMore() {
  if (ended_) return false;
  CheckNotStopped(stop_);
  if (begin_ > 0) std::ranges::copy(ahead(), buffer_.begin());
  end_ -= std::exchange(begin_, 0);
  if (buffer_.size() < end_ + kReadBytes) buffer_.resize(end_ + kReadBytes);
  const std::size_t count = source_(std::span(buffer_).subspan(end_, kReadBytes));
  end_ += count;
  ended_ = count == 0;
  return !ended_;
}

std::string_view Input::Peek(std::size_t count) {
  while (ahead().size() < count && ReadMore()) {
  }
  return ahead().substr(0, count);
}

FileName::FileName(std::string_view name) {
  if (std::ranges::count(kCompressedEndings, Lowercase(EndingOf(name))) > 0) {
    compression = EndingOf(name);
    name.remove_suffix(compression.size());
  }
  ending = Lowercase(EndingOf(name));
  stem = name.substr(0, name.size() - ending.size());
}

}  // namespace edgewise::graph
