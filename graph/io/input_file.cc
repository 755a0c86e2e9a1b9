#include "graph/io/input_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <new>
#include <string_view>

#include "common/errors.h"
#include "common/text.h"

namespace edgewise {
namespace {

constexpr std::size_t kBufferBytes = 1U << 16U;
constexpr std::string_view kGzipSignature = "\x1f\x8b";
constexpr int kGzipWindow = MAX_WBITS + 16;  // zlib's way to ask for gzip's header and checksum.

}  // namespace

InputFile::InputFile(const std::string& path)
    : name_(path == "-" ? "standard input" : Printable(path)), buffer_(kBufferBytes) {
  const int fd = path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                             : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (fd < 0) FailWithErrno(errno, name_);
  file_ = FileDescriptor(fd);
  if (struct stat status{}; fstat(fd, &status) == 0 && S_ISDIR(status.st_mode)) {
    Reject("{}: this is a folder; name the files in it", name_);
  }

  // A pipe may hand over the signature a byte at a time.
  std::size_t filled = 0;
  while (filled < kGzipSignature.size()) {
    const std::size_t count = ReadRaw(std::span(buffer_).subspan(filled));
    if (count == 0) break;
    filled += count;
  }
  unread_ = std::span(buffer_).first(filled);
  if (std::string_view(buffer_.data(), filled).starts_with(kGzipSignature)) {
    stream_.reset(new z_stream{});
    if (inflateInit2(stream_.get(), kGzipWindow) != Z_OK) throw std::bad_alloc();
  }
}

std::size_t InputFile::Read(std::span<char> out) {
  if (stream_) return Inflate(out);
  if (unread_.empty()) return ReadRaw(out);
  const std::size_t count = std::min(out.size(), unread_.size());
  std::ranges::copy(unread_.first(count), out.begin());
  unread_ = unread_.subspan(count);
  return count;
}

void InputFile::EndInflate::operator()(z_stream_s* stream) const {
  inflateEnd(stream);
  delete stream;
}

std::size_t InputFile::ReadRaw(std::span<char> out) {
  while (true) {
    const ssize_t count = read(file_.get(), out.data(), out.size());
    if (count >= 0) return count;
    if (errno != EINTR) FailWithErrno(errno, name_);
  }
}

bool InputFile::HasRawBytes() {
  if (unread_.empty()) unread_ = std::span(buffer_).first(ReadRaw(buffer_));
  return !unread_.empty();
}

// A gzip file is one or more members, perhaps padded with zeros.
std::size_t InputFile::Inflate(std::span<char> out) {
  z_stream& stream = *stream_;
  stream.next_out = reinterpret_cast<Bytef*>(out.data());
  stream.avail_out = static_cast<uInt>(out.size());
  while (stream.avail_out == out.size()) {
    if (!HasRawBytes()) {
      if (inside_member_) Reject("{}: the gzip data is cut short; copy the file again", name_);
      break;
    }
    if (!inside_member_ && unread_.front() == '\0') {
      unread_ = unread_.subspan(1);
      continue;
    }
    stream.next_in = reinterpret_cast<Bytef*>(unread_.data());
    stream.avail_in = static_cast<uInt>(unread_.size());
    const int status = inflate(&stream, Z_NO_FLUSH);
    unread_ = unread_.last(stream.avail_in);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status != Z_OK && status != Z_STREAM_END) {
      Reject("{}: the gzip data is damaged ({}); copy the file again", name_,
             stream.msg != nullptr ? stream.msg : zError(status));
    }
    inside_member_ = status != Z_STREAM_END;
    if (!inside_member_) inflateReset(&stream);
  }
  return out.size() - stream.avail_out;
}

}  // namespace edgewise
