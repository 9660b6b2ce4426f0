// A run's tiers, pools and upstream load, for the reports of `replay` and `size`.
#pragma once

#include "cli/commands/common/model_flags.h"

namespace dnscachesim::cli {

/// The busiest node's peaks. With a size model, also the mean over the nodes at the end. `profile`
/// may be null.
void put_node_memory(Json& into, const replay::TierOutcome& tier, const replay::Profile* profile,
                     uint32_t nodes);

/// Null if the tier has only one.
Json pools_data(const replay::TierOutcome& tier);
Table pools_table(std::string title, const Json& pools);

/// Null with no front.
Json tiers_data(const replay::Outcome& outcome, const replay::Model& model,
                const ModelFlags& flags);
Table tiers_table(const Json& tiers);

/// What the predicted load rests on, and what the input shows of the real one.
Json upstream_data(const replay::Outcome& outcome, const replay::Model& model,
                   const replay::TrafficSummary& traffic);
/// `data` has that under `upstream`.
void add_upstream_note(Report& report);

}  // namespace dnscachesim::cli
