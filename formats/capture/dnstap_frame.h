// The fields of one dnstap frame (dnstap.proto).
#pragma once

#include "formats/event.h"

namespace dnscachesim::formats {

/// Any field may be missing from a frame. The views borrow from it.
struct DnstapFrame {
  Bytes identity;
  Bytes message;  ///< the query or the response, whichever the frame is about
  std::optional<int64_t> time_ns;

  /// Also sets the endpoints, transport, side and wait of `event`. False if the bytes are no such
  /// frame.
  bool decode(Bytes bytes, Event& event);
};

}  // namespace dnscachesim::formats
