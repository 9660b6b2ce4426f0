// S3-FIFO (Yang, Zhang, Qiu, Yue and Rashmi, SOSP 2023). The small queue has a tenth of the room,
// ghosts stand for nine tenths, and two hits in the small queue earn a place in the main one.
#include "cache/policy/ghosts.h"
#include "cache/policy/queue.h"

namespace dnscachesim::cache {
namespace {

class S3Fifo final : public MultiQueuePolicy {
 public:
  using MultiQueuePolicy::MultiQueuePolicy;

  void expect(const Arrival& arrival) override {
    was_ghost_ = ghosts_.take(arrival.hash, arrival.now);
  }

  // Until the first eviction, the main queue takes what the small one has no room for.
  void insert(Handle entry, const Arrival& /*arrival*/) override {
    const bool overflows = !has_evicted_ && charge_of(kSmall) >= small_room();
    push(was_ghost_ || overflows ? kMain : kSmall, entry);
  }

  void touch(Handle entry, KeyHash /*hash*/) override {
    set_counter(entry, std::min<int>(counter(entry) + 1, kMaxCounter));
  }

  Victim evict() override {
    has_evicted_ = true;
    if (charge_of(kMain) <= main_room()) {
      while (!is_empty(kSmall)) {
        const Handle entry = pop(kSmall);
        if (counter(entry) < kHitsToPromote) return to_ghost(entry);
        push(kMain, entry);
      }
    }
    for (;;) {
      const Handle entry = pop(kMain);
      const int hits = counter(entry);
      if (hits == 0) return victim(entry);
      push(kMain, entry);
      set_counter(entry, hits - 1);
    }
  }

  void preload(std::span<const Probe> probes) const override { ghosts_.preload(probes); }
  uint64_t allocated_bytes() const override { return ghosts_.allocated_bytes(); }
  uint64_t resident_bytes() const override { return ghosts_.resident_bytes(); }

 private:
  static constexpr QueueId kSmall = 0, kMain = 1;
  static constexpr uint8_t kHitsToPromote = 2;

  uint64_t small_room() const { return entries().room() / 10; }
  uint64_t main_room() const { return entries().room() - small_room(); }

  Victim to_ghost(Handle entry) {
    const Victim leaving = victim(entry);
    ghosts_.push(leaving.hash, entries().charge(entry), entries().header(entry).expiry);
    ghosts_.trim_to(main_room());
    return leaving;
  }

  Ghosts ghosts_;
  bool was_ghost_ = false;  // the arriving key
  bool has_evicted_ = false;
};

}  // namespace

std::unique_ptr<Policy> make_s3fifo(Entries& entries, uint64_t /*seed*/) {
  return std::make_unique<S3Fifo>(entries);
}

}  // namespace dnscachesim::cache
