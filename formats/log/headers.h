// What syslog daemons and container runtimes put before a program's message.
#pragma once

#include "formats/log/line.h"

namespace dnscachesim::formats::log {

/// Moves `line.message` past all such headers, and takes the host from the last that names one.
void take_headers(Line& line);

}  // namespace dnscachesim::formats::log
