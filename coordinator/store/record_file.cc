#include "coordinator/store/record_file.h"

#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <system_error>

#include "common/errors.h"

namespace edgewise::coordinator {
namespace {

constexpr std::string_view kSignature = "edgewise";
constexpr std::uint32_t kMostRecordBytes = 64 << 20;

std::string BytesOf(std::uint32_t number) {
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
  file_.Write(std::string(kSignature) + BytesOf(kFormatVersion));
}

void RecordWriter::Write(std::string_view record) {
  checksum_ = Checksum(record, checksum_);
  file_.Write(BytesOf(static_cast<std::uint32_t>(record.size())).append(record) +
              BytesOf(checksum_));
}

void RecordWriter::Commit() {
  Write({});
  file_.Commit();
}

RecordReader::RecordReader(const std::filesystem::path& path)
    : path_(path), file_(path, std::ios::binary), checksum_(Checksum(path.filename().string())) {
  if (!file_) {
    Fail(ErrorCode::kDataLoss, "{} cannot be read: {}", path.string(),
         std::generic_category().message(errno));
  }
  if (ReadBytes(kSignature.size()) != kSignature) FailForDamage("it does not start as it should");
  const std::uint32_t version = ReadNumber();
  if (version == 0) FailForDamage("it has no format");
  if (version > kFormatVersion) FailForLaterFormat(path, version);
}

bool RecordReader::Read(std::string& record) {
  const std::uint32_t length = ReadNumber();
  if (length > kMostRecordBytes) FailForDamage("a record is too long");
  record = ReadBytes(length);
  checksum_ = Checksum(record, checksum_);
  if (ReadNumber() != checksum_) FailForDamage("a checksum is wrong");
  if (length == 0 && file_.peek() != EOF) FailForDamage("it goes on after its end");
  return length > 0;
}

std::string RecordReader::ReadBytes(std::size_t count) {
  std::string bytes(count, '\0');
  if (!file_.read(bytes.data(), static_cast<std::streamsize>(count)))
    FailForDamage("it is cut short");
  return bytes;
}

std::uint32_t RecordReader::ReadNumber() {
  std::uint32_t number = 0;
  std::memcpy(&number, ReadBytes(sizeof(number)).data(), sizeof(number));
  return number;
}

void RecordReader::FailForDamage(std::string_view what) const {
  Fail(ErrorCode::kDataLoss, "{} is damaged: {}", path_.string(), what);
}

}  // namespace edgewise::coordinator
