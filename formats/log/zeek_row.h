// One row of Zeek's dns.log, from either of its forms: a query, its response, or both.
#pragma once

#include <vector>

#include "formats/log/output.h"

namespace dnscachesim::formats::log {

/// In the order of `kZeekFieldNames`.
enum class ZeekField : uint8_t {
  kTime,
  kClient,
  kClientPort,
  kServer,
  kServerPort,
  kTransport,
  kId,
  kWait,
  kQuery,
  kClass,
  kType,
  kTypeName,
  kRcode,
  kRcodeName,
  kAa,
  kTc,
  kRd,
  kRa,
  kZ,
  kAnswers,
  kTtls,
  kOpcode,
};

inline constexpr auto kZeekFieldNames = std::to_array<std::string_view>(
    {"ts",    "id.orig_h", "id.orig_p", "id.resp_h",  "id.resp_p", "proto",      "trans_id", "rtt",
     "query", "qclass",    "qtype",     "qtype_name", "rcode",     "rcode_name", "AA",       "TC",
     "RD",    "RA",        "Z",         "answers",    "TTLs",      "opcode"});
static_assert(kZeekFieldNames.size() == static_cast<size_t>(ZeekField::kOpcode) + 1);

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

  /// Counts the row as skipped if it is not: dns.log also holds mDNS, LLMNR and NetBIOS.
  bool is_on_dns_port(Output& output) const;

  void add_to(Output& output);

 private:
  void type_answers();

  std::vector<LoggedRecord> records_;
};

}  // namespace dnscachesim::formats::log
