#include "support/script.h"

#include "replay/resolver/model/planner.h"
#include "replay/studies/replay/verifier.h"
#include "replay/trace/history/ttl_recovery.h"

namespace dnscachesim::test {

Script& Script::at(uint32_t second, const MessageText& response, formats::Transport transport) {
  formats::Event event;
  event.transport = transport;
  if (event.message.parse(messages_.emplace_back(encode(response))) != wire::ParseError::kNone) {
    throw std::logic_error("the script has a malformed message");
  }
  const Bytes key = replay::encode_question(event.message, keys_.emplace_back().data());
  demands_.emplace_back(event, key).second = second;
  return *this;
}

replay::LookupBatch Script::demands() const {
  recovered_ = demands_;
  replay::TtlRecovery(replay::History::kDefaultLimit).recover(recovered_, outlines_);
  return recovered_;
}

Played Script::play(const replay::Model& model, const replay::CacheSpec& spec) const {
  replay::TtlRecovery ttls(replay::History::kDefaultLimit);
  replay::RrsetLists outlines;
  replay::Planner planner(model);
  replay::Simulation simulation(model, spec);
  replay::Verifier verifier;
  simulation.post_fates_to(ttls.miss_causes());
  simulation.observe_with(verifier);
  Played played;
  for (replay::Lookup demand : demands_) {
    ttls.recover({&demand, 1}, outlines);
    planner.plan({&demand, 1}, [&](const replay::Plan& plan) {
      verifier.watch(plan);
      simulation.run(plan);
    });
    const uint64_t hits_before = played.outcome.counts.all.hits;
    played.outcome = simulation.outcome();
    played.trace += played.outcome.counts.all.hits > hits_before ? 'H' : 'm';
  }
  played.outcome.counts.miss_causes = ttls.miss_causes().counts();
  return played;
}

MessageText address(const std::string& name, uint32_t ttl, const std::string& data) {
  return {.question = name + " IN A",
          .answer = {name + " " + std::to_string(ttl) + " IN A " + data}};
}

}  // namespace dnscachesim::test
