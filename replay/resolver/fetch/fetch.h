// A fetch under way.
#pragma once

#include "cache/rules/freshness.h"
#include "replay/resolver/model/observer.h"
#include "replay/resolver/model/packed_answer.h"

namespace dnscachesim::replay {

class CacheStore;
class Fetcher;
struct Fetch;
template <typename Store>
class ResolverCache;

/// Names a fetch, which may have ended since.
struct Ticket {
  Fetch* fetch = nullptr;
  uint32_t generation = 0;

  /// Null if it has.
  Fetch* get() const;
};

/// A client, or else a fetch of the cache in front.
struct Waiter {
  Instant asked;
  Ticket front;
};

enum class Ending : uint8_t { kAnswered, kServfail, kNoAnswer };

/// One query to one of a zone's servers.
struct UpstreamQuery {
  uint32_t zone = 0;            ///< a hash
  uint32_t run_by = 0;          ///< zones with the same number have the same servers
  cache::KeyHash question = 0;  ///< 0: it is sent even if the same one is under way
  uint8_t servers = 1;
  Micros round_trip{};
  bool is_last = true;  ///< it asks for the end of the chain
};

/// What becomes of a query that is sent, or that joins one.
struct Exchange {
  Micros ends{};
  Micros timeout{};  ///< 0 if it is answered
  bool is_lost = false;
  bool is_sent_again = false;  ///< once it is lost, to the same server
  cache::KeyHash server = 0;
  cache::KeyHash key = 0;  ///< of the server and the question
};

/// How far recursion has come along an answer's links.
struct Walk {
  enum class Step : uint8_t { kReferral, kMinimised, kAnswer };

  uint8_t link = 0;
  bool skips_cache = false;  ///< for the link's own answer, which is being refreshed
  bool has_stored = false;

  // In that link
  uint8_t zone = 0;
  uint8_t reached = 0;  ///< the size of the longest suffix that it has passed; 0 before it starts
  uint8_t minimised_steps_left = 0;
  Step step = Step::kAnswer;  ///< that it waits for
  uint8_t step_size = 0;      ///< of that step's name
};

/// The cache behind a tier, and what it was asked.
struct Backing {
  ResolverCache<CacheStore>* cache = nullptr;
  cache::Key key;
};

/// What a resolver asks for. It borrows the answer and the keys.
struct Request {
  Query query;
  cache::KeyHash link = 0;  ///< the query's key, or the one that cached aliases have led to
  cache::Freshness asked_as = cache::Freshness::kGone;  ///< what its lookup found
  Answer answer;
  Miss miss;
};

struct Fetch : Request {
  Walk walk;
  UpstreamQuery asking;
  Exchange exchange;
  uint32_t tries = 0;     ///< of `asking`
  bool has_lost = false;  ///< any query
  Backing backing;
  bool is_kept = false;  ///< it cannot be ousted
  std::vector<Waiter> waiters;

  Fetcher* owner = nullptr;
  uint32_t generation = 0;
  bool is_open = false;
  std::vector<uint8_t> packed;  ///< what it had borrowed, once it is open
  AnswerUnpacker unpacker;

  Ticket ticket() { return {this, generation}; }
  bool is_for_client() const { return asked_as == cache::Freshness::kGone; }
};

inline Fetch* Ticket::get() const {
  return fetch != nullptr && fetch->generation == generation ? fetch : nullptr;
}

}  // namespace dnscachesim::replay
