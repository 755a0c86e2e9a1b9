#include "common/atomic_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <random>

#include "common/errors.h"

namespace edgewise::inline common {

namespace {

namespace fs = std::filesystem;

// Replacing the file behind /dev/stdout would lose what it holds, and all that is printed later.
int StreamThatWritesTo(const struct stat& file) {
  for (const int fd : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat stream{};
    if (fstat(fd, &stream) == 0 && stream.st_dev == file.st_dev && stream.st_ino == file.st_ino)
      return fd;
  }
  return -1;
}

}  // namespace

AtomicFile::AtomicFile(const std::string& path) : path_(path) {
  constexpr int kFlags = O_WRONLY | O_CLOEXEC;
  struct stat existing{};
  const bool exists = stat(path.c_str(), &existing) == 0;
  const int stream = exists ? StreamThatWritesTo(existing) : -1;
  if (stream >= 0 || (exists && !S_ISREG(existing.st_mode))) {
    file_ = FileDescriptor(stream >= 0 ? fcntl(stream, F_DUPFD_CLOEXEC, 0)
                                       : open(path.c_str(), kFlags));
    if (!file_) FailToWrite();
    return;
  }
  if (!exists && errno != ENOENT) FailToWrite();
  if (!fs::path(path).has_filename()) Reject("cannot write '{}': it does not name a file", path);

  target_ = fs::weakly_canonical(fs::absolute(path));
  staging_ = target_.parent_path() / fmt::format(".edgewise-{:08x}.part", std::random_device()());
  file_ = FileDescriptor(open(target_.parent_path().c_str(), kFlags | O_TMPFILE, 0666));
  if (!file_) {
    file_ = FileDescriptor(open(staging_.c_str(), kFlags | O_CREAT | O_EXCL, 0666));
    if (!file_) FailToWrite();
    named_ = true;
  }
  // A private file stays private. Not every file system has modes, so this may fail.
  if (exists) fchmod(file_.get(), existing.st_mode & ACCESSPERMS);
}

AtomicFile::~AtomicFile() {
  if (named_) unlink(staging_.c_str());
}

void AtomicFile::Write(std::string_view text) {
  if (!WriteAll(file_.get(), text)) FailToWrite();
}

void AtomicFile::Commit() {
  if (target_.empty()) return;
  if (fsync(file_.get()) != 0) FailToWrite();
  if (!named_) {
    const std::string self = fmt::format("/proc/self/fd/{}", file_.get());
    named_ = linkat(AT_FDCWD, self.c_str(), AT_FDCWD, staging_.c_str(), AT_SYMLINK_FOLLOW) == 0;
  }
  if (!named_ || std::rename(staging_.c_str(), target_.c_str()) != 0) FailToWrite();
  named_ = false;
  // Or a power cut could undo the renaming. Not every folder can be opened or synced.
  const FileDescriptor folder(open(target_.parent_path().c_str(), O_RDONLY | O_CLOEXEC));
  if (folder) fsync(folder.get());
}

void AtomicFile::FailToWrite() const {
  const int error_number = errno;
  FailWithErrno(error_number, "cannot write " + path_);
}

bool WriteAll(int fd, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(fd, text.data(), text.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) text.remove_prefix(written);
  }
  return true;
}

}  // namespace edgewise::inline common
