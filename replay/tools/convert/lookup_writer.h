// The forms in which `convert` writes lookups.
#pragma once

#include "formats/write/event_writer.h"

namespace dnscachesim::replay {

/// Each takes one response for each lookup, and needs `sink` to outlive it.

/// Writes a query before each response, and fills in what the format needs and the input lacked,
/// so that the capture replays to the same lookups.
std::unique_ptr<formats::EventWriter> make_exchange_writer(formats::WrittenFormat format,
                                                           formats::ByteSink& sink);

/// libCacheSim's oracleGeneral trace. Holds 32 bytes for each lookup until it finishes, because a
/// record tells when its key is next asked for.
std::unique_ptr<formats::EventWriter> make_oracle_general_writer(formats::ByteSink& sink);

/// Passes events on to `next`, in order and some thousands later. `left_out` counts those that
/// cannot be anonymized, and outlives it.
std::unique_ptr<formats::EventWriter> make_anonymizing_writer(
    Bytes secret, std::unique_ptr<formats::EventWriter> next, uint64_t& left_out);

}  // namespace dnscachesim::replay
