// W-TinyLFU (Einziger, Friedman and Manes, 2017) with a fixed window and no doorkeeper. An LRU
// window of 1% feeds a segmented LRU, one part probation to four parts protected. An entry that
// leaves the window of a full cache gets in only if it is asked for more than the one it displaces.
#include "cache/policy/frequency_sketch.h"
#include "cache/policy/queue.h"

namespace dnscachesim::cache {
namespace {

class TinyLfu final : public MultiQueuePolicy {
 public:
  using MultiQueuePolicy::MultiQueuePolicy;

  void expect(const Arrival& arrival) override {
    sketch_.add(arrival.hash);
    arriving_charge_ = arrival.charge;
  }

  Victim evict() override {
    if (is_empty(kProbation) && is_empty(kProtected)) return victim(pop(kWindow));
    const QueueId main = is_empty(kProbation) ? kProtected : kProbation;
    if (is_empty(kWindow) || charge_of(kWindow) + arriving_charge_ <= window_room()) {
      return victim(pop(main));
    }
    const Victim candidate = victim(pop(kWindow));
    const Victim incumbent = victim(oldest_in(main));
    if (sketch_.estimate(candidate.hash) <= sketch_.estimate(incumbent.hash)) return candidate;
    pop(main);
    push(kProbation, candidate.entry);
    return incumbent;
  }

  void insert(Handle entry, const Arrival& /*arrival*/) override {
    sketch_.reserve(entries().count());
    push(kWindow, entry);
    while (charge_of(kWindow) > window_room()) push(kProbation, pop(kWindow));
  }

  void touch(Handle entry, KeyHash hash) override {
    sketch_.add(hash);
    move_to(queue_of(entry) == kWindow ? kWindow : kProtected, entry);
    while (charge_of(kProtected) > protected_room()) push(kProbation, pop(kProtected));
  }

  void preload(std::span<const Probe> probes) const override {
    preload_neighbours(entries(), probes);
    for (const Probe& probe : probes) sketch_.preload(probe.hash);
  }
  uint64_t allocated_bytes() const override { return sketch_.pages().size(); }
  uint64_t resident_bytes() const override { return sketch_.pages().resident(); }

 private:
  static constexpr QueueId kWindow = 0, kProbation = 1, kProtected = 2;

  uint64_t window_room() const { return (entries().room() + 99) / 100; }
  uint64_t protected_room() const { return (entries().room() - window_room()) / 5 * 4; }

  FrequencySketch sketch_;
  uint32_t arriving_charge_ = 0;
};

}  // namespace

std::unique_ptr<Policy> make_tinylfu(Entries& entries, uint64_t /*seed*/) {
  return std::make_unique<TinyLfu>(entries);
}

}  // namespace dnscachesim::cache
