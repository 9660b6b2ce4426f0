#include "replay/trace/assumed/learned_answers.h"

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

}  // namespace dnscachesim::replay
