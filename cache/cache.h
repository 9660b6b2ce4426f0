// The one cache: an index, and the loop that finds, admits and evicts. It is handed the time.
#pragma once

#include <functional>

#include "cache/index.h"
#include "cache/policy/policy.h"

namespace dnscachesim::cache {

/// What the cache itself needs to know of an entry that is to be stored.
struct Admission {
  uint32_t now = 0;
  uint32_t expiry = 0;
  bool has_dnssec = false;
  bool is_failure = false;
  uint32_t weight = 0;        ///< above 0 if the capacity is a weight
  uint32_t stale_window = 0;  ///< for the policy, as in `Arrival`
};

/// Handles last until the next call that stores or removes. Not thread-safe.
class Cache {
 public:
  using MakePolicy = std::function<std::unique_ptr<Policy>(Entries&, uint64_t seed)>;

  Cache(std::unique_ptr<Layout> layout, const MakePolicy& make_policy, Capacity capacity,
        uint64_t seed = 1);
  Cache(const Cache&) = delete;
  Cache& operator=(const Cache&) = delete;
  ~Cache();

  /// A lookup waits for memory three times over. Calling these in turn on a few probes, some
  /// lookups apart, hides those waits.
  void preload_buckets(std::span<const Probe> probes) const {
    for (const Probe& probe : probes) index_.preload_for_likely(probe.hash);
  }
  void preload_entries(std::span<Probe> probes) const {
    for (Probe& probe : probes) {
      probe.entry = index_.likely(probe.hash);
      probe.evacuations = entries_.arena_.evacuations();
    }
    for (const Probe& probe : probes) entries_.preload(probe.entry);
  }
  void preload_for_policy(std::span<Probe> probes) const {
    for (Probe& probe : probes) {
      if (!is_current(probe)) probe.entry = kNoHandle;
    }
    policy_->preload(probes);
  }

  /// After `preload_entries`: the expiry of the entry that a probe has found, or 0.
  uint32_t likely_expiry(const Probe& probe) const {
    return header(probe.evacuations == entries_.arena_.evacuations() ? probe.entry : kNoHandle)
        .expiry;
  }
  void preload_for_miss(KeyHash hash) const { index_.preload_for_insert(hash); }
  void preload_entry(Handle entry) const { entries_.preload(entry); }
  void preload_weight(KeyHash hash) const {
    if (capacity_.unit == Capacity::Unit::kWeight) entries_.weights_.preload(hash);
  }

  /// Finds expired entries too, and tells the policy nothing.
  Handle find(const Key& key) const {
    return index_.find(key.hash(), [&](Handle entry) {
      return entries_.layout_->holds(entries_.body(entry), key);
    });
  }

  /// The same by a hash alone.
  Handle find(KeyHash key) const {
    return index_.find(key, [&](Handle entry) { return hash(entry) == key; });
  }

  /// The same, and quicker if the probe has guessed right.
  Handle find(const Key& key, const Probe& probe) const {
    const Handle guess = probe.entry;
    const bool is_right = guess != kNoHandle && is_current(probe) &&
                          entries_.layout_->holds(entries_.body(guess), key);
    return is_right ? guess : find(key);
  }

  /// Tells the policy that the entry was asked for.
  void touch(Handle entry, KeyHash hash) { policy_->touch(entry, hash); }

  EntryHeader& header(Handle entry) const { return entries_.header(entry); }
  Key key(Handle entry, KeyBuffer& scratch) const {
    return entries_.layout_->key(entries_.body(entry), scratch);
  }
  KeyHash hash(Handle entry) const { return entries_.hash(entry); }
  uint32_t allocated_bytes(Handle entry) const { return entries_.allocated_bytes(entry); }

  /// The response to `query`, valid until the writer's next use.
  Bytes respond(Handle entry, KeyHash hash, const Query& query, uint32_t now,
                ResponseWriter& writer);

  /// Stores an answer, in place of `existing` if `find` gave one. False if it was not kept.
  bool store(const Key& key, const wire::Answer& answer, const Admission& admission,
             Handle existing) {
    return store_staged(key.hash(), layout().stage(key, answer, admission.expiry), admission,
                        existing);
  }
  /// The same for an entry that has been staged in `layout()`.
  bool store_staged(KeyHash hash, EntrySize size, const Admission& admission, Handle existing);

  void remove(Handle entry);
  /// In an order that does not depend on addresses, so that no layout can change a result. An entry
  /// may be listed twice.
  void remove_all(std::span<const Handle> entries);

  bool orders_by_use() const { return policy_->orders_by_use(); }
  /// As `Policy::warmer_than`.
  Handle warmer_than(Handle entry) const { return policy_->warmer_than(entry); }
  /// None unless the policy orders entries by use.
  Victim coldest() const {
    const Handle entry = policy_->warmer_than(kNoHandle);
    return {entry, entry != kNoHandle ? entries_.hash(entry) : 0};
  }
  /// Removes every entry, and all that the policy has learned.
  void clear();

  /// Lets the cache outgrow its limit until `trim` is called, if the policy allows that.
  void defer_evictions();
  void trim();

  /// Adds a listener that hears of each entry just before it leaves, evicted or not.
  void on_departure(std::function<void(Handle, KeyHash)> listener) {
    departure_listeners_.push_back(std::move(listener));
  }

  template <typename Visitor>
  void for_each(Visitor visit) const {
    entries_.arena_.for_each(visit);
  }

  Layout& layout() const { return *entries_.layout_; }
  /// The size of the arena block for a body, in a cache whose layout has this alignment.
  size_t block_size(size_t body_size, size_t alignment) const {
    return align_up(sizeof(EntryHeader) + node_size_, alignment) + align_up(body_size, alignment);
  }

  uint64_t size() const { return entries_.count_; }
  uint64_t evictions() const { return evictions_; }
  /// Entries that a full cache has turned away.
  uint64_t refusals() const { return refusals_; }
  /// In the capacity's unit.
  uint64_t used() const;
  /// Kept only without a limit.
  uint64_t peak_used() const { return peak_used_; }
  uint64_t allocated_bytes() const { return entry_bytes_ + table_bytes(); }
  /// Asks the kernel.
  uint64_t resident_bytes() const;
  /// Walks every entry.
  MemoryUsage usage() const;

 private:
  // `alignment` is a power of two.
  static size_t align_up(size_t size, size_t alignment) {
    return (size + alignment - 1) & ~(alignment - 1);
  }

  bool is_current(const Probe& probe) const {
    return probe.evacuations == entries_.arena_.evacuations() &&
           entries_.arena_.is_live(probe.entry);
  }

  bool insert(KeyHash hash, SizeClass size_class, uint32_t charge, const Admission& admission);
  bool replace(Handle entry, KeyHash hash, SizeClass size_class, uint32_t charge,
               const Admission& admission);
  void fill(Handle entry, KeyHash hash, const Admission& admission);
  bool has_room_for(uint32_t charge);
  bool evict_one();
  void discard(Handle entry, KeyHash hash);

  uint64_t table_bytes() const { return index_.pages().size() + policy_->allocated_bytes(); }
  uint64_t next_index_capacity() const;
  void grow_index();
  void defragment();

  Capacity capacity_;
  uint64_t deferred_limit_ = Capacity::kUnlimited;
  Entries entries_;
  std::function<std::unique_ptr<Policy>()> make_policy_;
  std::unique_ptr<Policy> policy_;
  size_t node_size_;
  size_t alignment_;
  Index index_;
  uint64_t entry_bytes_ = 0;
  uint64_t weight_ = 0;
  uint64_t peak_used_ = 0;
  uint64_t evictions_ = 0;
  uint64_t refusals_ = 0;

  uint64_t blocks_ever_ = 0;
  uint64_t block_bytes_ever_ = 0;
  std::vector<std::function<void(Handle, KeyHash)>> departure_listeners_;
};

}  // namespace dnscachesim::cache
