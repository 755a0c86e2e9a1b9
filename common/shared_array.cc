#include "common/shared_array.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdlib>

#include "common/atomic_file.h"
#include "common/errors.h"

namespace edgewise::inline common {
namespace {

constexpr std::size_t kMostBufferedBytes = 1 << 20;

}  // namespace

void ShedPages(std::span<const std::byte> mapped) {
  const std::size_t before = reinterpret_cast<std::uintptr_t>(mapped.data()) % getpagesize();
  // NOLINTNEXTLINE(*-const-cast): it changes no byte
  madvise(const_cast<std::byte*>(mapped.data() - before), before + mapped.size(), MADV_DONTNEED);
}

SharedBytes MapFile(const FileDescriptor& file, std::size_t size) {
  if (size == 0) return {};
  void* const start = mmap(nullptr, size, PROT_READ, MAP_SHARED, file.get(), 0);
  if (start == MAP_FAILED) FailWithErrno(errno, "cannot map a file into memory");
  return {{static_cast<const std::byte*>(start), size},
          std::shared_ptr<void>(start, [size](void* own) { munmap(own, size); }),
          /*is_mapped=*/true};
}

FileDescriptor OpenScratchFile(const std::filesystem::path& folder, std::size_t size) {
  constexpr std::string_view kEnding = ".part";
  std::string path = (folder / ".edgewise-XXXXXX").concat(kEnding);
  FileDescriptor file(mkostemps(path.data(), kEnding.size(), O_CLOEXEC));
  if (!file) return {};
  unlink(path.c_str());
  if (size > 0) errno = posix_fallocate(file.get(), 0, static_cast<off_t>(size));
  return size == 0 || errno == 0 ? std::move(file) : FileDescriptor();
}

Spool::Spool(const std::filesystem::path& folder, std::size_t size) {
  if (!folder.empty() && size > kMostBufferedBytes) file_ = OpenScratchFile(folder, size);
  if (file_) {
    folder_ = folder;
  } else {
    buffer_.reserve(size);
  }
}

void Spool::AppendBytes(std::span<const std::byte> bytes) {
  buffer_.insert(buffer_.end(), bytes.begin(), bytes.end());
  if (!folder_.empty() && buffer_.size() >= kMostBufferedBytes) Flush();
}

void Spool::Flush() {
  if (!file_) file_ = OpenScratchFile(folder_, 0);
  if (!file_ ||
      !WriteAll(file_.get(), {reinterpret_cast<const char*>(buffer_.data()), buffer_.size()})) {
    const int error_number = errno;
    FailWithErrno(error_number, "cannot write " + folder_.string());
  }
  written_ += buffer_.size();
  buffer_.clear();
}

SharedBytes Spool::FinishBytes() {
  if (!file_) return SharedBytes(std::move(buffer_));
  Flush();
  return MapFile(file_, written_);
}

}  // namespace edgewise::inline common
