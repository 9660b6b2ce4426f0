#include "support/script.h"

namespace dnscachesim::test {

Script& Script::at(double seconds, const MessageText& response, formats::Transport transport) {
  formats::Event event;
  event.transport = transport;
  if (event.message.parse(messages_.emplace_back(encode(response))) != wire::ParseError::kNone) {
    throw std::logic_error("the script has a malformed message");
  }
  const Bytes key = replay::encode_question(event.message, keys_.emplace_back().data());
  lookups_.emplace_back(event, key)
      .set_time(std::chrono::round<replay::Micros>(std::chrono::duration<double>(seconds)));
  return *this;
}

replay::LookupBatch Script::lookups() const {
  recovered_ = lookups_;
  replay::TtlRecovery(replay::History::kDefaultLimit).recover(recovered_, summaries_);
  return recovered_;
}

Played Script::play(const replay::Model& model, const replay::CacheSpec& spec) const {
  Played played;
  for (size_t count = 1; count <= lookups_.size(); ++count) {
    const replay::Stats before =
        std::exchange(played.outcome, play_first(count, model, spec)).stats;
    const replay::Stats& after = played.outcome.stats;
    played.trace += after.all.hits > before.all.hits ? 'H'
                    : after.joined > before.joined   ? 'j'
                                                     : 'm';
  }
  return played;
}

replay::Outcome Script::play_first(size_t count, const replay::Model& model,
                                   replay::CacheSpec spec) const {
  replay::Verifier verifier;
  replay::Driver driver;
  spec.verifier = &verifier;
  replay::Run& real = driver.simulate_with_causes(model, spec);
  replay::Run& sized = driver.simulate(model, {spec.layout, spec.policy, spec.capacity, true});
  std::vector<replay::Lookup> lookups = lookups_;
  driver.feed(std::span(lookups).first(count));
  replay::Outcome outcome = real.finish();
  if (sized.finish().stats.all.hits != outcome.stats.all.hits)
    throw std::logic_error("a store of sizes has other hits");
  return outcome;
}

MessageText address(const std::string& name, uint32_t ttl, const std::string& data) {
  return {.question = name + " IN A",
          .answer = {name + " " + std::to_string(ttl) + " IN A " + data}};
}

MessageText alias(const std::string& name, uint32_t target_ttl) {
  return {.question = name + " IN A",
          .answer = {name + " 600 IN CNAME cdn.test.",
                     "cdn.test. " + std::to_string(target_ttl) + " IN A 192.0.2.1"}};
}

}  // namespace dnscachesim::test
