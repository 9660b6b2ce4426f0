#pragma once

#include "formats/capture/link.h"
#include "formats/input/control.h"

namespace dnscachesim::formats {

/// Captures from a network interface until `control` stops it or the duration has passed. The
/// references outlive the reader.
std::unique_ptr<Reader> open_live(const std::string& interface,
                                  std::optional<uint32_t> duration_seconds, ReadContext& context,
                                  ReadControl& control);

}  // namespace dnscachesim::formats
