#include "formats/write/compressor.h"

#define ZLIB_CONST
#include <bzlib.h>
#include <lz4frame.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <new>
#include <stdexcept>
#include <string>

namespace dnscachesim::formats {
namespace {

void require(bool ok, const char* library) {
  if (!ok) throw std::runtime_error(std::string(library) + " compression failed");
}

// With sound settings, these libraries fail to start only for lack of memory.
void require_memory(bool got_it) {
  if (!got_it) throw std::bad_alloc();
}

// zlib, liblzma and bzip2 share their fields' names. Their streams must not move once begun.
template <typename Stream>
class StreamCompressor : public Compressor {
 public:
  StreamCompressor() = default;
  StreamCompressor(const StreamCompressor&) = delete;
  StreamCompressor& operator=(const StreamCompressor&) = delete;

  bool step(Bytes& input, std::span<uint8_t>& room) final {
    // bzip2 takes its input as `char*`, and only reads it.
    stream_.next_in =
        reinterpret_cast<decltype(stream_.next_in)>(const_cast<uint8_t*>(input.data()));
    stream_.avail_in = static_cast<unsigned>(input.size());
    stream_.next_out = reinterpret_cast<decltype(stream_.next_out)>(room.data());
    stream_.avail_out = static_cast<unsigned>(room.size());
    const bool ended = run(input.empty());
    input = input.last(stream_.avail_in);
    room = room.last(stream_.avail_out);
    return ended;
  }

 protected:
  Stream& stream() { return stream_; }

 private:
  virtual bool run(bool ending) = 0;

  Stream stream_{};
};

class GzipCompressor final : public StreamCompressor<z_stream> {
 public:
  GzipCompressor() {
    constexpr int kWindowWithGzipHeader = MAX_WBITS + 16;
    constexpr int kMemoryLevel = 8;
    require_memory(deflateInit2(&stream(), Z_DEFAULT_COMPRESSION, Z_DEFLATED, kWindowWithGzipHeader,
                                kMemoryLevel, Z_DEFAULT_STRATEGY) == Z_OK);
  }
  ~GzipCompressor() override { deflateEnd(&stream()); }

 private:
  bool run(bool ending) override {
    const int status = deflate(&stream(), ending ? Z_FINISH : Z_NO_FLUSH);
    require(status == Z_OK || status == Z_STREAM_END, "gzip");
    return status == Z_STREAM_END;
  }
};

class XzCompressor final : public StreamCompressor<lzma_stream> {
 public:
  XzCompressor() {
    constexpr uint32_t kPreset = 1;  // the default, 6, is several times slower on captures
    require_memory(lzma_easy_encoder(&stream(), kPreset, LZMA_CHECK_CRC64) == LZMA_OK);
  }
  ~XzCompressor() override { lzma_end(&stream()); }

 private:
  bool run(bool ending) override {
    const lzma_ret status = lzma_code(&stream(), ending ? LZMA_FINISH : LZMA_RUN);
    require(status == LZMA_OK || status == LZMA_STREAM_END, "xz");
    return status == LZMA_STREAM_END;
  }
};

class Bzip2Compressor final : public StreamCompressor<bz_stream> {
 public:
  Bzip2Compressor() {
    constexpr int kBlockSize = 9;  // in units of 100 kB
    require_memory(BZ2_bzCompressInit(&stream(), kBlockSize, 0, 0) == BZ_OK);
  }
  ~Bzip2Compressor() override { BZ2_bzCompressEnd(&stream()); }

 private:
  bool run(bool ending) override {
    const int status = BZ2_bzCompress(&stream(), ending ? BZ_FINISH : BZ_RUN);
    require(status >= 0, "bzip2");
    return status == BZ_STREAM_END;
  }
};

class ZstdCompressor final : public Compressor {
 public:
  ZstdCompressor() {
    require_memory(context_ != nullptr);
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
  }

  bool step(Bytes& input, std::span<uint8_t>& room) override {
    const bool ending = input.empty();
    ZSTD_inBuffer in{input.data(), input.size(), 0};
    ZSTD_outBuffer out{room.data(), room.size(), 0};
    const size_t left =
        ZSTD_compressStream2(context_.get(), &out, &in, ending ? ZSTD_e_end : ZSTD_e_continue);
    require_memory(ZSTD_getErrorCode(left) != ZSTD_error_memory_allocation);
    require(ZSTD_isError(left) == 0, "zstd");
    input = input.subspan(in.pos);
    room = room.subspan(out.pos);
    return ending && left == 0;
  }

 private:
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
};

class Lz4Compressor final : public Compressor {
 public:
  Lz4Compressor() {
    LZ4F_cctx* context = nullptr;
    require_memory(LZ4F_isError(LZ4F_createCompressionContext(&context, LZ4F_VERSION)) == 0);
    context_.reset(context);
  }

  bool step(Bytes& input, std::span<uint8_t>& room) override {
    const auto wrote = [&](size_t size) {
      require(LZ4F_isError(size) == 0, "lz4");
      room = room.subspan(size);
    };
    if (!begun_) {
      LZ4F_preferences_t preferences{};
      preferences.frameInfo.contentChecksumFlag = LZ4F_contentChecksumEnabled;
      const size_t header =
          LZ4F_compressBegin(context_.get(), room.data(), room.size(), &preferences);
      require_memory(LZ4F_isError(header) == 0);
      room = room.subspan(header);
      begun_ = true;
    }
    if (input.empty()) {
      wrote(LZ4F_compressEnd(context_.get(), room.data(), room.size(), nullptr));
      return true;
    }
    const size_t size = std::min(input.size(), kMinRoom / 2);  // LZ4 wants room for its worst case
    wrote(
        LZ4F_compressUpdate(context_.get(), room.data(), room.size(), input.data(), size, nullptr));
    input = input.subspan(size);
    return false;
  }

 private:
  std::unique_ptr<LZ4F_cctx, decltype(&LZ4F_freeCompressionContext)> context_{
      nullptr, LZ4F_freeCompressionContext};
  bool begun_ = false;
};

struct CompressorRow {
  std::string_view extension;
  std::unique_ptr<Compressor> (*make)();
};

template <typename Kind>
std::unique_ptr<Compressor> make_compressor() {
  return std::make_unique<Kind>();
}

constexpr std::array<CompressorRow, 5> kCompressors{{
    {".zst", make_compressor<ZstdCompressor>},
    {".gz", make_compressor<GzipCompressor>},
    {".xz", make_compressor<XzCompressor>},
    {".lz4", make_compressor<Lz4Compressor>},
    {".bz2", make_compressor<Bzip2Compressor>},
}};

const CompressorRow* row_for(std::string_view file_name) {
  for (const CompressorRow& row : kCompressors) {
    if (has_extension(file_name, row.extension)) return &row;
  }
  return nullptr;
}

}  // namespace

std::unique_ptr<Compressor> compressor_for(std::string_view file_name) {
  const CompressorRow* row = row_for(file_name);
  return row != nullptr ? row->make() : nullptr;
}

std::string_view without_compression_extension(std::string_view file_name) {
  if (const CompressorRow* row = row_for(file_name)) file_name.remove_suffix(row->extension.size());
  return file_name;
}

bool has_extension(std::string_view file_name, std::string_view extension) {
  return file_name.size() >= extension.size() &&
         std::equal(extension.rbegin(), extension.rend(), file_name.rbegin(),
                    [](char lower, unsigned char any) { return lower == std::tolower(any); });
}

}  // namespace dnscachesim::formats
