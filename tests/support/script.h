// Traffic for tests of the model, spelled out lookup by lookup.
#pragma once

#include <deque>

#include "replay/studies/driver/driver.h"
#include "support/decoded.h"

namespace dnscachesim::test {

struct Played {
  std::string trace;  ///< `H` for each hit, `j` for a miss that joined a fetch, else `m`
  replay::Outcome outcome;
};

class Script {
 public:
  Script& at(double seconds, const MessageText& response,
             formats::Transport transport = formats::Transport::kUdp);

  /// With their TTLs recovered. They last until the next call.
  replay::LookupBatch lookups() const;
  /// Through the driver and real entries, with every hit verified. Throws unless a store of
  /// sizes has the same hits.
  Played play(const replay::Model& model = {}, const replay::CacheSpec& spec = {}) const;

 private:
  replay::Outcome play_first(size_t count, const replay::Model& model,
                             replay::CacheSpec spec) const;

  std::deque<std::vector<uint8_t>> messages_;
  std::deque<cache::KeyBuffer> keys_;
  std::vector<replay::Lookup> lookups_;
  mutable std::vector<replay::Lookup> recovered_;
  mutable replay::AnswerSummaries summaries_;
};

/// A response with one A record.
MessageText address(const std::string& name, uint32_t ttl, const std::string& data = "192.0.2.1");
/// An alias of 600 s to `cdn.test.`, and that one's A record.
MessageText alias(const std::string& name, uint32_t target_ttl);

}  // namespace dnscachesim::test
