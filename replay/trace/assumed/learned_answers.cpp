#include "replay/trace/assumed/learned_answers.h"

#include <stdexcept>

namespace dnscachesim::replay {

void LearnedAnswers::learn(const wire::Message& response) {
  if (response.has_flag(wire::flag::kTruncated)) return;
  wire::NameBuffer folded;
  const wire::Answer answer =
      reader_.read(response, wire::fold_case(response.qname(), folded.data()));
  const cache::AnswerKind kind = cache::kind_of(answer, response.qtype());
  if (kind != cache::AnswerKind::kPositive && kind != cache::AnswerKind::kNegative) return;
  const uint32_t lifetime =
      cache::limit_ttls(reader_.records(), kind, {.max = UINT32_MAX, .max_negative = UINT32_MAX});

  LearnedAnswer& known = answers_[key_of(response)];
  const Bytes bytes = response.bytes();
  // Of two that live alike, the larger has the DNSSEC records.
  if (std::pair(lifetime, bytes.size()) <= std::pair(known.lifetime, known.bytes.size())) return;
  known.bytes.assign(bytes.begin(), bytes.end());
  known.response = response.moved_to(known.bytes.data());
  known.lifetime = lifetime;
  known.is_negative = kind == cache::AnswerKind::kNegative;
}

const LearnedAnswer* LearnedAnswers::find(const wire::Message& message) {
  if (answers_.empty()) return nullptr;
  const auto found = answers_.find(key_of(message));
  return found != answers_.end() ? &found->second : nullptr;
}

size_t LearnedAnswers::KeyHasher::operator()(const std::string& key) const {
  return cache::Key::at(as_bytes(key).data()).hash();
}

const std::string& LearnedAnswers::key_of(const wire::Message& message) {
  cache::KeyBuffer buffer;
  const cache::KeyFields question{message.qname(), message.qtype(), message.qclass()};
  return key_.assign(as_text(cache::Key::encode(question, buffer.data()).bytes()));
}

LearnedAnswers learn_answers(const TrafficOptions& options) {
  LearnedAnswers learned;
  if (options.answers_from.empty()) return learned;
  Traffic traffic({.inputs = options.answers_from,
                   .read = {.ports = options.read.ports},
                   .strict = options.strict,
                   .stop = options.stop});
  for (LookupBatch batch = traffic.next(); !batch.empty(); batch = traffic.next()) {
    for (const Lookup& lookup : batch) {
      const bool has_ttls = lookup.event.detail <= formats::Detail::kTtls;
      if (has_ttls && !lookup.ttl_is_assumed) learned.learn(lookup.event.message);
    }
  }
  const TrafficSummary summary = traffic.finish();
  if (summary.partial) return learned;
  summary.require_lookups();
  if (learned.empty()) {
    throw std::runtime_error(options.answers_from.front() +
                             ": it has no answers with TTLs; give --answers-from a capture");
  }
  return learned;
}

}  // namespace dnscachesim::replay
