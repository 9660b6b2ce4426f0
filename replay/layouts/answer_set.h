// The answers that the layouts are filled with.
#pragma once

#include <functional>
#include <memory>

#include "cache/key.h"
#include "cache/wire/answer.h"
#include "replay/traffic/traffic.h"

namespace dnscachesim::replay {

/// Numbered responses, each of which may be cached, under a key of its own.
class AnswerSet {
 public:
  virtual ~AnswerSet() = default;

  virtual uint64_t size() const = 0;
  /// Valid until the next call.
  virtual Bytes response(uint64_t number) = 0;
};

/// Makes each response when it is asked for, so it holds none.
std::unique_ptr<AnswerSet> standard_mix(uint64_t entries, uint64_t seed);

/// The first whole, cacheable response under each key, or the first with DNSSEC records if there
/// is one, for at most `most` keys. `on_batch` hears how many lookups have been read.
std::unique_ptr<AnswerSet> distinct_answers(Traffic& traffic, uint64_t most,
                                            const std::function<void(uint64_t)>& on_batch);

/// A response as the default model would store it. Reused from one response to the next.
class StorableAnswer {
 public:
  /// `response` is valid and has a question. It is copied.
  void assign(Bytes response);

  const wire::Message& message() const { return message_; }
  const cache::KeyFields& key_fields() const { return key_fields_; }
  const wire::Answer& answer() const { return answer_; }
  /// In seconds; 0 if it may not be stored.
  uint32_t lifetime() const { return lifetime_; }
  bool has_dnssec() const { return has_dnssec_; }

 private:
  std::vector<uint8_t> bytes_;
  wire::Message message_;
  wire::NameBuffer folded_name_{};
  cache::SubnetTag tag_{};
  cache::KeyFields key_fields_;
  wire::AnswerReader reader_;
  wire::Answer answer_;
  uint32_t lifetime_ = 0;
  bool has_dnssec_ = false;
};

/// For bytes that are known to be well formed; throws `std::logic_error` if they are not.
wire::Message parse_trusted(Bytes bytes);

}  // namespace dnscachesim::replay
