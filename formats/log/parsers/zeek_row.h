// One row of Zeek's dns.log, from either of its forms: a query, its response, or both.
#pragma once

#include <vector>

#include "formats/log/output.h"

namespace dnscachesim::formats::log {

/// Keeps its memory when it is cleared.
struct ZeekRow {
  /// The times, addresses, ports, ID, transport and flags.
  Entry entry;
  std::optional<std::string_view> query;
  std::optional<uint16_t> qtype;
  std::optional<uint16_t> rcode;
  /// Parallel lists. Zeek gives each answer's data, but not its owner or type.
  std::vector<std::string_view> answers;
  std::vector<std::optional<uint32_t>> ttls;

  void clear();

  /// Zeek's Z is the three bits between RA and the rcode.
  void set_z(uint16_t bits);

  void add_to(Output& output);

 private:
  void type_answers();

  std::vector<LoggedRecord> records_;
};

}  // namespace dnscachesim::formats::log
