// The fetches of one resolver that have yet to end.
#pragma once

#include <deque>

#include "cache/hash_table.h"
#include "replay/resolver/fetch/fetch.h"
#include "replay/resolver/model/model.h"

namespace dnscachesim::replay {

class OpenFetches {
 public:
  /// `model` outlives it.
  explicit OpenFetches(const Model& model) : model_(model) {}

  /// A fetch that still borrows from the request, and lasts until the next call unless it is
  /// opened.
  Fetch& draft(const Request& request);
  /// Of the last draft. Copies what that borrows.
  void open(Fetch& fetch);
  /// The fetch can still be read until the next draft.
  void close(Fetch& fetch);

  /// A lookup may join a fetch under the key of its query, or of the link that it asked for.
  Fetch* find(cache::KeyHash question, cache::KeyHash link) const {
    Fetch* const* found = by_key_.find(question);
    if (found == nullptr && link != question) found = by_key_.find(link);
    return found != nullptr ? *found : nullptr;
  }

  /// These two go by `RetryRules::most_waiting`. The second is null if none may be ousted.
  bool is_full() const { return limit() != 0 && waited_for_ >= limit(); }
  Fetch* one_to_oust(Micros now);

  template <typename Visitor>
  void for_each(Visitor visit) {
    for (Fetch& fetch : slots_) {
      if (fetch.is_open) visit(fetch);
    }
  }

 private:
  uint64_t limit() const {
    return model_.disruptions.outage
               ? uint64_t{model_.retries.most_waiting} * model_.retries.threads
               : 0;
  }
  Fetch* oldest_not_kept();

  const Model& model_;
  cache::HashTable<Fetch*> by_key_;
  std::deque<Fetch> slots_;
  std::vector<Fetch*> free_slots_;
  Fetch* draft_ = nullptr;
  uint64_t waited_for_ = 0;  // those that a miss started
  uint64_t kept_ = 0;
  std::deque<Ticket> not_kept_;  // the oldest first; some have ended
};

}  // namespace dnscachesim::replay
