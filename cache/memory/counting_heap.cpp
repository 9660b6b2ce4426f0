#include "cache/memory/counting_heap.h"

#include <jemalloc/jemalloc.h>

#include <array>
#include <mutex>
#include <new>
#include <stdexcept>
#include <string>
#include <vector>

#include "cache/memory/pages.h"

namespace dnscachesim::cache {
namespace {

constexpr size_t kQuantum = 8;  // every size class is a multiple of it

auto small_size_classes() {
  std::array<uint16_t, 4096 / kQuantum> classes{};
  for (size_t i = 0; i < classes.size(); ++i) {
    classes[i] = static_cast<uint16_t>(nallocx((i + 1) * kQuantum, 0));
  }
  return classes;
}

template <typename Result>
Result ask_jemalloc(const char* name, void* argument = nullptr, size_t argument_size = 0) {
  Result result{};
  size_t size = sizeof(Result);  // NOLINT(bugprone-sizeof-expression): may be a pointer
  if (mallctl(name, &result, &size, argument, argument_size) != 0) {
    throw std::runtime_error(
        std::string("jemalloc refused ") + name +
        ": it is out of memory, or has reached its limit of about 4,000 caches in these layouts");
  }
  return result;
}

// Asked once. Where jemalloc is not the process's allocator this first call starts it, and other
// threads must wait for that.
const extent_hooks_t& default_hooks() {
  static const extent_hooks_t hooks = *ask_jemalloc<extent_hooks_t*>("arena.0.extent_hooks");
  return hooks;
}

}  // namespace

// jemalloc's own hooks for splitting, merging and purging, over mappings that are made here and
// kept until the end. jemalloc hands each hook the address of the base class.
class CountingHeap::Mappings : public extent_hooks_t {
 public:
  Mappings() : extent_hooks_t(default_hooks()) {
    alloc = map;
    dalloc = nullptr;
    destroy = nullptr;
  }

  uint64_t resident_bytes() const {
    const std::scoped_lock lock(mutex_);
    uint64_t total = 0;
    for (const Pages& pages : pages_) total += pages.resident();
    return total;
  }

 private:
  static void* map(extent_hooks_t* hooks, void* wanted_address, size_t size, size_t alignment,
                   bool* is_zero, bool* is_committed, unsigned /*arena*/) noexcept try {
    if (wanted_address != nullptr) return nullptr;
    auto& self = *static_cast<Mappings*>(hooks);
    const std::scoped_lock lock(self.mutex_);
    size_t room = size + alignment;
    void* first = self.pages_.emplace_back(room).data();
    *is_zero = *is_committed = true;
    return std::align(alignment, size, first, room);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }

  mutable std::mutex mutex_;  // jemalloc may have background threads
  std::vector<Pages> pages_;
};

CountingHeap::CountingHeap() : mappings_(std::make_unique<Mappings>()) {
  extent_hooks_t* hooks = mappings_.get();
  arena_ = ask_jemalloc<unsigned>("arenas.create", &hooks, sizeof(extent_hooks_t*));
  thread_cache_ = ask_jemalloc<unsigned>("tcache.create");
}

CountingHeap::~CountingHeap() {
  mallctl("tcache.destroy", nullptr, nullptr, &thread_cache_, sizeof thread_cache_);
  const std::string destroy = "arena." + std::to_string(arena_) + ".destroy";
  mallctl(destroy.c_str(), nullptr, nullptr, nullptr, 0);
}

void* CountingHeap::allocate_bytes(size_t size) {
  void* block = mallocx(size, MALLOCX_ARENA(arena_) | MALLOCX_TCACHE(thread_cache_));
  if (block == nullptr) throw std::bad_alloc();
  ++allocations_;
  bytes_ever_allocated_ += size_class(size);
  return block;
}

void CountingHeap::release(void* block, size_t size) const {
  sdallocx(block, size, MALLOCX_TCACHE(thread_cache_));
}

size_t CountingHeap::size_class(size_t size) {
  static const auto small_classes = small_size_classes();  // quicker than asking each time
  const size_t index = (size - 1) / kQuantum;
  return index < small_classes.size() ? small_classes[index] : nallocx(size, 0);
}

uint64_t CountingHeap::resident_bytes() const {
  return mappings_->resident_bytes();
}

}  // namespace dnscachesim::cache
