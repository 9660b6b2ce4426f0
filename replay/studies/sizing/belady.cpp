#include "replay/studies/sizing/belady.h"

#include <stdexcept>

namespace dnscachesim::replay {
namespace {

using cache::Handle;

struct [[gnu::packed, gnu::may_alias]] Place {
  uint32_t index;  // in the heap
};

class Belady final : public cache::Policy {
 public:
  Belady(cache::Entries& entries, std::function<NextUse()> next_use, uint32_t stale_window)
      : Policy(entries), next_use_(std::move(next_use)), stale_window_(stale_window) {}

  size_t node_size() const override { return sizeof(Place); }

  void insert(Handle entry, const cache::Arrival& /*arrival*/) override {
    heap_.emplace_back();
    settle(heap_.size() - 1, rank(entry));
  }
  void touch(Handle entry, cache::KeyHash /*hash*/) override {
    settle(index_of(entry), rank(entry));
  }
  void renewed(Handle entry, uint32_t /*old_charge*/, uint32_t /*new_charge*/) override {
    settle(index_of(entry), rank(entry));
  }
  void moved(Handle /*from*/, Handle to) override { heap_[index_of(to)].entry = to; }

  cache::Victim evict() override {
    const Handle entry = heap_.front().entry;
    remove(entry);
    return victim(entry);
  }

  void remove(Handle entry) override {
    const Ranked last = heap_.back();
    heap_.pop_back();
    if (last.entry != entry) settle(index_of(entry), last);
  }

 private:
  struct Ranked {
    uint32_t next_hit;  // its position in the log
    Handle entry;
  };

  size_t index_of(Handle entry) const { return entries().node<Place>(entry).index; }

  Ranked rank(Handle entry) const {
    const NextUse use = next_use_();
    const bool is_servable_then =
        use.second < uint64_t{entries().header(entry).expiry} + stale_window_;
    return {is_servable_then ? use.position : NextUse::kNever, entry};
  }

  // Fills the hole at `at` with `item`, moving the hole up or down as the order requires.
  void settle(size_t at, Ranked item) {
    for (; at > 0 && heap_[(at - 1) / 2].next_hit < item.next_hit; at = (at - 1) / 2)
      put(at, heap_[(at - 1) / 2]);
    for (size_t child = 2 * at + 1; child < heap_.size(); at = child, child = 2 * at + 1) {
      if (child + 1 < heap_.size() && heap_[child + 1].next_hit > heap_[child].next_hit) ++child;
      if (heap_[child].next_hit <= item.next_hit) break;
      put(at, heap_[child]);
    }
    put(at, item);
  }

  void put(size_t at, Ranked item) {
    heap_[at] = item;
    entries().node<Place>(item.entry).index = static_cast<uint32_t>(at);
  }

  std::function<NextUse()> next_use_;
  uint32_t stale_window_;
  std::vector<Ranked> heap_;  // the furthest hit first
};

}  // namespace

std::vector<NextUse> next_uses(const StepLog& log) {
  if (log.size() >= NextUse::kNever)
    throw std::runtime_error(
        "belady can foresee at most 4 billion lookups; use --sample or --limit");
  std::vector<NextUse> uses(log.size());
  cache::HashTable<NextUse> coming;
  cache::Pages scratch;
  auto position = static_cast<uint32_t>(log.size());
  for (size_t block = log.block_count(); block-- > 0;) {
    const std::span<const Step> steps = log.block(block, scratch).steps;
    for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
      const cache::KeyHash entry = step->hash + mix_bits(step->cache);
      --position;
      if (const NextUse* use = coming.find(entry)) uses[position] = *use;
      if (step->role == Role::kNeeded) coming[entry] = {position, step->second};
    }
  }
  return uses;
}

std::unique_ptr<cache::Policy> make_belady(cache::Entries& entries,
                                           std::function<NextUse()> next_use,
                                           uint32_t stale_window) {
  return std::make_unique<Belady>(entries, std::move(next_use), stale_window);
}

}  // namespace dnscachesim::replay
