#include "support/script.h"

#include "replay/model/planner.h"
#include "replay/verifier.h"

namespace dnscachesim::test {

Script& Script::at(uint32_t second, const MessageText& response, formats::Transport transport) {
  formats::Event& event = events_.emplace_back();
  event.transport = transport;
  if (event.message.parse(messages_.emplace_back(encode(response))) != wire::ParseError::kNone) {
    throw std::logic_error("the script has a malformed message");
  }
  demands_.push_back({&event, second});
  return *this;
}

Played Script::play(const replay::Model& model, const replay::CacheSpec& spec) const {
  replay::Planner planner(model, replay::History::kDefaultLimit);
  replay::Simulation simulation(model, spec);
  replay::Verifier verifier;
  simulation.use_history(planner.history());
  simulation.observe_with(verifier);
  Played played;
  for (const replay::Demand& demand : demands_) {
    planner.plan({&demand, 1}, [&](const replay::Plan& plan) {
      verifier.watch(plan);
      simulation.run(plan);
    });
    const uint64_t hits_before = played.outcome.counts.all.hits;
    played.outcome = simulation.outcome();
    played.trace += played.outcome.counts.all.hits > hits_before ? 'H' : 'm';
  }
  return played;
}

MessageText address(const std::string& name, uint32_t ttl, const std::string& data) {
  return {.question = name + " IN A",
          .answer = {name + " " + std::to_string(ttl) + " IN A " + data}};
}

}  // namespace dnscachesim::test
