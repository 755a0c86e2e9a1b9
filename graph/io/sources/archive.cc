#include "graph/io/sources/archive.h"

#include <archive.h>
#include <archive_entry.h>

#include <cerrno>
#include <clocale>
#include <new>
#include <utility>

#include "common/errors.h"
#include "common/text.h"

namespace edgewise::graph {
namespace {

constexpr std::size_t kTarBlockBytes = 512;
constexpr std::string_view kZipEnd = "PK\x05\x06";
constexpr std::size_t kZipEndBytes = 22;
constexpr std::size_t kMaxUint16 = 0xFFFF;
constexpr std::size_t kTailBytes = kZipEndBytes + kMaxUint16;  // With the longest comment.

// libarchive drops a file's name if the thread's locale cannot spell it.
class Utf8Locale {
 public:
  Utf8Locale() = default;
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() {
    uselocale(before_);
    if (utf8_ != nullptr) freelocale(utf8_);
  }

 private:
  locale_t utf8_ = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  locale_t before_ = uselocale(utf8_);
};

// A zip file ends with a record that counts its entries, and with a comment of a stated length.
bool EndsZip(std::string_view tail, std::uint64_t entries) {
  const std::size_t start = tail.rfind(kZipEnd);
  if (start == std::string_view::npos || tail.size() - start < kZipEndBytes) return false;
  const auto field = [record = tail.substr(start)](std::size_t at) {
    return static_cast<std::uint8_t>(record[at]) + 256U * static_cast<std::uint8_t>(record[at + 1]);
  };
  const std::size_t listed = field(10);
  const std::size_t comment_bytes = field(20);
  return (listed == (entries & kMaxUint16) || listed == kMaxUint16) &&
         tail.size() - start >= kZipEndBytes + comment_bytes;
}

bool EndsTar(std::string_view tail) { return tail.ends_with(std::string(kTarBlockBytes, '\0')); }

}  // namespace

std::unique_ptr<Archive> Archive::Open(Input& input) {
  for (const Layer layer : {Layer::kCompression, Layer::kFiles}) {
    auto tried = std::make_unique<Archive>(input, layer);
    if (tried->IsRecognised()) return tried;
  }
  return nullptr;
}

Archive::Archive(Input& packed, Layer layer)
    : packed_(packed), layer_(layer), handle_(archive_read_new()) {
  archive* const handle = handle_.get();
  if (handle == nullptr) throw std::bad_alloc();
  archive_read_support_format_raw(handle);
  archive_read_support_format_empty(handle);
  if (layer == Layer::kFiles) {
    archive_read_support_format_tar(handle);
    // libarchive would take a file that starts with an id such as PK001 for a zip in pieces.
    if (packed.Peek(4) != "PK00") archive_read_support_format_zip_streamable(handle);
  } else if (archive_read_support_filter_bzip2(handle) != ARCHIVE_OK ||
             archive_read_support_filter_xz(handle) != ARCHIVE_OK) {
    // It would start another program for the work.
    Fail(ErrorCode::kInternal, "this build's libarchive lacks bzip2 or xz");
  }
}

bool Archive::IsRecognised() {
  const auto read = [](archive*, void* data, const void** bytes) -> la_ssize_t {
    Archive& self = *static_cast<Archive*>(data);
    try {
      const std::string_view taken = self.TakePacked();
      *bytes = taken.data();
      return std::ssize(taken);
    } catch (...) {
      self.failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  };
  if (archive_read_open(handle_.get(), this, nullptr, read, nullptr) != ARCHIVE_OK || failure_)
    RejectDamage();
  if (layer_ == Layer::kCompression && archive_filter_count(handle_.get()) < 2) return false;
  ReadHeader();
  const int format = archive_format(handle_.get()) & ARCHIVE_FORMAT_BASE_MASK;
  if (layer_ == Layer::kFiles && (format == ARCHIVE_FORMAT_RAW || format == ARCHIVE_FORMAT_EMPTY))
    return false;
  is_recognised_ = true;
  return true;
}

void Archive::ReadHeader() {
  const Utf8Locale locale;
  const int status = archive_read_next_header(handle_.get(), &entry_);
  if (status != ARCHIVE_OK && status != ARCHIVE_WARN && status != ARCHIVE_EOF) RejectDamage();
  if (status == ARCHIVE_EOF) entry_ = nullptr;
}

std::optional<std::string> Archive::NextFile() {
  const Utf8Locale locale;
  if (layer_ == Layer::kCompression && entries_ == 0) {
    ++entries_;
    return "";  // Even if it is empty.
  }
  while (entry_ != nullptr) {
    if (entries_ > 0) ReadHeader();
    archive_entry* const entry = entry_;
    if (entry == nullptr) break;
    ++entries_;
    if (archive_entry_filetype(entry) == AE_IFDIR) continue;

    const char* const spelled = archive_entry_pathname(entry);
    std::string path = spelled != nullptr ? spelled : fmt::format("file {}", entries_);
    if (archive_entry_is_encrypted(entry) != 0)
      Reject("{}: {} is encrypted; unpack the archive first", packed_.name(), Quoted(path));
    if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry) != nullptr)
      Reject("{}: {} is no plain file; unpack the archive first", packed_.name(), Quoted(path));
    return path;
  }
  if (!IsWhole()) RejectDamage("it does not end as it should");
  return std::nullopt;
}

std::size_t Archive::Read(std::span<char> out) {
  if (entry_ == nullptr) return 0;
  const la_ssize_t count = archive_read_data(handle_.get(), out.data(), out.size());
  if (count < 0) RejectDamage();
  return count;
}

bool Archive::is_zip() const { return archive_format(handle_.get()) == ARCHIVE_FORMAT_ZIP; }

void Archive::Free::operator()(archive* handle) const { archive_read_free(handle); }

std::string_view Archive::TakePacked() {
  if (is_recognised_) packed_.Skip(std::exchange(held_, 0));
  packed_.Peek(held_ + 1);
  const std::string_view bytes = packed_.ahead().substr(held_);
  held_ += bytes.size();
  packed_bytes_ += bytes.size();
  if (tail_.size() > 2 * kTailBytes) tail_.erase(0, tail_.size() - kTailBytes);
  tail_ += bytes;
  return bytes;
}

// libarchive stops at the first thing that looks like an end, and does not mind what follows.
bool Archive::IsWhole() {
  if (failure_) std::rethrow_exception(failure_);
  while (!TakePacked().empty()) {
  }
  if (is_zip()) return EndsZip(tail_, entries_);
  const std::uint64_t unread = packed_bytes_ - archive_filter_bytes(handle_.get(), -1);
  const std::string_view rest =
      std::string_view(tail_).substr(tail_.size() - std::min<std::uint64_t>(unread, tail_.size()));
  return rest.find_first_not_of('\0') == std::string_view::npos &&
         (layer_ == Layer::kCompression || EndsTar(tail_));
}

void Archive::RejectDamage(const char* cause) const {
  if (failure_) std::rethrow_exception(failure_);
  if (archive_errno(handle_.get()) == ENOMEM) throw std::bad_alloc();
  if (cause == nullptr) cause = archive_error_string(handle_.get());
  Reject("{}: the {} data is cut short or damaged{}; copy the file again", packed_.name(),
         layer_ == Layer::kCompression ? "compressed"
         : is_zip()                    ? "zip"
                                       : "tar",
         cause != nullptr ? fmt::format(" ({})", Printable(cause)) : "");
}

}  // namespace edgewise::graph
