// What the resolvers of one site share.
#pragma once

#include <queue>

#include "replay/resolver/fetch/fetch.h"
#include "replay/resolver/model/tally.h"

namespace dnscachesim::replay {

/// The fetches that wait for a time. Of two with the same, the one that was added first comes
/// first.
class Agenda {
 public:
  void add(Micros time, Ticket fetch) {
    turns_.push({time, added_++, fetch});
    next_ = std::min(next_, time);
  }

  bool has_one_by(Micros time) const { return next_ <= time; }

  std::pair<Micros, Ticket> take_next() {
    const Turn turn = turns_.top();
    turns_.pop();
    next_ = turns_.empty() ? Micros::max() : turns_.top().time;
    return {turn.time, turn.fetch};
  }

 private:
  struct Turn {
    Micros time;
    uint64_t number;
    Ticket fetch;

    bool operator>(const Turn& other) const {
      return std::pair(time, number) > std::pair(other.time, other.number);
    }
  };

  Micros next_ = Micros::max();
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns_;
  uint64_t added_ = 0;
};

struct Site {
  Tally tally;
  Agenda agenda;
  Micros outage_from = Micros::max();
  Micros outage_until = Micros::max();

  bool is_in_outage(Micros now) const { return now >= outage_from && now < outage_until; }
};

}  // namespace dnscachesim::replay
