#pragma once

#include "replay/resolver/model/answer.h"
#include "replay/trace/lookup/lookup.h"

namespace dnscachesim::replay {

/// What size models need to know of a part of the lookup's answer, all of which is `whole`.
EntryShape shape_of(const AnswerPart& part, const Lookup& lookup, const wire::Answer& whole);

/// Of an entry that no client asked for.
EntryShape shape_of_records(const cache::Key& key, const wire::Answer& answer);

}  // namespace dnscachesim::replay
