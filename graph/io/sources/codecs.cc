#include "graph/io/sources/codecs.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <memory>
#include <new>

#include "common/errors.h"

namespace edgewise::graph {
namespace {

constexpr int kGzipWindow = MAX_WBITS + 16;  // zlib's way to ask for gzip's header and checksum.

// A gzip file is one or more members, perhaps padded with zeros.
class Inflater {
 public:
  explicit Inflater(Input& packed) : packed_(packed) {
    if (inflateInit2(&stream_, kGzipWindow) != Z_OK) throw std::bad_alloc();
  }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater() { inflateEnd(&stream_); }

  std::size_t Read(std::span<char> out) {
    stream_.next_out = reinterpret_cast<Bytef*>(out.data());
    stream_.avail_out = static_cast<uInt>(out.size());
    while (stream_.avail_out == out.size() && !packed_.Peek(1).empty()) {
      if (!inside_member_ && packed_.ahead().front() == '\0') {
        packed_.Skip(1);
      } else {
        Inflate(packed_.ahead());
      }
    }
    if (stream_.avail_out == out.size() && inside_member_)
      Reject("{}: the gzip data is cut short; copy the file again", packed_.name());
    return out.size() - stream_.avail_out;
  }

 private:
  void Inflate(std::string_view bytes) {
    stream_.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream_.avail_in = static_cast<uInt>(bytes.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    packed_.Skip(bytes.size() - stream_.avail_in);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status != Z_OK && status != Z_STREAM_END) {
      Reject("{}: the gzip data is damaged ({}); copy the file again", packed_.name(),
             stream_.msg != nullptr ? stream_.msg : zError(status));
    }
    inside_member_ = status != Z_STREAM_END;
    if (!inside_member_) inflateReset(&stream_);
  }

  Input& packed_;
  z_stream stream_{};
  bool inside_member_ = false;
};

ByteSource Unzstd(Input& packed) {
  const std::shared_ptr<ZSTD_DCtx> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_DCtx_setParameter(context.get(), ZSTD_d_windowLogMax,
                         ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  return [&packed, context, inside_frame = false](std::span<char> out) mutable {
    ZSTD_outBuffer written{out.data(), out.size(), 0};
    while (written.pos == 0 && (!packed.Peek(1).empty() || inside_frame)) {
      ZSTD_inBuffer read{packed.ahead().data(), packed.ahead().size(), 0};
      const std::size_t status = ZSTD_decompressStream(context.get(), &written, &read);
      packed.Skip(read.pos);
      if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation) throw std::bad_alloc();
      if (ZSTD_isError(status) != 0 || (read.size == 0 && written.pos == 0))
        Reject("{}: the zstd data is cut short or damaged; copy the file again", packed.name());
      inside_frame = status != 0;
    }
    return written.pos;
  };
}

}  // namespace

ByteSource Decompressed(Input& packed) {
  const std::string_view start = packed.Peek(4);
  if (start.starts_with("\x1f\x8b"))
    return std::bind_front(&Inflater::Read, std::make_shared<Inflater>(packed));
  // The second is a frame to skip, which parallel compressors put first.
  if (start == "\x28\xB5\x2F\xFD" || start.ends_with("\x2A\x4D\x18")) return Unzstd(packed);
  return nullptr;
}

}  // namespace edgewise::graph
