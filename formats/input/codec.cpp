#include "formats/input/codec.h"

#define ZLIB_CONST
#include <bzlib.h>
#include <lz4frame.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <bit>
#include <new>

namespace dnscachesim::formats {
namespace {

using namespace std::string_view_literals;

// These libraries fail to start only for lack of memory.
void require_memory(bool got_it) {
  if (!got_it) throw std::bad_alloc();
}

// zlib, liblzma and libbz2 share one shape of stream.
template <typename Stream, typename Step>
auto step_stream(Stream& stream, Bytes& in, std::span<uint8_t>& out, Step step) {
  stream.next_in = reinterpret_cast<decltype(stream.next_in)>(const_cast<uint8_t*>(in.data()));
  stream.avail_in = static_cast<decltype(stream.avail_in)>(in.size());
  stream.next_out = reinterpret_cast<decltype(stream.next_out)>(out.data());
  stream.avail_out = static_cast<decltype(stream.avail_out)>(out.size());
  const auto result = step();
  in = in.last(stream.avail_in);
  out = out.last(stream.avail_out);
  return result;
}

class Zstd final : public Codec {
 public:
  Zstd() {
    require_memory(context_ != nullptr);
    ZSTD_DCtx_setParameter(context_, ZSTD_d_windowLogMax,
                           std::countr_zero(kMaxDecompressionWindow));
  }
  ~Zstd() override { ZSTD_freeDCtx(context_); }

  Status run(Bytes& in, std::span<uint8_t>& out) override {
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const size_t result = ZSTD_decompressStream(context_, &to, &from);
    in = in.subspan(from.pos);
    out = out.subspan(to.pos);
    const ZSTD_ErrorCode error = ZSTD_getErrorCode(result);
    require_memory(error != ZSTD_error_memory_allocation);
    if (error == ZSTD_error_frameParameter_windowTooLarge) return Status::kWindowTooLarge;
    if (error != ZSTD_error_no_error) return Status::kCorrupt;
    return result == 0 ? Status::kPartEnded : Status::kInsidePart;
  }
  const char* name() const override { return "zstd"; }

 private:
  ZSTD_DCtx* context_ = ZSTD_createDCtx();
};

class Gzip final : public Codec {
 public:
  Gzip() { require_memory(inflateInit2(&stream_, MAX_WBITS + kGzipWrapper) == Z_OK); }
  ~Gzip() override { inflateEnd(&stream_); }

  Status run(Bytes& in, std::span<uint8_t>& out) override {
    const int result = step_stream(stream_, in, out, [&] { return inflate(&stream_, Z_NO_FLUSH); });
    require_memory(result != Z_MEM_ERROR);
    if (result == Z_OK || result == Z_BUF_ERROR) return Status::kInsidePart;
    if (result != Z_STREAM_END) return Status::kCorrupt;
    inflateReset(&stream_);
    return Status::kPartEnded;
  }
  const char* name() const override { return "gzip"; }

 private:
  static constexpr int kGzipWrapper = 16;
  z_stream stream_{};
};

class Xz final : public Codec {
 public:
  Xz() { start(); }
  ~Xz() override { lzma_end(&stream_); }

  Status run(Bytes& in, std::span<uint8_t>& out) override {
    const lzma_ret result =
        step_stream(stream_, in, out, [&] { return lzma_code(&stream_, LZMA_RUN); });
    require_memory(result != LZMA_MEM_ERROR);
    if (result == LZMA_OK || result == LZMA_BUF_ERROR) return Status::kInsidePart;
    if (result == LZMA_MEMLIMIT_ERROR) return Status::kWindowTooLarge;
    if (result != LZMA_STREAM_END) return Status::kCorrupt;
    start();
    return Status::kPartEnded;
  }
  const char* name() const override { return "xz"; }

 private:
  static constexpr size_t kOverhead = size_t{1} << 20;

  void start() {
    require_memory(lzma_stream_decoder(&stream_, kMaxDecompressionWindow + kOverhead, 0) ==
                   LZMA_OK);
  }

  lzma_stream stream_{};
};

class Lz4 final : public Codec {
 public:
  Lz4() { require_memory(LZ4F_createDecompressionContext(&context_, LZ4F_VERSION) == 0); }
  ~Lz4() override { LZ4F_freeDecompressionContext(context_); }

  Status run(Bytes& in, std::span<uint8_t>& out) override {
    size_t taken = in.size();
    size_t written = out.size();
    const size_t result =
        LZ4F_decompress(context_, out.data(), &written, in.data(), &taken, nullptr);
    if (LZ4F_isError(result) != 0) {
      // The error's number is not part of the shared library's interface.
      require_memory(std::string_view(LZ4F_getErrorName(result)) != "ERROR_allocation_failed");
      return Status::kCorrupt;
    }
    in = in.subspan(taken);
    out = out.subspan(written);
    return result == 0 ? Status::kPartEnded : Status::kInsidePart;
  }
  const char* name() const override { return "lz4"; }

 private:
  LZ4F_dctx* context_ = nullptr;
};

class Bzip2 final : public Codec {
 public:
  Bzip2() { start(); }
  ~Bzip2() override { BZ2_bzDecompressEnd(&stream_); }

  Status run(Bytes& in, std::span<uint8_t>& out) override {
    const int result = step_stream(stream_, in, out, [&] { return BZ2_bzDecompress(&stream_); });
    require_memory(result != BZ_MEM_ERROR);
    if (result == BZ_OK) return Status::kInsidePart;
    if (result != BZ_STREAM_END) return Status::kCorrupt;
    BZ2_bzDecompressEnd(&stream_);
    start();
    return Status::kPartEnded;
  }
  const char* name() const override { return "bzip2"; }

 private:
  void start() { require_memory(BZ2_bzDecompressInit(&stream_, 0, 0) == BZ_OK); }

  bz_stream stream_{};
};

}  // namespace

std::unique_ptr<Codec> Codec::for_stream(Bytes start) {
  const std::string_view magic = as_text(start);
  const bool skippable_frame =  // as pzstd writes first (RFC 8878 §3.1.2)
      magic.size() >= 4 && start[0] >> 4 == 5 && magic.substr(1, 3) == "\x2A\x4D\x18";
  if (magic.starts_with("\x28\xB5\x2F\xFD") || skippable_frame) return std::make_unique<Zstd>();
  if (magic.starts_with("\x1F\x8B\x08")) return std::make_unique<Gzip>();
  if (magic.starts_with("\xFD\x37zXZ\0"sv)) return std::make_unique<Xz>();
  if (magic.starts_with("\x04\x22\x4D\x18")) return std::make_unique<Lz4>();
  if (magic.starts_with("BZh")) return std::make_unique<Bzip2>();
  return nullptr;
}

}  // namespace dnscachesim::formats
