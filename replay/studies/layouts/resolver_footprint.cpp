#include "replay/studies/layouts/resolver_footprint.h"

#include "replay/studies/driver/driver.h"

namespace dnscachesim::replay {
namespace {

constexpr uint64_t kMostAnswers = 20'000;

}  // namespace

ResolverFootprint modelled_footprint(const Profile& profile, AnswerSet& answers) {
  Driver driver;
  Model model = profile.model;
  model.recursion.reset();  // the figure is that of the answers alone
  Run& run = driver.simulate(model, {.keeps_sizes_only = true});
  const uint64_t count = std::min(answers.size(), kMostAnswers);
  for (uint64_t i = 0; i < count; ++i) {
    formats::Event event;
    event.message = parse_trusted(answers.response(i * answers.size() / count));
    cache::KeyBuffer key;
    Lookup lookup(event, encode_question(event.message, key.data()));
    driver.feed({&lookup, 1});
  }
  const ModelledBytes bytes = run.finish().modelled;
  ResolverFootprint footprint{.profile = &profile, .resident = share_of(bytes.resident, count)};
  if (bytes.reported != 0) footprint.reported = share_of(bytes.reported, count);
  return footprint;
}

std::vector<ResolverFootprint> modelled_footprints(AnswerSet& answers) {
  std::vector<ResolverFootprint> footprints;
  for (const Profile& profile : profiles()) {
    if (!profile.checked_version.empty())
      footprints.push_back(modelled_footprint(profile, answers));
  }
  return footprints;
}

}  // namespace dnscachesim::replay
