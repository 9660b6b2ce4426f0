// Makes a layout of one step of the ladder. The body is an `Entry`; all else is in jemalloc.
#pragma once

#include "cache/layout/ladder/entry.h"
#include "cache/layout/layout.h"

namespace dnscachesim::cache::ladder {

class BlockFreer final : public BlockVisitor {
 public:
  explicit BlockFreer(const CountingHeap& heap) : heap_(heap) {}
  void operator()(const Block& block) override { heap_.release(block.first, block.size); }

 private:
  const CountingHeap& heap_;
};

struct BlockTotals final : BlockVisitor {
  void operator()(const Block& block) override {
    requested += block.size;
    spare += block.spare;
    allocated += CountingHeap::size_class(block.size);
  }

  uint64_t requested = 0;
  uint64_t spare = 0;
  uint64_t allocated = 0;
};

template <typename Step>
class LadderLayout final : public Layout {
 public:
  size_t alignment() const override { return alignof(Stored); }

  EntrySize stage(const Key& key, const wire::Answer& answer, uint32_t expiry) override {
    if (staged_) release(*staged_);
    staged_.emplace(Workshop{heap_, key.name(), scratch_}, key.fields(), answer, expiry);
    return {sizeof(Stored), static_cast<int32_t>(totals_of(*staged_).allocated)};
  }

  void commit(uint8_t* body) override {
    new (body) Stored(staged_.value());
    staged_.reset();
  }

  void destroy(uint8_t* body) override { release(entry_at(body)); }

  bool holds(const uint8_t* body, const Key& key) const override {
    const KeyFields held = entry_at(body).key.fields();
    const KeyFields wanted = key.fields();
    return held.type == wanted.type && held.rclass == wanted.rclass &&
           held.authenticated == wanted.authenticated && held.name == wanted.name &&
           same_bytes(held.tag, wanted.tag);
  }

  Key key(const uint8_t* body, KeyBuffer& scratch) const override {
    return Key::encode(entry_at(body).key.fields(), scratch.data());
  }

  int32_t outside_bytes(const uint8_t* body) const override {
    return static_cast<int32_t>(totals_of(entry_at(body)).allocated);
  }

  void write(uint8_t* body, uint32_t seconds_left, ResponseWriter& out) override {
    Stored& entry = *std::launder(reinterpret_cast<Stored*>(body));
    ++entry.hits;
    out.start(entry.rcode, entry.flags.authentic_data);
    entry.records.for_each(reading_of(entry), [&](wire::Record record, bool is_of_question) {
      record.ttl = record.ttl - entry.ttl + seconds_left;
      if (is_of_question) {
        out.add_for_question(record);
      } else {
        out.add(record);
      }
    });
    Bytes texts = entry.error_texts.items();
    for (const StoredError& error : entry.errors.items()) {
      out.add_error({error.code, texts.first(error.text_size)});
      texts = texts.subspan(error.text_size);
    }
  }

  EntryAccount account(const uint8_t* body) const override {
    const Stored& entry = entry_at(body);
    const KeyFields key = entry.key.fields();
    const BlockTotals totals = totals_of(entry);
    Breakdown parts{.keys = key.name.size() + key.tag.size(), .spare_capacity = totals.spare};
    entry.records.for_each(reading_of(entry), [&](const wire::Record& record, bool /*elided*/) {
      parts.record_data += record.data.size();
    });
    parts.entry_overhead =
        sizeof entry + entry.errors.items().size_bytes() + entry.error_texts.items().size();
    parts.record_overhead = sizeof entry + totals.requested - parts.total();
    parts.rounding = totals.allocated - totals.requested;
    return {key.type, key.name.size() + parts.record_data, parts, sizeof entry};
  }

  HeapUsage heap_usage() const override {
    return {heap_.resident_bytes(), heap_.allocations(), heap_.bytes_ever_allocated()};
  }

 private:
  using Stored = Entry<Step>;
  static_assert(std::is_trivially_copyable_v<Stored>, "the cache moves bodies with memcpy");

  static const Stored& entry_at(const uint8_t* body) {
    return *std::launder(reinterpret_cast<const Stored*>(body));
  }

  static BlockTotals totals_of(const Stored& entry) {
    BlockTotals totals;
    entry.visit_blocks(totals);
    return totals;
  }

  void release(const Stored& entry) const {
    BlockFreer freer(heap_);
    entry.visit_blocks(freer);
  }

  Reading reading_of(const Stored& entry) const {
    return {wire::Name(entry.key.name.items()), scratch_.data()};
  }

  CountingHeap heap_;
  std::optional<Stored> staged_;
  mutable std::vector<uint8_t> scratch_ =
      std::vector<uint8_t>(wire::kMaxMessageSize + 2 * wire::kMaxNameSize);
};

}  // namespace dnscachesim::cache::ladder
