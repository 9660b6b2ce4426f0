// Traffic for tests of the model, spelled out lookup by lookup.
#pragma once

#include <deque>

#include "replay/resolver/model/simulation.h"
#include "replay/trace/lookup/lookup.h"
#include "support/decoded.h"

namespace dnscachesim::test {

struct Played {
  std::string trace;  ///< `H` for each hit and `m` for each miss
  replay::Outcome outcome;
};

class Script {
 public:
  Script& at(uint32_t second, const MessageText& response,
             formats::Transport transport = formats::Transport::kUdp);

  /// With their TTLs recovered. They last until the next call.
  replay::LookupBatch demands() const;
  /// Through real entries, with every hit verified.
  Played play(const replay::Model& model = {}, const replay::CacheSpec& spec = {}) const;

 private:
  std::deque<std::vector<uint8_t>> messages_;
  std::deque<cache::KeyBuffer> keys_;
  std::vector<replay::Lookup> demands_;
  mutable std::vector<replay::Lookup> recovered_;
  mutable replay::RrsetLists outlines_;
};

/// A response with one A record.
MessageText address(const std::string& name, uint32_t ttl, const std::string& data = "192.0.2.1");

}  // namespace dnscachesim::test
