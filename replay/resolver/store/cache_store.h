// A store is where a pool keeps its entries. This one is the real cache; `NumberedLru` has the same
// members, and the same resolver runs on either.
#pragma once

#include "cache/cache.h"
#include "replay/resolver/model/answer.h"
#include "replay/resolver/model/query.h"
#include "replay/resolver/store/sizes_layout.h"
#include "replay/resolver/store/sweeper.h"
#include "replay/resolver/store/verifier.h"

namespace dnscachesim::replay {

class CacheStore {
 public:
  struct Spec {
    const cache::LayoutInfo* layout = &cache::layout_named("packed");
    cache::Cache::MakePolicy policy = cache::policy_named("lru").make;
    cache::Capacity capacity;  ///< the size of a node, of which each pool has its `Room`
    /// Keep sizes in place of records; answers must have been sized in `layout`.
    bool keeps_sizes_only = false;
    bool needs_sizes = true;  ///< else they go unmeasured, and its counts of bytes mean nothing
    Verifier* verifier = nullptr;  ///< for a store of records
    /// In place of `policy`, for one that must know its node.
    std::function<cache::Cache::MakePolicy(uint32_t node)> policy_at;

    /// The layout that answers must have been sized in, if any.
    const cache::LayoutInfo* sized_in() const {
      return keeps_sizes_only && needs_sizes ? layout : nullptr;
    }
  };
  /// Whether it serves only models that are `Model::is_simple`, for which checks can be left out.
  static constexpr bool kIsForSimpleModels = false;

  CacheStore(const Spec& spec, uint64_t seed);

  /// Hints for one key, to be given in this order and some lookups apart.
  void preload(cache::KeyHash key) const {
    cache_.preload_buckets({{{.hash = key}}});
    cache_.preload_weight(key);
  }
  void preload_entry(cache::KeyHash key) const {
    cache::Probe probe{.hash = key};
    cache_.preload_entries({&probe, 1});
  }
  void preload_neighbours(cache::KeyHash key) const {
    cache::Probe probe{.hash = key};
    cache_.preload_entries({&probe, 1});
    if (probe.entry != cache::kNoHandle) cache_.preload_for_policy({&probe, 1});
  }
  /// A guess at the entry that `find` will be asked for next.
  void expect(const cache::Probe& probe) { guess_ = probe; }
  cache::Handle find(const cache::Key& key) const {
    if (key.hash() == absent_) return cache::kNoHandle;
    const cache::Handle entry = cache_.find(key, guess_);
    if (entry == cache::kNoHandle) absent_ = key.hash();
    return entry;
  }
  cache::EntryHeader& header(cache::Handle entry) const { return cache_.header(entry); }
  void touch(cache::Handle entry, cache::KeyHash hash) {
    if (sweeper_) sweeper_->note_use(entry);
    cache_.touch(entry, hash);
  }
  void end_now(cache::Handle entry, cache::KeyHash hash, uint32_t now) {
    if (sweeper_) sweeper_->note_expiry(entry, hash, now);
    header(entry).expiry = now;
  }
  /// The entry answers `query`, or is a link of its chain.
  void serve(cache::Handle entry, const cache::Key& key, const Query& query) {
    header(entry).was_reused = true;
    if (verifier_ != nullptr) verifier_->check(cache_, entry, key, query);
  }

  /// False if it was not kept.
  bool put(const AnswerPart& part, const cache::Admission& admission, cache::Handle existing) {
    absent_.reset();
    if (sweeper_) sweeper_->note_expiry(existing, part.key.hash(), admission.expiry);
    const bool was_kept =
        sizes_layout_ != nullptr
            ? cache_.store_staged(part.key.hash(), stage_size(part), admission, existing)
            : cache_.store(part.key, part.contents, admission, existing);
    if (was_kept && verifier_ != nullptr) verifier_->expect(cache_, part);
    if (const uint64_t bytes = allocated_bytes(); bytes > peak_allocated_bytes_) note_peak(bytes);
    return was_kept;
  }
  void remove(cache::Handle entry) { cache_.remove(entry); }
  /// A store is only ever swept in one of these two ways.
  void remove_expired(uint32_t second);
  void prune(uint32_t second);
  void defer_evictions() { cache_.defer_evictions(); }
  cache::Victim coldest() const { return cache_.coldest(); }
  void trim() { cache_.trim(); }
  void clear() { cache_.clear(); }
  void on_departure(std::function<void(cache::Handle, cache::KeyHash)> listener) {
    cache_.on_departure(std::move(listener));
  }

  bool is_full() const { return cache_.used() >= limit_; }
  uint64_t size() const { return cache_.size(); }
  uint64_t allocated_bytes() const { return cache_.allocated_bytes(); }
  uint64_t peak_allocated_bytes() const { return peak_allocated_bytes_; }
  /// Measured each time that the peak had grown by a fiftieth, and now. 0 for a store of sizes.
  uint64_t peak_resident_bytes() const {
    return sizes_layout_ != nullptr ? 0 : std::max(peak_resident_bytes_, cache_.resident_bytes());
  }
  /// Those turned away count too.
  uint64_t evictions() const { return cache_.evictions() + cache_.refusals(); }

  const cache::Cache& cache() const { return cache_; }
  /// What a real entry of this size takes up. Needs a store of sizes.
  uint32_t allocated_bytes_for(cache::EntrySize size) const {
    return allocated_for_block(cache_.block_size(size.body, real_alignment_)) + size.outside;
  }

 private:
  static uint32_t allocated_for_block(size_t size) {
    return cache::Arena::size_of(
        cache::Arena::class_for(std::min(size, cache::Arena::max_block_size())));
  }

  cache::EntrySize stage_size(const AnswerPart& part);
  void note_peak(uint64_t bytes);

  cache::Cache cache_;
  std::unique_ptr<Sweeper> sweeper_;  // from the first sweep on
  cache::Probe guess_;
  // A miss looks for its key again when the answer comes.
  mutable std::optional<cache::KeyHash> absent_;
  Verifier* verifier_;
  SizesLayout* sizes_layout_ = nullptr;  // the cache's own layout, if it keeps sizes only
  size_t real_alignment_ = 0;
  uint64_t limit_;
  uint64_t peak_allocated_bytes_ = 0;
  uint64_t peak_resident_bytes_ = 0;
  uint64_t measured_at_ = 0;  // allocated bytes
};

using CacheSpec = CacheStore::Spec;

}  // namespace dnscachesim::replay
