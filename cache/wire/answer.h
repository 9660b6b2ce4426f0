// The part of a response that a cache keeps, free of compression pointers.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "cache/wire/message.h"

namespace dnscachesim::wire {

/// A view. Records are in section order with lower-case owners; there is no OPT or TSIG.
struct Answer {
  uint16_t rcode = rcode::kNoError;
  bool authentic_data = false;
  std::span<const Record> records;
  std::span<const ExtendedError> errors;
};

/// Reads the answers of messages, reusing its memory from one to the next.
class AnswerReader {
 public:
  /// `folded_qname` is the question's name in lower case; owners that equal it share its bytes.
  /// The result borrows from both arguments and lasts until the next call.
  Answer read(const Message& response, Name folded_qname);

  /// Like `read`, but with no errors, and with data as it lies in the message, pointers and all.
  Answer skim(const Message& response, Name folded_qname);

  /// Like `read` for a response that has a `sole_rrset_ttl`, with `ttl` in place of that.
  Answer read_sole_rrset(const Message& response, Name folded_qname, uint32_t ttl);

  /// The records of the last answer, for a caller that corrects their TTLs.
  std::span<Record> records() { return {records_.data(), count_}; }

 private:
  static constexpr size_t kChunkSize = size_t{1} << 17;  // holds the largest expanded record
  using Chunk = std::array<uint8_t, kChunkSize>;

  void make_room(size_t records) {
    if (records_.size() < records) records_.resize(records);
  }
  Name read_owner(CompressedName owner, Name folded_qname);
  uint8_t* room_for(size_t size);

  std::vector<Record> records_;  // never shrinks, and is filled in place
  size_t count_ = 0;
  std::vector<ExtendedError> errors_;
  std::vector<std::unique_ptr<Chunk>> chunks_;
  size_t chunk_ = 0;
  size_t used_ = 0;  // of the current chunk
};

}  // namespace dnscachesim::wire
