#include "replay/studies/sizing/step_log.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>

namespace dnscachesim::replay {
namespace {

constexpr size_t kStepsPerBlock = cache::kHugePageSize / sizeof(Step);

std::string temporary_folder() {
  const char* folder = std::getenv("TMPDIR");
  return folder != nullptr && *folder != '\0' ? folder : "/tmp";
}

[[noreturn]] void fail() {
  const int error = errno;
  throw std::system_error(
      error, std::generic_category(),
      "cannot keep the lookups in " + temporary_folder() + " (set TMPDIR, or use --sample)");
}

FILE* open_nameless_file() {
  std::string path = temporary_folder() + "/dnscachesim-XXXXXX";
  const int descriptor = mkstemp(path.data());
  if (descriptor < 0) fail();
  unlink(path.c_str());
  FILE* file = fdopen(descriptor, "w+");
  if (file == nullptr) fail();
  return file;
}

}  // namespace

void StepLog::append(const Steps& steps) {
  if (steps.steps.empty()) return;
  has_notes_ = !steps.notes.empty();
  if (blocks_.empty() || blocks_.back().count + steps.steps.size() > blocks_.back().capacity) {
    open_block(std::max(kStepsPerBlock, steps.steps.size()));
  }
  Block& block = blocks_.back();
  auto* first_step = reinterpret_cast<Step*>(block.pages.data());
  std::ranges::copy(steps.steps, first_step + block.count);
  if (has_notes_)
    std::ranges::copy(steps.notes,
                      reinterpret_cast<StepNote*>(first_step + block.capacity) + block.count);
  block.count += steps.steps.size();
  size_ += steps.steps.size();
}

void StepLog::open_block(size_t capacity) {
  if (!blocks_.empty()) {
    Block& full = blocks_.back();
    if (full.pages.size() > memory_left_) {
      spill(full);
    } else {
      memory_left_ -= full.pages.size();
    }
  }
  blocks_.push_back({.pages = cache::Pages(bytes_for(capacity)), .capacity = capacity});
  blocks_.back().pages.prefer_huge_pages();
}

void StepLog::spill(Block& block) {
  if (!file_) file_ = {open_nameless_file(), &std::fclose};
  const cache::Pages pages = std::move(block.pages);
  if (std::fwrite(pages.data(), pages.size(), 1, file_.get()) != 1 || std::fflush(file_.get()) != 0)
    fail();
  block.file_offset = std::exchange(file_size_, file_size_ + pages.size());
}

Steps StepLog::block(size_t index, cache::Pages& scratch) const {
  const Block& block = blocks_[index];
  const uint8_t* bytes = block.pages.data();
  if (bytes == nullptr) {
    const size_t size = bytes_for(block.capacity);
    if (scratch.size() < size) scratch = cache::Pages(size);
    const ssize_t got =
        pread(fileno(file_.get()), scratch.data(), size, static_cast<off_t>(block.file_offset));
    if (got != static_cast<ssize_t>(size)) fail();
    bytes = scratch.data();
  }
  const auto* first_step = reinterpret_cast<const Step*>(bytes);
  return {{first_step, block.count},
          {reinterpret_cast<const StepNote*>(first_step + block.capacity),
           has_notes_ ? block.count : 0}};
}

}  // namespace dnscachesim::replay
