// Writes DNS messages with name compression, allocating nothing after construction.
#pragma once

#include <vector>

#include "cache/wire/message.h"

namespace dnscachesim::wire {

/// Call `begin`, `add_question`, `add` in section order, then perhaps `add_opt` and `add_option`.
/// An addition that would pass the size limit changes nothing and returns false.
class MessageBuilder {
 public:
  /// A state to go back to.
  struct Mark {
    size_t size = 0;
    size_t suffixes = 0;
    std::array<uint8_t, kHeaderSize> header{};
  };

  MessageBuilder();

  /// `flags` is the header's second word, with the opcode and the low bits of the rcode.
  void begin(uint16_t id, uint16_t flags);
  void add_question(Name name, uint16_t type, uint16_t qclass = kClassIn);
  bool add(const Record& record);
  /// For a record whose owner is the question's name; `record.owner` is not read.
  bool add_for_question(const Record& record);
  /// `rcode` is the whole code, of which the record takes the upper bits.
  bool add_opt(uint16_t udp_size, bool dnssec_ok, uint16_t rcode = 0);
  bool add_option(uint16_t code, Bytes data);
  bool add_extended_error(const ExtendedError& error);

  /// At most `kMaxMessageSize`, which `begin` restores.
  void set_size_limit(size_t limit) { limit_ = limit; }
  void set_flag(uint16_t bit) { put_be16(&buffer_[2], load_be16(&buffer_[2]) | bit); }
  Mark mark() const;
  void rewind(const Mark& mark);

  /// Valid until the next `begin`.
  Bytes bytes() const { return {buffer_.data(), size_}; }
  std::span<uint8_t> writable_bytes() { return {buffer_.data(), size_}; }

 private:
  // A name that has been written and can be pointed to.
  struct Suffix {
    uint16_t offset;
    uint8_t size;  // expanded
  };

  uint8_t* put_name(uint8_t* out, Name name);
  uint8_t* put_data(uint8_t* out, const Record& record);
  const Suffix* find_suffix(Name name) const;
  void remember_suffixes(size_t offset, Name name, size_t written);
  bool finish_record(uint8_t* fields, const Record& record, size_t suffixes_before);
  bool add_option_parts(uint16_t code, Bytes head, Bytes rest);
  void count_in(size_t header_offset);

  std::vector<uint8_t> buffer_;
  std::vector<Suffix> suffixes_;
  size_t size_ = 0;
  size_t limit_ = kMaxMessageSize;
  size_t opt_length_at_ = 0;
  bool question_is_remembered_ = false;  // most responses never need its suffixes
};

}  // namespace dnscachesim::wire
