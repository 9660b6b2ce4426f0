#pragma once

#include "cache/wire/message_builder.h"

namespace dnscachesim::replay {

/// What becomes of the scope of a response's client subnet. A real query has none (RFC 7871 §6).
enum class SubnetScope : uint8_t { kCleared, kKept };

/// The query that `response` answers, which echoes all that matters of it but the AD bit. The
/// bytes are `builder`'s.
Bytes query_for(const wire::Message& response, SubnetScope scope, wire::MessageBuilder& builder,
                bool has_ad_bit = false);

}  // namespace dnscachesim::replay
