// One line of a dnsmasq log, found by its verb, since the tag before it may be missing or doubled.
#pragma once

#include "formats/log/fields.h"
#include "formats/log/line.h"

namespace dnscachesim::formats::log {

struct DnsmasqLine {
  /// `kLocal` is every other source, such as `config`, a file's path or Pi-hole's reason to block.
  enum class Verb : uint8_t { kQuery, kForwarded, kReply, kCached, kStale, kValidation, kLocal };

  Verb verb = Verb::kLocal;
  std::string_view prefix;
  /// Empty on an error or truncation. After `kLocal` it starts with the source, which may be any
  /// words, and a name may hold spaces too.
  std::string_view name;
  std::string_view type;   ///< of a query
  std::string_view value;  ///< what follows `from`, `to` or `is`

  /// With log-queries=extra; otherwise 0 and unknown.
  uint64_t serial = 0;
  uint16_t client_port = 0;
  Transport transport = Transport::kUnknown;
};

std::optional<DnsmasqLine> split_dnsmasq_line(const Line& whole);

}  // namespace dnscachesim::formats::log
