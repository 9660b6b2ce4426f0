#include "replay/resolver/capture/captured_internet.h"

namespace dnscachesim::replay {
namespace {

// Where the chain goes on after this part.
std::optional<wire::Name> next_name(const AnswerPart& part) {
  return part.links_after > 0 ? part.alias_target : std::nullopt;
}

Answer after_alias(Answer answer, size_t alias) {
  const size_t links = std::min<size_t>(answer.links.size(), answer.parts[alias].links_after);
  return {answer.parts.subspan(alias + 1), answer.links.last(links)};
}

std::optional<Answer> rest_from(wire::Name name, const cache::Key& question, Answer answer) {
  if (name == question.name()) return answer;
  for (size_t i = 0; i < answer.parts.size(); ++i) {
    if (next_name(answer.parts[i]) == name) return after_alias(answer, i);
  }
  return std::nullopt;
}

}  // namespace

// A failure or a truncation in the capture holds for whichever link is asked.
Answer CapturedInternet::chain_from(const cache::Key& link, const cache::Key& question,
                                    Answer captured) {
  if (captured.is_failure() || captured.first_needed().is_truncated) return captured;
  std::optional<Answer> answer = rest_from(link.name(), question, captured);
  if (!answer) answer = last_given_for(link);
  remember_targets(answer.value_or(captured), question);
  return answer.value_or(captured);
}

std::optional<Answer> CapturedInternet::last_given_for(const cache::Key& target) {
  for (const AnswerByTarget* answers : {&recent_, &older_}) {
    const auto found = answers->find(target.hash());
    if (found == answers->end()) continue;
    recalled_ = found->second;
    recent_[target.hash()] = recalled_;
    return unpacker_.unpack(recalled_.data());
  }
  return std::nullopt;
}

void CapturedInternet::remember_targets(Answer answer, const cache::Key& question) {
  for (size_t i = 0; i < answer.parts.size(); ++i) {
    const std::optional<wire::Name> target = next_name(answer.parts[i]);
    if (!target) return;
    if (recent_.size() >= kTargetsPerGeneration) older_ = std::exchange(recent_, {});
    cache::KeyBuffer bytes;
    std::vector<uint8_t>& packed =
        recent_[question.with(*target, question.fields().type, bytes).hash()];
    packed.clear();
    pack_answer(after_alias(answer, i), packed);
  }
}

}  // namespace dnscachesim::replay
