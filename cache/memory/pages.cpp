#include "cache/memory/pages.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <new>
#include <system_error>
#include <vector>

namespace dnscachesim::cache {
namespace {

constexpr int kAdviseCollapse = 25;  // MADV_COLLAPSE, Linux 6.1; older C libraries lack the name

size_t page_size() {
  static const auto size = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  return size;
}

size_t round_up(size_t value, size_t unit) {
  return (value + unit - 1) / unit * unit;
}

}  // namespace

uint64_t resident_bytes(const void* first, size_t size) {
  if (size == 0) return 0;
  std::vector<unsigned char> pages(round_up(size, page_size()) / page_size());
  if (mincore(const_cast<void*>(first), size, pages.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot measure resident memory");
  }
  const auto held =
      std::ranges::count_if(pages, [](unsigned char page) { return (page & 1) != 0; });
  return static_cast<uint64_t>(held) * page_size();
}

Pages::Pages(size_t size) : size_(size) {
  if (size == 0) return;
  const size_t kept = round_up(size, page_size());
  const size_t slack = size >= kHugePageSize ? kHugePageSize : 0;
  void* mapping =
      mmap(nullptr, kept + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  data_ = static_cast<uint8_t*>(mapping);
  if (slack == 0) return;
  const size_t lead = -reinterpret_cast<uintptr_t>(mapping) % kHugePageSize;
  data_ += lead;
  if (lead != 0) munmap(mapping, lead);
  munmap(data_ + kept, slack - lead);
}

Pages::~Pages() {
  if (data_ != nullptr) munmap(data_, size_);
}

void Pages::prefer_huge_pages() const {
  if (size_ >= kHugePageSize) madvise(data_, size_, MADV_HUGEPAGE);
}

void Pages::merge_into_huge_pages() const {
  madvise(data_, size_, kAdviseCollapse);
}

void Pages::grow_to(size_t size) {
  Pages larger(size);
  if (mremap(data_, size_, size, MREMAP_MAYMOVE | MREMAP_FIXED, larger.data_) == MAP_FAILED)
    throw std::bad_alloc();
  data_ = std::exchange(larger.data_, nullptr);
  size_ = size;
}

}  // namespace dnscachesim::cache
