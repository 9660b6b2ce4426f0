// DNS messages as ldns reads and writes them, so that no test takes our own code's word.
#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "cache/base/bytes.h"

namespace dnscachesim::test {

struct DecodedRecord {
  int section = 0;
  std::string owner;  ///< in lower case
  uint16_t type = 0;
  uint16_t rclass = 0;
  uint32_t ttl = 0;
  std::string data;  ///< in wire form, with names expanded and in lower case

  friend bool operator==(const DecodedRecord&, const DecodedRecord&) = default;
  friend std::ostream& operator<<(std::ostream& out, const DecodedRecord& record);
};

struct Decoded {
  uint16_t id = 0;
  uint16_t rcode = 0;
  std::string flags;     ///< as dig shows them, such as `qr rd ra`, then `edns` and `do`
  std::string question;  ///< its name, in its own letter case
  std::vector<DecodedRecord> records;                     ///< without OPT and TSIG
  std::vector<std::pair<uint16_t, std::string>> options;  ///< of EDNS

  /// Each record as `name TTL type`.
  std::vector<std::string> outline() const;
  /// With the addresses of each RRset in order, which undoes rotation.
  std::vector<DecodedRecord> unrotated() const;
};

/// Empty if ldns rejects the message.
std::optional<Decoded> try_decode(Bytes message);
/// Throws if it does.
Decoded decode(Bytes message);

/// A message to be written by ldns. Records are lines of a zone file.
struct MessageText {
  std::string question = "www.example.com. IN A";
  std::string flags = "qr rd ra";  ///< as in `Decoded`
  uint16_t rcode = 0;
  std::vector<std::string> answer;
  std::vector<std::string> authority;
  std::vector<std::string> additional;
  std::vector<std::pair<uint16_t, std::string>> options;  ///< need `edns` among the flags
  uint16_t udp_size = 1232;
  uint16_t id = 0x1234;
};

std::vector<uint8_t> encode(const MessageText& text);

}  // namespace dnscachesim::test
