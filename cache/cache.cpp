#include "cache/cache.h"

#include <algorithm>
#include <cassert>

namespace dnscachesim::cache {
namespace {

using Unit = Capacity::Unit;

static_assert(kMaxKeySize + 64 <= Arena::kReadableBytes, "layouts compare whole keys blindly");

}  // namespace

Cache::Cache(std::unique_ptr<Layout> layout, const MakePolicy& make_policy, Capacity capacity,
             uint64_t seed)
    : capacity_(capacity),
      entries_(std::move(layout), capacity),
      make_policy_([this, make_policy, seed] { return make_policy(entries_, seed); }),
      policy_(make_policy_()),
      node_size_(policy_->node_size()),
      alignment_(entries_.layout_->alignment()) {
  entries_.body_offset_ = block_size(0, alignment_);
}

Cache::~Cache() {
  if (layout().heap_usage().allocations == 0) return;
  for_each([&](Handle entry) { layout().destroy(entries_.body(entry)); });
}

uint64_t Cache::used() const {
  if (capacity_.unit == Unit::kEntries) return size();
  return capacity_.unit == Unit::kBytes ? allocated_bytes() : weight_;
}

Bytes Cache::respond(Handle entry, KeyHash hash, const Query& query, uint32_t now,
                     ResponseWriter& writer) {
  const uint32_t expiry = header(entry).expiry;
  writer.begin(query, hash);
  layout().write(entries_.body(entry), expiry - std::min(now, expiry), writer);
  return writer.finish();
}

[[gnu::flatten]] bool Cache::store_staged(KeyHash hash, EntrySize size, const Admission& admission,
                                          Handle existing) {
  const size_t block = block_size(size.body, alignment_);
  const SizeClass size_class = Arena::class_for(std::min(block, Arena::max_block_size()));
  uint32_t charge = 1;
  if (capacity_.unit == Unit::kBytes) charge = Arena::size_of(size_class) + size.outside;
  if (capacity_.unit == Unit::kWeight) charge = admission.weight;

  // An entry that could not fit even alone must not empty the cache first.
  const uint64_t fixed = capacity_.unit == Unit::kBytes ? table_bytes() : 0;
  if (block > Arena::max_block_size() || fixed + charge > capacity_.limit) {
    if (existing != kNoHandle) remove(existing);
    ++refusals_;
    return false;
  }
  const bool kept = existing == kNoHandle ? insert(hash, size_class, charge, admission)
                                          : replace(existing, hash, size_class, charge, admission);
  if (capacity_.is_unlimited()) peak_used_ = std::max(peak_used_, used());
  if (entries_.arena_.is_fragmented()) defragment();
  assert(this->size() == 0 || used() <= capacity_.limit);
  assert(this->size() <= index_.capacity());
  return kept;
}

bool Cache::insert(KeyHash hash, SizeClass size_class, uint32_t charge,
                   const Admission& admission) {
  const Arrival arrival{hash, charge, admission.now, admission.stale_window};
  policy_->expect(arrival);
  while (!has_room_for(charge)) {
    if (!evict_one()) {
      ++refusals_;
      return false;
    }
  }
  if (size() == index_.capacity()) grow_index();
  const Handle entry = entries_.arena_.allocate(size_class);
  header(entry).policy_bits = 0;
  header(entry).was_reused = header(entry).is_cold = false;
  fill(entry, hash, admission);
  ++entries_.count_;
  index_.insert(hash, entry);
  policy_->insert(entry, arrival);
  while (used() > capacity_.limit && evict_one()) {
    // The policy's own tables have grown.
  }
  return true;
}

bool Cache::replace(Handle entry, KeyHash hash, SizeClass size_class, uint32_t charge,
                    const Admission& admission) {
  Arena& arena = entries_.arena_;
  const uint32_t old_charge = entries_.charge(entry);
  const Handle target = size_class == arena.class_of(entry) ? entry : arena.allocate(size_class);
  entry_bytes_ -= entries_.allocated_bytes(entry);
  if (capacity_.unit == Unit::kWeight) weight_ -= old_charge;
  layout().destroy(entries_.body(entry));
  if (target != entry) {
    std::memcpy(arena.address(target), arena.address(entry), sizeof(EntryHeader) + node_size_);
    header(target).size_class = size_class;
    index_.replace(hash, entry, target);
    policy_->moved(entry, target);
    arena.release(entry);
  }
  fill(target, hash, admission);
  policy_->renewed(target, old_charge, charge);

  while (used() > capacity_.limit && size() > 0) {
    if (evict_one()) continue;
    remove(target);
    ++refusals_;
    return false;
  }
  return true;
}

void Cache::fill(Handle entry, KeyHash hash, const Admission& admission) {
  header(entry).expiry = admission.expiry;
  header(entry).has_dnssec = admission.has_dnssec;
  header(entry).is_failure = admission.is_failure;
  layout().commit(entries_.body(entry));
  entry_bytes_ += entries_.allocated_bytes(entry);
  ++blocks_ever_;
  block_bytes_ever_ += Arena::size_of(header(entry).size_class);
  if (capacity_.unit == Unit::kWeight) {
    entries_.weights_[hash] = admission.weight;
    weight_ += admission.weight;
  }
}

bool Cache::has_room_for(uint32_t charge) {
  if (capacity_.unit != Unit::kBytes) return used() + charge <= capacity_.limit;
  entries_.room_ = capacity_.limit - std::min(capacity_.limit, table_bytes());
  const uint64_t growth = size() == index_.capacity()
                              ? Index::bytes_for(next_index_capacity()) - index_.pages().size()
                              : 0;
  return entry_bytes_ + growth + charge <= entries_.room_;
}

bool Cache::evict_one() {
  if (size() == 0) return false;
  const Victim victim = policy_->evict();
  if (victim.entry == kNoHandle) return false;
  if (victim.next != kNoHandle) index_.preload_for_likely(entries_.hash(victim.next));
  discard(victim.entry, victim.hash);
  ++evictions_;
  return true;
}

[[gnu::noinline]] void Cache::remove(Handle entry) {
  policy_->remove(entry);
  discard(entry, entries_.hash(entry));
}

void Cache::discard(Handle entry, KeyHash hash) {
  for (const auto& listener : departure_listeners_) listener(entry, hash);
  if (capacity_.unit == Unit::kWeight) {
    weight_ -= *entries_.weights_.find(hash);
    entries_.weights_.erase(hash);
  }
  entry_bytes_ -= entries_.allocated_bytes(entry);
  --entries_.count_;
  index_.erase(hash, entry);
  layout().destroy(entries_.body(entry));
  entries_.arena_.release(entry);
}

void Cache::remove_all(std::span<const Handle> entries) {
  std::vector<std::pair<uint32_t, Handle>> ordered;
  for (const Handle entry : entries) ordered.emplace_back(stable_half(hash(entry)), entry);
  std::ranges::sort(ordered);
  ordered.erase(std::unique(ordered.begin(), ordered.end()), ordered.end());
  for (const auto& [order, entry] : ordered) remove(entry);
  while (entries_.arena_.is_fragmented()) defragment();
}

void Cache::clear() {
  std::vector<Handle> all;
  for_each([&](Handle entry) { all.push_back(entry); });
  remove_all(all);
  policy_ = make_policy_();
}

void Cache::defer_evictions() {
  if (policy_->can_defer_evictions())
    deferred_limit_ = std::exchange(capacity_.limit, Capacity::kUnlimited);
}

void Cache::trim() {
  while (used() > deferred_limit_ && evict_one()) {
  }
}

// No larger than a full cache is expected to need.
[[gnu::noinline]] uint64_t Cache::next_index_capacity() const {
  const uint64_t grown = Index::grown(index_.capacity());
  if (capacity_.unit == Unit::kEntries) return std::min(grown, capacity_.limit);
  if (capacity_.unit == Unit::kWeight) return grown;
  const double fullness =
      static_cast<double>(allocated_bytes()) / static_cast<double>(capacity_.limit);
  const double when_full = static_cast<double>(size()) * 1.02 / fullness;
  return static_cast<uint64_t>(std::min(static_cast<double>(grown), when_full)) + 1;
}

// The index holds no hashes, so they are taken from the entries, in address order.
[[gnu::noinline]] void Cache::grow_index() {
  index_ = Index(next_index_capacity());
  std::array<Probe, 32> waiting;  // a ring, of entries whose buckets are being fetched
  size_t turn = 0;
  const auto exchange_oldest = [&](Probe newest) {
    const Probe oldest = std::exchange(waiting[turn++ % waiting.size()], newest);
    if (oldest.entry != kNoHandle) index_.insert(oldest.hash, oldest.entry);
  };
  for_each([&](Handle entry) {
    const KeyHash hash = entries_.hash(entry);
    index_.preload(hash);
    exchange_oldest({hash, entry});
  });
  for (size_t i = 0; i < waiting.size(); ++i) exchange_oldest({});
}

[[gnu::noinline]] void Cache::defragment() {
  entries_.arena_.evacuate_emptiest([&](Handle from, Handle to) {
    index_.replace(entries_.hash(to), from, to);
    policy_->moved(from, to);
  });
}

uint64_t Cache::resident_bytes() const {
  return entries_.arena_.resident_bytes() + index_.pages().resident() + policy_->resident_bytes() +
         layout().heap_usage().resident_bytes;
}

MemoryUsage Cache::usage() const {
  MemoryUsage usage;
  for_each([&](Handle entry) {
    const EntryAccount account = layout().account(entries_.body(entry));
    usage.payload_bytes += account.payload_bytes;
    usage.breakdown += account.parts;
    const size_t block = block_size(account.body_bytes, alignment_);
    usage.breakdown.rounding +=
        Arena::size_of(Arena::class_for(block)) - entries_.body_offset_ - account.body_bytes;
    TypeUsage& type = usage.by_type[account.type];
    ++type.entries;
    type.payload_bytes += account.payload_bytes;
    type.allocated_bytes += entries_.allocated_bytes(entry);
  });
  usage.entries = size();
  usage.breakdown.entry_overhead += size() * (entries_.body_offset_ - node_size_);
  usage.breakdown.policy = size() * node_size_ + policy_->allocated_bytes();
  usage.breakdown.index = index_.pages().size();
  usage.requested_bytes = usage.breakdown.total() - usage.breakdown.rounding;
  // The parts were read from the entries just now. The total was kept up as they came and went.
  usage.allocated_bytes = allocated_bytes();
  assert(usage.breakdown.total() == usage.allocated_bytes);

  const HeapUsage heap = layout().heap_usage();
  usage.resident_bytes = resident_bytes();
  usage.allocations = blocks_ever_ + heap.allocations;
  usage.bytes_ever_allocated = block_bytes_ever_ + heap.bytes_ever_allocated;
  return usage;
}

}  // namespace dnscachesim::cache
