// A layout keeps one key and its answer in an entry's body, and writes responses from it.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "cache/key.h"
#include "cache/memory/usage.h"
#include "cache/response_writer.h"
#include "cache/wire/answer.h"

namespace dnscachesim::cache {

struct EntrySize {
  uint32_t body = 0;
  /// Allocated bytes that the entry is charged beyond its block: what the body points to.
  int32_t outside = 0;
};

/// What one entry's bytes are for.
struct EntryAccount {
  uint16_t type = 0;  ///< of its key
  uint64_t payload_bytes = 0;
  /// Of the body and all that it points to. The cache adds its own, and rounds the body up.
  Breakdown parts;
  uint64_t body_bytes = 0;
};

/// Of memory that bodies point to.
struct HeapUsage {
  uint64_t resident_bytes = 0;
  uint64_t allocations = 0;  ///< over the layout's life
  uint64_t bytes_ever_allocated = 0;
};

/// Storing takes two steps, since the cache makes room in between: `stage`, then perhaps `commit`.
/// The cache moves bodies with `memcpy`, so nothing may point into one.
class Layout {
 public:
  virtual ~Layout() = default;

  /// Of a body: 1, 2, 4 or 8.
  virtual size_t alignment() const { return 1; }

  /// Builds an entry aside, dropping one that was staged and not committed. The least TTL among
  /// the records runs out at `expiry`.
  virtual EntrySize stage(const Key& key, const wire::Answer& answer, uint32_t expiry) = 0;
  virtual void commit(uint8_t* body) = 0;
  virtual void destroy(uint8_t* /*body*/) {}

  virtual bool holds(const uint8_t* body, const Key& key) const = 0;
  /// The result borrows from `body` or `scratch`. May run while another thread is in `account`.
  virtual Key key(const uint8_t* body, KeyBuffer& scratch) const = 0;
  /// As `stage` gave it.
  virtual int32_t outside_bytes(const uint8_t* /*body*/) const { return 0; }

  /// Calls `out.start`, then adds the records and errors. The record with the least TTL gets
  /// `seconds_left`, and the others as much more as they had when stored.
  virtual void write(uint8_t* body, uint32_t seconds_left, ResponseWriter& out) = 0;

  virtual EntryAccount account(const uint8_t* body) const = 0;
  virtual HeapUsage heap_usage() const { return {}; }
};

struct LayoutInfo {
  std::string_view name;
  std::string_view summary;
  std::unique_ptr<Layout> (*make)();
  bool has_heap = false;  ///< each cache takes a `CountingHeap`
};

/// In the ladder's order, from the largest to the smallest.
std::span<const LayoutInfo> layouts();

/// Throws `std::invalid_argument`, naming the layouts that there are.
const LayoutInfo& layout_named(std::string_view name);
bool is_layout_name(std::string_view name);

}  // namespace dnscachesim::cache
