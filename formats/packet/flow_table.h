// State that is kept between packets, for the most recently active flows.
#pragma once

#include <list>
#include <unordered_map>

#include "cache/base/secret.h"
#include "formats/event.h"

namespace dnscachesim::formats {

/// One direction of a connection, or the fragments of one datagram.
struct FlowKey {
  Address source;
  Address destination;
  uint16_t source_port = 0;
  uint16_t destination_port = 0;
  uint32_t datagram_id = 0;

  bool operator==(const FlowKey&) const = default;
};

template <typename State>
class FlowTable {
 public:
  using Entry = std::pair<FlowKey, State>;

  /// Adds the flow if it is new, and makes it the newest.
  State& touch(const FlowKey& key) {
    const auto [found, is_new] = index_.try_emplace(key);
    if (is_new) {
      found->second = by_age_.emplace(by_age_.end(), key, State{});
    } else {
      by_age_.splice(by_age_.end(), by_age_, found->second);
    }
    return found->second->second;
  }

  void erase(const FlowKey& key) {
    const auto found = index_.find(key);
    const auto entry = found->second;
    index_.erase(found);
    by_age_.erase(entry);
  }

  Entry& oldest() { return by_age_.front(); }
  size_t size() const { return index_.size(); }

 private:
  std::list<Entry> by_age_;
  std::unordered_map<FlowKey, typename std::list<Entry>::iterator, SecretHasher<FlowKey>> index_;
};

}  // namespace dnscachesim::formats
