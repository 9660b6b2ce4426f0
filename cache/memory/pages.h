// Memory straight from the kernel, so that what it really holds can be asked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

namespace dnscachesim::cache {

constexpr size_t kHugePageSize = size_t{2} << 20;

/// How many bytes of a page-aligned range the kernel holds in memory.
uint64_t resident_bytes(const void* first, size_t size);

/// A zero-filled mapping. One of a huge page or more starts on a huge page's boundary.
class Pages {
 public:
  Pages() = default;
  /// Throws `std::bad_alloc`.
  explicit Pages(size_t size);
  Pages(Pages&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}
  Pages& operator=(Pages&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~Pages();

  uint8_t* data() const { return data_; }
  size_t size() const { return size_; }
  uint64_t resident() const { return resident_bytes(data_, size_); }

  /// Both are hints: the first for pages yet to be touched, the second for those in use.
  void prefer_huge_pages() const;
  void merge_into_huge_pages() const;

  /// Adds zeroes to a mapping that is not empty. Its pages move to a new address, uncopied.
  void grow_to(size_t size);

 private:
  uint8_t* data_ = nullptr;
  size_t size_ = 0;
};

/// A fixed number of values that start as all zero bytes, for tables that are used at random.
template <typename T>
class PageArray {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  PageArray() = default;
  explicit PageArray(size_t size) : pages_(size * sizeof(T)) { pages_.prefer_huge_pages(); }

  T& operator[](size_t i) const { return reinterpret_cast<T*>(pages_.data())[i]; }
  std::span<T> values() const { return {reinterpret_cast<T*>(pages_.data()), size()}; }
  size_t size() const { return pages_.size() / sizeof(T); }
  const Pages& pages() const { return pages_; }

  void grow_to(size_t size) {
    pages_.grow_to(size * sizeof(T));
    pages_.prefer_huge_pages();
  }

 private:
  Pages pages_;
};

}  // namespace dnscachesim::cache
