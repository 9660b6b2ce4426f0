// Turns what a log holds of a lookup into a whole response that a cache can store.
#pragma once

#include "cache/wire/message_builder.h"
#include "formats/event.h"
#include "replay/trace/assumed/learned_answers.h"
#include "replay/trace/lookup/traffic_summary.h"

namespace dnscachesim::replay {

/// Records and TTLs each come from the first that has them: the log, a learned answer that agrees
/// with the log, an assumption.
class Completion {
 public:
  Completion(LearnedAnswers learned, uint32_t assumed_ttl);

  /// Replaces the message of a logged lookup, keeping the new one in `batch`. Returns whether its
  /// TTL is assumed.
  bool complete(formats::Event& event, formats::Batch& batch);

  const AssumedCounts& counts() const { return counts_; }

 private:
  // What the log's own records amount to.
  struct Logged {
    bool is_known = false;  // whether the log says if there is an answer
    bool is_negative = false;
    bool has_soa = false;
    bool lacks_data = false;
    std::optional<uint32_t> lifetime;   // if the log gives it
    std::optional<uint32_t> alias_ttl;  // the least, if the log gives only those of aliases

    bool is_whole() const { return is_known && !lacks_data && (!is_negative || has_soa); }
  };

  struct Copy {
    std::optional<uint32_t> ttl;  // replaces each record's own
    bool proofs = true;           // whether DNSSEC proofs are copied
    bool additional = true;       // whether that section is
  };

  static Logged examine(const formats::Event& event);
  const LearnedAnswer* find_agreeing(const formats::Event& event, const Logged& logged);

  void begin(const formats::Event& event, uint16_t rcode);
  void copy_records(const wire::Message& source, Copy how);
  void add_assumed_answer(const wire::Message& message, uint32_t ttl);
  void add_assumed_soa(const wire::Message& message, uint32_t ttl);
  void finish(formats::Event& event, const LearnedAnswer* learned, formats::Batch& batch);

  LearnedAnswers learned_;
  AssumedCounts counts_;
  wire::MessageBuilder builder_;
  std::vector<uint8_t> data_;
};

}  // namespace dnscachesim::replay
