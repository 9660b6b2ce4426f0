#pragma once

#include "formats/capture/link.h"
#include "formats/input/control.h"

namespace dnscachesim::formats {

/// Takes dnstap on a Unix socket until `control` stops it or the duration has passed. Events come
/// in the order of their arrival. The references outlive the reader.
std::unique_ptr<Reader> open_socket(const SocketOptions& options,
                                    std::optional<uint32_t> duration_seconds, ReadContext& context,
                                    const ReadControl& control);

}  // namespace dnscachesim::formats
