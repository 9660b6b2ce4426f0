#include "formats/write/compressor.h"

#include <archive.h>
#include <archive_entry.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <stdexcept>
#include <string>
#include <vector>

namespace dnscachesim::formats {
namespace {

struct CompressorRow {
  std::string_view extension;
  int (*add_filter)(archive*) = nullptr;
  const char* options = "";  // archive_write_set_options(3)
};

constexpr std::array<CompressorRow, 5> kCompressors{{
    {".zst"},  // libarchive 3.6 would write it with no checksum
    {".gz", archive_write_add_filter_gzip, "!timestamp"},
    // The default level, 6, is several times slower on captures.
    {".xz", archive_write_add_filter_xz, "compression-level=1"},
    // Blocks of 256 KiB. With a stream checksum, libarchive 3.6 crashes on closing an empty stream.
    {".lz4", archive_write_add_filter_lz4, "block-size=5,block-checksum,!stream-checksum"},
    {".bz2", archive_write_add_filter_bzip2},
}};

[[noreturn]] void fail(bool out_of_memory, const char* cause) {
  if (out_of_memory) throw std::bad_alloc();
  throw std::runtime_error(std::string("compression failed: ") + (cause != nullptr ? cause : ""));
}

class ArchiveCompressor final : public Compressor {
 public:
  ArchiveCompressor(const CompressorRow& row, Destination destination)
      : destination_(std::move(destination)) {
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                              archive_entry_free);
    if (!archive_ || !entry) throw std::bad_alloc();
    archive_entry_set_filetype(entry.get(), AE_IFREG);
    check(row.add_filter(archive_.get()));  // a warning means that it would run another program
    check(archive_write_set_format_raw(archive_.get()));
    check(archive_write_set_options(archive_.get(), row.options));
    check(archive_write_set_bytes_per_block(archive_.get(), 0));  // no padding
    check(archive_write_open(archive_.get(), this, nullptr, deliver, nullptr));
    check(archive_write_header(archive_.get(), entry.get()));
  }

  // Freeing the archive ends its stream, which must not make unfinished output look whole.
  ~ArchiveCompressor() override { destination_ = nullptr; }

  void write(Bytes bytes) override {
    check(archive_write_data(archive_.get(), bytes.data(), bytes.size()));
  }
  void finish() override { check(archive_write_close(archive_.get())); }

 private:
  // No exception may pass through libarchive, so `check` throws it afterwards.
  static la_ssize_t deliver(archive* /*unused*/, void* owner, const void* bytes, size_t size) {
    auto& self = *static_cast<ArchiveCompressor*>(owner);
    try {
      if (self.destination_ && !self.failure_)
        self.destination_({static_cast<const uint8_t*>(bytes), size});
    } catch (...) {
      self.failure_ = std::current_exception();
    }
    return static_cast<la_ssize_t>(size);
  }

  void check(la_ssize_t result) const {
    if (failure_) std::rethrow_exception(failure_);
    if (result < ARCHIVE_OK)
      fail(archive_errno(archive_.get()) == ENOMEM, archive_error_string(archive_.get()));
  }

  Destination destination_;
  std::exception_ptr failure_;
  std::unique_ptr<archive, decltype(&archive_write_free)> archive_{archive_write_new(),
                                                                   archive_write_free};
};

class ZstdCompressor final : public Compressor {
 public:
  explicit ZstdCompressor(Destination destination) : destination_(std::move(destination)) {
    if (!context_) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
  }

  void write(Bytes bytes) override {
    for (ZSTD_inBuffer in{bytes.data(), bytes.size(), 0}; in.pos < in.size;)
      step(in, ZSTD_e_continue);
  }
  void finish() override {
    for (ZSTD_inBuffer nothing{}; step(nothing, ZSTD_e_end) > 0;) {
    }
  }

 private:
  // Returns how much it still holds.
  size_t step(ZSTD_inBuffer& in, ZSTD_EndDirective directive) {
    ZSTD_outBuffer out{room_.data(), room_.size(), 0};
    const size_t left = ZSTD_compressStream2(context_.get(), &out, &in, directive);
    if (ZSTD_isError(left) != 0)
      fail(ZSTD_getErrorCode(left) == ZSTD_error_memory_allocation, ZSTD_getErrorName(left));
    destination_({room_.data(), out.pos});
    return left;
  }

  Destination destination_;
  std::vector<uint8_t> room_ = std::vector<uint8_t>(ZSTD_CStreamOutSize());
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
};

const CompressorRow* row_for(std::string_view file_name) {
  for (const CompressorRow& row : kCompressors) {
    if (has_extension(file_name, row.extension)) return &row;
  }
  return nullptr;
}

}  // namespace

std::unique_ptr<Compressor> compressor_for(std::string_view file_name, Destination destination) {
  const CompressorRow* row = row_for(file_name);
  if (row == nullptr) return nullptr;
  if (row->add_filter == nullptr) return std::make_unique<ZstdCompressor>(std::move(destination));
  return std::make_unique<ArchiveCompressor>(*row, std::move(destination));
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
