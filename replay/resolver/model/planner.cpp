#include "replay/resolver/model/planner.h"

#include "replay/resolver/model/step_note.h"
#include "replay/trace/history/key_history.h"

namespace dnscachesim::replay {
namespace {

using cache::AnswerKind;

bool has_extra_second(Expiry expiry, const formats::Event& event) {
  using formats::kNanosPerSecond;
  if (expiry == Expiry::kWholeSeconds) return false;
  return expiry == Expiry::kLastSecond || event.time_ns % kNanosPerSecond >= kNanosPerSecond / 2;
}

AnswerKind kind_of(const Lookup& demand) {
  return demand.has_outline ? demand.outline->kind : AnswerKind::kPositive;
}

}  // namespace

[[gnu::flatten]] void Planner::plan(LookupBatch demands,
                                    const std::function<void(const Plan&)>& consume) {
  for (size_t first = 0; first < demands.size(); first += kLookupsPerPlan) {
    plan_.clear();
    for (size_t i = first; i < std::min(first + kLookupsPerPlan, demands.size()); ++i) {
      preload(demands, i);
      add_lookup(demands[i]);
    }
    consume(plan_);
  }
}

// Another core may have written the demands, their keys and outlines, and read the responses.
void Planner::preload(LookupBatch demands, size_t current) const {
  constexpr size_t kAhead = 12;
  preload_line(&demands[current], 2 * kAhead * sizeof(Lookup));
  if (current + kAhead >= demands.size()) return;
  const Lookup& coming = demands[current + kAhead];
  preload_line(coming.question.bytes().data(), kCacheLine);
  preload_line(&coming, coming.has_outline ? kCacheLine : 0);  // where `outline` is
  if (measuring_layout_ || needs_notes_) preload_lines<3>(coming.event.message.bytes().data());
}

// Steps are filled in where they lie: copying one that was just written field by field stalls.
void Planner::add_lookup(const Lookup& demand) {
  const cache::Key& key = is_keyed_by_question(demand, model_)
                              ? demand.question
                              : key_for(demand, model_, plan_.new_key());
  Step& step = plan_.steps_.emplace_back();
  step.hash = key.hash();
  describe_whole(demand, step);
  route(demand, step);
  if (model_.storage != Storage::kMessages &&
      (kind_of(demand) == AnswerKind::kPositive || kind_of(demand) == AnswerKind::kNegative)) {
    split_last_step(demand, key);
  } else {
    finish_step(demand, key, {}, demand.zone_lifetime);
  }
  plan_.steps_.back().ends_lookup = true;
}

// What `cache::limit_ttls` gives for the whole answer.
uint32_t Planner::lifetime_of(const Lookup& demand) const {
  const cache::TtlLimits& limits = model_.ttl;
  const AnswerKind kind = kind_of(demand);
  if (kind == AnswerKind::kPositive) return limits.clamp(demand.zone_lifetime);
  if (kind != AnswerKind::kNegative) return kind == AnswerKind::kFailure ? limits.servfail : 0;
  const RrsetList& outline = *demand.outline;
  const uint32_t denial = limits.clamp_negative(outline.denial_ttl);
  return outline.alias_ttl ? std::min(denial, limits.clamp(*outline.alias_ttl)) : denial;
}

void Planner::describe_whole(const Lookup& demand, Step& step) {
  const uint32_t lifetime = std::min(lifetime_of(demand), kLongestTtl);
  lifetimes_.add(lifetime);
  step.second = demand.second;
  step.qtype = demand.event.message.qtype();
  const bool is_too_short = model_.min_ttl_rejects && demand.zone_lifetime < model_.ttl.min;
  step.lifetime = is_too_short ? 0 : lifetime;
  if (has_extra_second(model_.expiry, demand.event)) step.has_extra_second = true;
  if (demand.ttl_is_assumed) step.ttl_is_assumed = true;
  if (demand.ttl_was_lowered) step.ttl_was_lowered = true;
  step.looks_new = demand.looks_new;
  if (!demand.has_outline) return;
  const RrsetList& outline = *demand.outline;
  preload_what_follows(outline);
  step.is_truncated = demand.event.message.has_flag(wire::flag::kTruncated);
  step.is_negative = outline.is_negative;
  step.is_failure = outline.kind == AnswerKind::kFailure;
  step.has_dnssec = outline.has_dnssec;
}

// A retry goes to the node that truncated the response.
void Planner::route(const Lookup& demand, Step& step) {
  uint32_t node = router_.node_for(demand);
  if (model_.storage == Storage::kRrsets) {
    // Only the retry shows which RRsets are needed. It is judged in full, and this is the hit.
    if (step.is_truncated) step.role = Role::kExtra;
  } else if (step.is_truncated) {
    truncations_.add(step.hash, step.second, node);
  } else if (!demand.came_over_udp) {
    if (const auto truncated_at = truncations_.take(step.hash, step.second)) {
      step.is_retry = true;
      node = *truncated_at;
    }
  }
  const bool in_negative_pool = model_.has_negative_pool && (step.is_negative || step.is_failure);
  step.cache = static_cast<uint16_t>(node * model_.pools() + (in_negative_pool ? 1 : 0));
}

// Says what the newest step stands for. `key` must last as long as the plan.
void Planner::finish_step(const Lookup& demand, const cache::Key& key, Plan::Piece piece,
                          uint32_t zone_lifetime) {
  Plan::Contents& contents = plan_.contents_.emplace_back();
  contents.key = &key;
  contents.demand = &demand;
  contents.piece = piece;
  if (measuring_layout_ || needs_notes_) annotate_last_step(zone_lifetime);
}

[[gnu::noinline]] void Planner::annotate_last_step(uint32_t zone_lifetime) {
  const size_t last = plan_.steps_.size() - 1;
  const bool is_entry = plan_.steps_[last].role != Role::kShared;
  if (measuring_layout_ && is_entry)
    plan_.steps_[last].size = measuring_layout_->stage(plan_.key(last), plan_.answer(last), 0);
  if (needs_notes_)
    plan_.notes_.push_back(is_entry ? note_for(plan_, last, zone_lifetime, model_)
                                    : StepNote{zone_lifetime});
}

}  // namespace dnscachesim::replay
