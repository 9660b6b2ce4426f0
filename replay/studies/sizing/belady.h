// Belady's MIN (1966), which sees the future and knows about expiry. It admits every entry, and
// evicts first those that will expire unused, then the one whose next use is furthest away.
#pragma once

#include <functional>

#include "cache/policy/policy.h"
#include "replay/studies/sizing/query_log.h"

namespace dnscachesim::replay {

constexpr std::string_view kBelady = "belady";

/// When each node will need each entry, going by the captured answers.
class Future {
 public:
  /// A use is numbered by its turn among all uses.
  struct NextUse {
    static constexpr uint32_t kNever = ~uint32_t{0};

    uint32_t number = kNever;
    uint32_t second = 0;
  };
  struct Use {
    uint32_t position = 0;  ///< of the query in the log
    NextUse next;           ///< of the same entry
  };

  explicit Future(const QueryLog& log);

  /// `key` is a `hash_at_node`.
  NextUse first_use_of(cache::KeyHash key) const {
    const Ends* ends = ends_.find(key);
    return ends != nullptr ? ends->first : NextUse();
  }
  const Use& use(uint64_t number) const { return uses_[number]; }

 private:
  struct Ends {
    NextUse first;
    uint32_t last = 0;
  };

  std::vector<Use> uses_;
  cache::HashTable<Ends> ends_;
};

/// For one node. `position` gives that of the query at work.
std::unique_ptr<cache::Policy> make_belady(cache::Entries& entries, const Future& future,
                                           uint32_t node, std::function<uint64_t()> position,
                                           const Model& model);

}  // namespace dnscachesim::replay
