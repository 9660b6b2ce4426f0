#pragma once

#include <vector>

#include "replay/traffic/demand.h"

namespace dnscachesim::replay {

/// Signatures join the RRsets that they cover, and TSIG is never stored.
constexpr bool can_be_sole_rrset(uint16_t qtype) {
  return qtype != wire::type::kRrsig && qtype != wire::type::kTsig;
}

/// Fills in `Demand::plain` for one batch, while its messages are still in this core's cache. The
/// keys' bytes last until the next call.
class PlainAnswers {
 public:
  void mark(std::span<Demand> demands);

 private:
  // Keys of the usual sizes fit. Lookups that find no room go unmarked, which only costs time.
  std::vector<uint8_t> keys_ = std::vector<uint8_t>(48 * formats::Batch::kTargetSize);
};

}  // namespace dnscachesim::replay
