// What the kernel is asked to deliver of a live interface.
#pragma once

#include "formats/reader.h"

namespace dnscachesim::formats {

/// A pcap-filter(7) expression that passes each packet that `options.filter` passes and that
/// `PacketDecoder` could find DNS in. It may be empty, which passes all.
std::string live_filter(const ReadOptions& options, uint32_t link_type);

}  // namespace dnscachesim::formats
