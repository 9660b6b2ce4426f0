// What a log says about one message, and the event that is built from it.
#pragma once

#include <span>

#include "cache/wire/message_builder.h"
#include "formats/event.h"

namespace dnscachesim::formats::log {

struct LoggedRecord {
  /// Empty: the question's name, or the target of the last CNAME before this record.
  std::string_view owner;
  uint16_t type = 0;
  uint32_t ttl = 0;
  wire::Section section = wire::Section::kAnswer;
  /// Presentation form. A record whose data is missing or not understood is written with none.
  std::string_view data;
};

/// Borrows its text.
struct Entry {
  int64_t time_ns = 0;
  std::string_view name;
  uint16_t type = 0;
  uint16_t qclass = wire::kClassIn;

  uint16_t id = 0;
  /// The header's second word without the rcode. `make_response` adds what a resolver would set.
  uint16_t flags = wire::flag::kRecursionDesired;
  uint16_t rcode = wire::rcode::kNoError;
  uint16_t udp_size = 0;  ///< 0: not logged, or no EDNS
  bool dnssec_ok = false;
  std::optional<wire::ClientSubnet> subnet;
  std::span<const LoggedRecord> records;  ///< in section order

  Address client;
  Address server;
  uint16_t client_port = 0;
  uint16_t server_port = 0;
  Transport transport = Transport::kUnknown;
  Side side = Side::kClient;
  Detail detail = Detail::kQuestion;
  LoggedOutcome outcome = LoggedOutcome::kUnknown;

  bool is_response() const { return (flags & wire::flag::kResponse) != 0; }

  void make_response(uint16_t code, Detail known) {
    flags |= wire::flag::kResponse | wire::flag::kRecursionAvailable;
    rcode = code;
    detail = known;
  }

  void set_flag(uint16_t bit, bool on) { flags = on ? flags | bit : flags & ~bit; }

  void set_opcode(uint16_t opcode) { flags |= static_cast<uint16_t>((opcode & 0xF) << 11); }

  /// The query that this responds to.
  Entry query() const;
};

class EventBuilder {
 public:
  /// Appends the event to `batch`. False if the entry's name is not valid.
  bool add(const Entry& entry, Batch& batch);

 private:
  void add_records(const Entry& entry);
  void add_edns(const Entry& entry);

  wire::MessageBuilder builder_;
  std::vector<uint8_t> data_;
};

}  // namespace dnscachesim::formats::log
