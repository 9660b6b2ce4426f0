// What a log says about one message.
#pragma once

#include <memory>
#include <span>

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
  /// `data`, if a parser has had to read it as an address already.
  std::optional<Address> address;
};

/// Borrows its text.
struct Entry {
  int64_t time_ns = 0;
  uint32_t wait_micros = 0;  ///< these two as in `Event`
  bool has_time_of_query = false;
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
  /// If the log holds the whole response. It then stands for all of the above but the times.
  Bytes message;

  Address client;
  Address server;
  uint16_t client_port = 0;
  uint16_t server_port = 0;
  Transport transport = Transport::kUnknown;
  Side side = Side::kClient;
  Detail detail = Detail::kQuestion;
  LoggedOutcome outcome = LoggedOutcome::kUnknown;
  bool has_assumed_scope = false;

  bool is_response() const { return (flags & wire::flag::kResponse) != 0; }

  void make_response(uint16_t code, Detail known) {
    flags |= wire::flag::kResponse | wire::flag::kRecursionAvailable;
    rcode = code;
    detail = known;
  }

  void set_flag(uint16_t bit, bool on) { flags = on ? flags | bit : flags & ~bit; }

  /// From the header's whole second word.
  void set_header(uint16_t word) {
    constexpr uint16_t kRcodeBits = 0xF;
    flags = word & ~kRcodeBits;
    rcode = word & kRcodeBits;
  }

  void set_opcode(uint16_t opcode) { flags |= static_cast<uint16_t>((opcode & 0xF) << 11); }

  /// Drops all that only a response has.
  void make_query() {
    constexpr uint16_t kOpcodeBits = 0x7800;
    flags &= kOpcodeBits | wire::flag::kRecursionDesired | wire::flag::kCheckingDisabled;
    rcode = wire::rcode::kNoError;
    records = {};
    message = {};
    has_assumed_scope = false;
    wait_micros = 0;
    detail = Detail::kQuestion;
    outcome = LoggedOutcome::kUnknown;
  }
};

/// For a log that counts a response's answers: makes each a record of the question's type, with no
/// data. The entry then borrows `records`.
inline void set_counted_answers(size_t count, uint32_t ttl, std::vector<LoggedRecord>& records,
                                Entry& entry) {
  constexpr size_t kMostAnswers = 256;
  if (entry.rcode != wire::rcode::kNoError) count = 0;
  records.assign(std::min(count, kMostAnswers), {.type = entry.type, .ttl = ttl});
  entry.records = records;
}

/// For a log that gives one TTL for a whole response. With no answers it is that of a denial.
inline void set_lifetime(uint32_t ttl, size_t answers, std::vector<LoggedRecord>& records,
                         Entry& entry) {
  set_counted_answers(answers, ttl, records, entry);
  if (records.empty())
    records.push_back({.type = wire::type::kSoa, .ttl = ttl, .section = wire::Section::kAuthority});
  entry.records = records;
  entry.detail = Detail::kTtls;
}

/// `row = {}` for a struct that holds an `Entry`. GCC compiles that to a string instruction, which
/// on x86-64 takes as long as reading several fields.
template <typename Row>
void reset(Row& row) {
  std::destroy_at(&row);
  new (&row) Row;
}

}  // namespace dnscachesim::formats::log
