// Lists that run through the entries' own nodes, and the policies built on them.
#pragma once

#include "cache/policy/policy.h"

namespace dnscachesim::cache {

struct [[gnu::packed, gnu::may_alias]] Links {
  Handle newer;
  Handle older;
};

/// Fetches what moving these entries, which may be none, within or between queues writes to.
inline void preload_neighbours(const Entries& entries, std::span<const Probe> moving) {
  for (const Probe& probe : moving) {
    const Links around = entries.node<Links>(probe.entry);
    preload_line(&entries.node<Links>(around.newer));
    preload_line(&entries.node<Links>(around.older));
  }
}

class Queue {
 public:
  explicit Queue(Entries& entries) : entries_(entries) {}

  bool empty() const { return oldest_ == kNoHandle; }
  Handle oldest() const { return oldest_; }
  Handle newer_than(Handle entry) const { return links(entry).newer; }

  void push(Handle entry) {
    links(entry) = {kNoHandle, newest_};
    set_newer_of(newest_, entry);
    newest_ = entry;
  }

  void remove(Handle entry) {
    const Links around = links(entry);
    set_newer_of(around.older, around.newer);
    set_older_of(around.newer, around.older);
  }

  Handle pop() {
    const Handle entry = oldest_;
    remove(entry);
    // The next victim was fetched by the last call, and names the one after.
    entries_.preload(newer_than(oldest_));
    return entry;
  }

  /// Makes a member the newest.
  void renew(Handle entry) {
    remove(entry);
    push(entry);
  }

  /// Points the neighbours of a member that has moved to its new place.
  void relink(Handle entry) {
    set_newer_of(links(entry).older, entry);
    set_older_of(links(entry).newer, entry);
  }

 private:
  Links& links(Handle entry) const { return entries_.node<Links>(entry); }

  void set_newer_of(Handle entry, Handle newer) {
    if (entry == kNoHandle) {
      oldest_ = newer;
    } else {
      links(entry).newer = newer;
    }
  }

  void set_older_of(Handle entry, Handle older) {
    if (entry == kNoHandle) {
      newest_ = older;
    } else {
      links(entry).older = older;
    }
  }

  Entries& entries_;
  Handle newest_ = kNoHandle;
  Handle oldest_ = kNoHandle;
};

/// A policy with all entries in one queue, which they join as the newest.
class SingleQueuePolicy : public Policy {
 public:
  explicit SingleQueuePolicy(Entries& entries) : Policy(entries), queue_(entries) {}

  size_t node_size() const final { return sizeof(Links); }
  void insert(Handle entry, const Arrival& /*arrival*/) final { queue_.push(entry); }
  void remove(Handle entry) override { queue_.remove(entry); }
  void moved(Handle /*from*/, Handle to) override { queue_.relink(to); }

 protected:
  Queue& queue() { return queue_; }
  Victim evict_oldest() {
    const Handle entry = queue_.pop();
    return victim(entry, queue_.oldest());
  }

 private:
  Queue queue_;
};

/// A policy with up to four queues whose charges it tracks. The lower two of an entry's policy
/// bits say which it is in, and the upper two are a counter for the policy's own use.
class MultiQueuePolicy : public Policy {
 public:
  using QueueId = uint8_t;
  static constexpr uint8_t kMaxCounter = 3;

  explicit MultiQueuePolicy(Entries& entries)
      : Policy(entries), queues_{Queue(entries), Queue(entries), Queue(entries), Queue(entries)} {}

  size_t node_size() const final { return sizeof(Links); }
  void remove(Handle entry) final {
    queues_[queue_of(entry)].remove(entry);
    charges_[queue_of(entry)] -= entries().charge(entry);
  }
  void moved(Handle /*from*/, Handle to) final { queues_[queue_of(to)].relink(to); }
  void renewed(Handle entry, uint32_t old_charge, uint32_t new_charge) final {
    charges_[queue_of(entry)] += uint64_t{new_charge} - old_charge;
  }

 protected:
  QueueId queue_of(Handle entry) const { return entries().header(entry).policy_bits & 3; }
  uint8_t counter(Handle entry) const { return entries().header(entry).policy_bits >> 2; }
  void set_counter(Handle entry, int value) {
    entries().header(entry).policy_bits = value << 2 | queue_of(entry);
  }

  uint64_t charge_of(QueueId queue) const { return charges_[queue]; }
  bool is_empty(QueueId queue) const { return queues_[queue].empty(); }
  Handle oldest_in(QueueId queue) const { return queues_[queue].oldest(); }

  /// Clears the counter.
  void push(QueueId queue, Handle entry) {
    entries().header(entry).policy_bits = queue;
    queues_[queue].push(entry);
    charges_[queue] += entries().charge(entry);
  }

  Handle pop(QueueId queue) {
    const Handle entry = queues_[queue].pop();
    charges_[queue] -= entries().charge(entry);
    return entry;
  }

  /// Makes the entry the newest of `queue`, wherever it was.
  void move_to(QueueId queue, Handle entry) {
    if (queue == queue_of(entry)) {
      queues_[queue].renew(entry);
    } else {
      remove(entry);
      push(queue, entry);
    }
  }

 private:
  std::array<Queue, 4> queues_;
  std::array<uint64_t, 4> charges_{};
};

}  // namespace dnscachesim::cache
