// A DNS message that is validated once and then trusted (RFC 1035 §4.1).
#pragma once

#include <iterator>

#include "cache/wire/edns.h"
#include "cache/wire/record.h"

namespace dnscachesim::wire {

constexpr size_t kHeaderSize = 12;
constexpr size_t kMaxMessageSize = 65535;
constexpr size_t kQuestionFieldsSize = 4;  ///< type and class
constexpr size_t kRecordFieldsSize = 10;   ///< type, class, TTL and data length

enum class ParseError : uint8_t { kNone, kCutShort, kTooLong, kBadName, kBadData, kBadOpt };

class RecordRange;

/// A view: the bytes must outlive it.
class Message {
 public:
  /// Checks every name and record. Bytes after the last record are tolerated and left out. A
  /// message with TC set may end early, and keeps its whole records. On error `*this` is unusable.
  [[nodiscard]] ParseError parse(Bytes bytes);

  /// The same message, read from a copy of its bytes.
  Message moved_to(const uint8_t* copy) const {
    Message moved = *this;
    moved.data_ = copy;
    return moved;
  }

  Bytes bytes() const { return {data_, size_}; }
  uint16_t id() const { return id_; }
  uint16_t flags() const { return flags_; }
  bool has_flag(uint16_t bit) const { return (flags_ & bit) != 0; }
  bool is_response() const { return has_flag(flag::kResponse); }
  uint8_t opcode() const { return (flags_ >> 11) & 0xF; }
  /// With the upper bits from the OPT record (RFC 6891 §6.1.3).
  uint16_t rcode() const {
    return (flags_ & 0xF) | (opt_has_extras_ ? data_[opt_at_ + 4] << 4 : 0);
  }

  /// The next three describe the first question, and need one.
  bool has_question() const { return qname_size_ != 0; }
  Name qname() const { return Name({data_ + kHeaderSize, qname_size_}); }
  uint16_t qtype() const { return qtype_; }
  uint16_t qclass() const { return load_be16(data_ + kHeaderSize + qname_size_ + 2); }

  /// Counts and `records` include OPT and TSIG.
  uint16_t count(Section section) const { return counts_[static_cast<size_t>(section)]; }
  RecordRange records() const;
  const uint8_t* first_record() const { return data_ + records_at_; }

  /// Set only if all records are answers that have the question's name, type and class, and one
  /// TTL. Most responses are like this, and need no walk to learn how long they live.
  std::optional<uint32_t> sole_rrset_ttl() const {
    return has_sole_rrset_ ? std::optional(first_ttl_) : std::nullopt;
  }

  bool has_edns() const { return opt_at_ != 0; }
  bool dnssec_ok() const {
    return has_edns() && (load_be16(data_ + opt_at_ + 6) & kDnssecOkBit) != 0;
  }
  /// 0 without EDNS.
  uint16_t udp_size() const { return has_edns() ? load_be16(data_ + opt_at_ + 2) : 0; }
  Bytes options() const {
    if (!opt_has_extras_) return {};
    return {data_ + opt_at_ + kRecordFieldsSize, load_be16(data_ + opt_at_ + 8)};
  }
  std::optional<ClientSubnet> client_subnet() const;

 private:
  ParseError parse_questions(Bytes bytes);
  ParseError parse_answer(Bytes bytes);
  ParseError parse_after_answers(Bytes bytes);
  ParseError parse_records(Bytes bytes);
  ParseError parse_record(Bytes bytes, bool is_answer);
  void note_opt(size_t fields_at);

  const uint8_t* data_ = nullptr;
  uint32_t first_ttl_ = 0;
  uint16_t size_ = 0;
  uint16_t id_ = 0;
  uint16_t flags_ = 0;
  uint16_t qtype_ = 0;
  uint16_t records_at_ = 0;
  uint16_t opt_at_ = 0;  // offset of the OPT record's type field; 0 if there is none
  std::array<uint16_t, 3> counts_{};
  uint8_t qname_size_ = 0;
  bool has_sole_rrset_ : 1 = false;
  // Options or an upper rcode. Without them, the end of the message need not be fetched again.
  bool opt_has_extras_ : 1 = false;
};

/// The records of a message in order, for one range-based `for`.
class RecordRange {
 public:
  RecordRange(const uint8_t* message, const uint8_t* first, std::array<uint16_t, 3> counts)
      : next_(first), left_(counts) {
    record_.message = message;
    advance();
  }

  class Iterator {
   public:
    explicit Iterator(RecordRange& range) : range_(range) {}
    const RawRecord& operator*() const { return range_.record_; }
    void operator++() { range_.advance(); }
    bool operator==(std::default_sentinel_t /*end*/) const {
      return range_.section_ == range_.left_.size();
    }

   private:
    RecordRange& range_;
  };

  Iterator begin() { return Iterator(*this); }
  static std::default_sentinel_t end() { return {}; }

 private:
  void advance() {
    while (section_ < left_.size() && left_[section_] == 0) ++section_;
    if (section_ == left_.size()) return;
    --left_[section_];
    const uint8_t* fields = skip_name(next_);
    record_.owner = {record_.message, next_};
    record_.type = load_be16(fields);
    record_.rclass = load_be16(fields + 2);
    record_.ttl = load_be32(fields + 4);
    record_.section = static_cast<Section>(section_);
    record_.data = {fields + kRecordFieldsSize, load_be16(fields + 8)};
    next_ = record_.data.data() + record_.data.size();
  }

  RawRecord record_;
  const uint8_t* next_;
  std::array<uint16_t, 3> left_;
  size_t section_ = 0;
};

inline RecordRange Message::records() const {
  return {data_, data_ + records_at_, counts_};
}

}  // namespace dnscachesim::wire
