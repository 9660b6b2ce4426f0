// Counts each lookup once when its query and its reply are logged apart, as in BIND's separate
// query and response logs. Within one file that has both from the start, its reader sees to that.
#pragma once

#include <deque>
#include <unordered_map>

#include "cache/base/secret.h"
#include "formats/event.h"

namespace dnscachesim::replay {

/// Until a query and a reply are seen to match, whichever comes first is the lookup. From then on
/// replies are, since they say more, for as long as they keep coming.
class Pairing {
 public:
  /// `event` is a logged reply or a query that stands for a lookup, and has a question.
  bool is_lookup(const formats::Event& event);

 private:
  struct Counted {
    int64_t time_ns;
    uint64_t exchange;
  };

  bool is_lookup_while_unpaired(const formats::Event& event, int sign);
  bool is_lookup_while_paired(const formats::Event& event, int sign);
  void index_recent(int64_t now_ns);

  bool paired_ = false;
  std::optional<int64_t> unanswered_since_ns_;
  // Lookups of one kind, which need no index until the other kind shows up.
  std::deque<Counted> recent_;
  int recent_sign_ = 0;
  // For each exchange: queries counted less replies counted.
  std::unordered_map<uint64_t, int64_t, SecretHasher<uint64_t>> balances_;
  int64_t indexed_at_ns_ = 0;
};

}  // namespace dnscachesim::replay
