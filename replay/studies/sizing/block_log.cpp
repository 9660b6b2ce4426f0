#include "replay/studies/sizing/block_log.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>

namespace dnscachesim::replay {
namespace {

std::string temporary_folder() {
  const char* folder = std::getenv("TMPDIR");
  return folder != nullptr && *folder != '\0' ? folder : "/tmp";
}

[[noreturn]] void fail_to_spill() {
  const int error = errno;
  throw std::system_error(
      error, std::generic_category(),
      "cannot keep the lookups in " + temporary_folder() + " (set TMPDIR, or use --sample)");
}

FILE* open_nameless_file() {
  std::string path = temporary_folder() + "/dnscachesim-XXXXXX";
  const int descriptor = mkstemp(path.data());
  if (descriptor < 0) fail_to_spill();
  unlink(path.c_str());
  FILE* file = fdopen(descriptor, "w+");
  if (file == nullptr) fail_to_spill();
  return file;
}

}  // namespace

void BlockLog::append(Bytes bytes) {
  if (bytes.empty()) return;
  if (blocks_.empty() || blocks_.back().size + bytes.size() > blocks_.back().pages.size())
    open_block(std::max(cache::kHugePageSize, bytes.size()));
  Block& block = blocks_.back();
  put_bytes(block.pages.data() + block.size, bytes);
  block.size += bytes.size();
}

void BlockLog::open_block(size_t capacity) {
  if (!blocks_.empty()) {
    Block& full = blocks_.back();
    if (full.pages.size() > memory_left_) {
      spill(full);
    } else {
      memory_left_ -= full.pages.size();
    }
  }
  blocks_.push_back({cache::Pages(capacity)});
  blocks_.back().pages.prefer_huge_pages();
}

void BlockLog::spill(Block& block) {
  if (!file_) file_ = {open_nameless_file(), &std::fclose};
  const cache::Pages pages = std::move(block.pages);
  if (std::fwrite(pages.data(), block.size, 1, file_.get()) != 1 || std::fflush(file_.get()) != 0)
    fail_to_spill();
  block.file_offset = std::exchange(file_size_, file_size_ + block.size);
}

Bytes BlockLog::block(size_t index, cache::Pages& scratch) const {
  const Block& block = blocks_[index];
  if (block.pages.data() != nullptr) return {block.pages.data(), block.size};
  if (scratch.size() < block.size)
    scratch = cache::Pages(std::max(cache::kHugePageSize, block.size));
  const ssize_t got =
      pread(fileno(file_.get()), scratch.data(), block.size, static_cast<off_t>(block.file_offset));
  if (got != static_cast<ssize_t>(block.size)) fail_to_spill();
  return {scratch.data(), block.size};
}

}  // namespace dnscachesim::replay
