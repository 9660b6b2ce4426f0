#pragma once

#include "replay/resolver/model/plan.h"

namespace dnscachesim::replay {

/// The note for a step of `plan` that stands for an entry.
StepNote note_for(const Plan& plan, size_t step, uint32_t zone_lifetime, const Model& model);

/// Of a record's owner, type, class, section and data. Sums of these ignore the records' order.
uint64_t digest_of(const wire::Record& record);

}  // namespace dnscachesim::replay
