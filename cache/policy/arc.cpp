// ARC (Megiddo and Modha, FAST 2003), with a fractional target that starts at 0, and with sizes
// counted in charges. The paper calls the queues T1 and T2, and their ghosts B1 and B2.
#include "cache/policy/ghosts.h"
#include "cache/policy/queue.h"

namespace dnscachesim::cache {
namespace {

class Arc final : public MultiQueuePolicy {
 public:
  using MultiQueuePolicy::MultiQueuePolicy;

  // A ghost's return shows that its queue was too short, and moves the target that way.
  void expect(const Arrival& arrival) override {
    const auto recent = static_cast<double>(ghosts_[kRecent].charge());
    const auto frequent = static_cast<double>(ghosts_[kFrequent].charge());
    returned_from_.reset();
    if (ghosts_[kRecent].take(arrival.hash, arrival.now)) {
      returned_from_ = kRecent;
      recent_target_ += arrival.charge * std::max(frequent / recent, 1.0);
    } else if (ghosts_[kFrequent].take(arrival.hash, arrival.now)) {
      returned_from_ = kFrequent;
      recent_target_ -= arrival.charge * std::max(recent / frequent, 1.0);
    }
    recent_target_ = std::clamp(recent_target_, 0.0, static_cast<double>(entries().room()));
  }

  Victim evict() override {
    const auto recent = static_cast<double>(charge_of(kRecent));
    const bool over_target =
        returned_from_ == kFrequent ? recent >= recent_target_ : recent > recent_target_;
    const QueueId queue =
        is_empty(kFrequent) || (over_target && !is_empty(kRecent)) ? kRecent : kFrequent;
    const Victim leaving = victim(pop(queue));
    ghosts_[queue].push(leaving.hash, entries().charge(leaving.entry),
                        entries().header(leaving.entry).expiry);
    return leaving;
  }

  void insert(Handle entry, const Arrival& /*arrival*/) override {
    push(returned_from_ ? kFrequent : kRecent, entry);
    const uint64_t room = entries().room();
    ghosts_[kRecent].trim_to(left_of(room, charge_of(kRecent)));
    ghosts_[kFrequent].trim_to(
        left_of(2 * room, charge_of(kRecent) + charge_of(kFrequent) + ghosts_[kRecent].charge()));
  }

  void touch(Handle entry, KeyHash /*hash*/) override { move_to(kFrequent, entry); }

  void preload(std::span<const Probe> probes) const override {
    preload_neighbours(entries(), probes);
    for (const Ghosts& ghosts : ghosts_) ghosts.preload(probes);
  }
  uint64_t allocated_bytes() const override {
    return ghosts_[kRecent].allocated_bytes() + ghosts_[kFrequent].allocated_bytes();
  }
  uint64_t resident_bytes() const override {
    return ghosts_[kRecent].resident_bytes() + ghosts_[kFrequent].resident_bytes();
  }

 private:
  static constexpr QueueId kRecent = 0, kFrequent = 1;

  static uint64_t left_of(uint64_t whole, uint64_t used) { return whole - std::min(whole, used); }

  std::array<Ghosts, 2> ghosts_;
  double recent_target_ = 0;
  std::optional<QueueId> returned_from_;  // whose ghost the arriving key was
};

}  // namespace

std::unique_ptr<Policy> make_arc(Entries& entries, uint64_t /*seed*/) {
  return std::make_unique<Arc>(entries);
}

}  // namespace dnscachesim::cache
