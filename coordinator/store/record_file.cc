#include "coordinator/store/record_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

#include "common/errors.h"

namespace edgewise::coordinator {
namespace {

constexpr std::string_view kSignature = "edgewise";
constexpr std::uint64_t kAlignment = 16;
constexpr std::size_t kBufferBytes = 64 << 10;

std::string_view TextOf(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::string BytesOf(auto number) {
  return {reinterpret_cast<const char*>(&number), sizeof(number)};
}

}  // namespace

std::uint32_t Checksum(std::string_view bytes, std::uint32_t so_far) {
  if (bytes.empty()) return so_far;
  return static_cast<std::uint32_t>(
      crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

void FailForLaterFormat(const std::filesystem::path& path, std::int64_t version) {
  Fail(ErrorCode::kDataLoss,
       "{} is of format {}, and this edgewise knows only those up to {}; use a newer release",
       path.string(), version, kFormatVersion);
}

RecordWriter::RecordWriter(const std::filesystem::path& path)
    : file_(path), checksum_(Checksum(path.filename().string())) {
  Append(std::string(kSignature) + BytesOf(kFormatVersion));
}

void RecordWriter::Write(const SharedBytes& record) {
  const auto append = [this](std::string_view bytes) {
    checksum_ = Checksum(bytes, checksum_);
    Append(bytes);
  };
  append(BytesOf(std::uint64_t{record.size()}));
  append(std::string(-size_ % kAlignment, '\0'));
  record.InParts([&](std::span<const std::byte> part) { append(TextOf(part)); });
  Append(BytesOf(checksum_));
}

void RecordWriter::Append(std::string_view bytes) {
  size_ += bytes.size();
  if (buffer_.size() + bytes.size() <= kBufferBytes) {
    buffer_ += bytes;
    return;
  }
  file_.Write(std::exchange(buffer_, {}));
  file_.Write(bytes);
}

void RecordWriter::Commit() {
  file_.Write(buffer_);
  file_.Commit();
}

template <typename Number>
Number RecordReader::TakeNumber() {
  Number number = 0;
  std::memcpy(&number, Take(sizeof(number)).data(), sizeof(number));
  return number;
}

RecordReader::RecordReader(const std::filesystem::path& path, bool checks_sums)
    : path_(path), checks_sums_(checks_sums), checksum_(Checksum(path.filename().string())) {
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) {
    const int error_number = errno;
    if (error_number == EMFILE) FailWithErrno(error_number, "cannot read " + path.string());
    Fail(ErrorCode::kDataLoss, "{} cannot be read: {}", path.string(),
         std::generic_category().message(error_number));
  }
  file_ = MapFile(file, status.st_size);

  if (TextOf(Take(kSignature.size())) != kSignature)
    FailForDamage("it does not start as it should");
  version_ = TakeNumber<std::uint32_t>();
  if (version_ == 0) FailForDamage("it has no format");
  if (version_ > kFormatVersion) FailForLaterFormat(path, version_);
}

SharedBytes RecordReader::Read() {
  const std::uint64_t start = place_;
  const std::uint64_t length =
      is_cut_up() ? TakeNumber<std::uint32_t>() : TakeNumber<std::uint64_t>();
  if (!is_cut_up()) Take(-place_ % kAlignment);
  SharedBytes record = Take(length);

  if (checks_sums_) {
    (is_cut_up() ? record : file_.Slice(start, place_ - start))
        .InParts([&](std::span<const std::byte> part) {
          checksum_ = Checksum(TextOf(part), checksum_);
        });
  }
  if (TakeNumber<std::uint32_t>() != checksum_ && checks_sums_)
    FailForDamage("a checksum is wrong");
  has_ended_ = is_cut_up() && record.empty();
  return record;
}

SharedBytes RecordReader::ReadBytes(std::optional<std::uint64_t> size) {
  SharedBytes bytes;
  if (is_cut_up()) {
    Spool whole(path_.parent_path(), std::min(size.value_or(file_.size()), file_.size()));
    while (!has_ended_ && whole.size() < size.value_or(file_.size()))
      Read().InParts([&](std::span<const std::byte> part) { whole.Append(part); });
    bytes = std::move(whole).Finish<std::byte>();
  } else {
    bytes = Read();
  }
  if (size && bytes.size() != size) FailForDamage("an array is not as long as it should be");
  return bytes;
}

void RecordReader::ExpectEnd() {
  if (is_cut_up() && !has_ended_) Read();
  if (place_ != file_.size() || is_cut_up() != has_ended_)
    FailForDamage("it goes on after its end");
}

SharedBytes RecordReader::Take(std::uint64_t count) {
  if (count > file_.size() - place_) FailForDamage("it is cut short");
  return file_.Slice(std::exchange(place_, place_ + count), count);
}

void RecordReader::FailForDamage(std::string_view what) const {
  Fail(ErrorCode::kDataLoss, "{} is damaged: {}", path_.string(), what);
}

}  // namespace edgewise::coordinator
