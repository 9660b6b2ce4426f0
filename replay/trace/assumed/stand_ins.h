// Record data of a stated size, for records whose real data is not known.
#pragma once

#include "cache/wire/record.h"

namespace dnscachesim::replay {

/// In wire form.
constexpr std::string_view kStandInName{"\7assumed\7invalid\0", 17};
/// For TXT, and for types whose data is neither an address nor names.
constexpr size_t kStandInDataSize = 64;

using StandInBuffer = std::array<uint8_t, 128>;

/// Valid data for `type`. `index` tells the records of one set apart; `ttl` is an SOA's MINIMUM.
Bytes stand_in_data(uint16_t type, size_t index, uint32_t ttl, StandInBuffer& out);

/// The type of record that stands in as the answer to `qtype`, which may be a meta type like ANY.
uint16_t stand_in_type(uint16_t qtype);

}  // namespace dnscachesim::replay
