#include "replay/model/planner.h"

#include "replay/model/step_note.h"

namespace dnscachesim::replay {
namespace {

using cache::AnswerKind;
using wire::Section;

constexpr uint32_t kRetryWindow = 5;  // seconds from a truncated response to its retry
constexpr size_t kMaxAliases = 16;    // longer chains are kept, but their targets get no entries
constexpr uint16_t kEveryType = 0;    // in the key of an NXDOMAIN that covers all types

bool has_extra_second(Expiry expiry, const formats::Event& event) {
  constexpr int64_t kSecond = 1'000'000'000;
  return expiry == Expiry::kLastSecond ||
         (expiry == Expiry::kFromInstant && event.time_ns % kSecond >= kSecond / 2);
}

// Another core has read these, so the event is fetched well before the message that it points to.
void prefetch_ahead(DemandBatch demands, size_t current) {
  constexpr size_t kDistance = 8;
  if (current + 2 * kDistance >= demands.size()) return;
  prefetch_line(demands[current + 2 * kDistance].event);
  prefetch_line(&demands[current + 2 * kDistance].event->transport);
  const uint8_t* question =
      demands[current + kDistance].event->message.bytes().data() + wire::kHeaderSize;
  prefetch_line(question);
  prefetch_line(question + 64);
}

// Where the RRset leads, if it is a CNAME that the question follows.
std::optional<wire::Name> alias_target(Exchange& exchange, size_t rrset) {
  const std::span<const wire::Record> records = exchange.answer().records;
  const Rrset& set = exchange.rrsets()[rrset];
  if (set.type != wire::type::kCname || set.section != Section::kAnswer) return std::nullopt;
  for (size_t i = 0; i < records.size(); ++i) {
    if (exchange.rrset_of(i) == rrset && records[i].type == wire::type::kCname &&
        !records[i].data.empty() && !wire::was_asked_for(records[i], exchange.message().qtype())) {
      return wire::Name(records[i].data);
    }
  }
  return std::nullopt;
}

}  // namespace

void Planner::plan(DemandBatch demands, const std::function<void(const Plan&)>& consume) {
  for (size_t next = 0; next < demands.size();) {
    size_t count = 0;
    for (; next < demands.size() && count < kLookupsPerPlan; ++next) {
      prefetch_ahead(demands, next);
      Exchange& exchange = exchanges_[count];
      exchange.open(demands[next], model_);
      if (filter_ && !filter_(exchange)) continue;
      exchange.find_rrsets(history_, model_.storage != Storage::kMessages);
      ++count;
    }
    plan_.steps_.clear();
    plan_.notes_.clear();
    plan_.contents_.clear();
    plan_.pieces_.clear();
    plan_.piece_keys_.clear();
    for (Exchange& exchange : std::span(exchanges_).first(count)) add_lookup(exchange);
    consume(plan_);
  }
}

void Planner::add_lookup(Exchange& exchange) {
  exchange.settle_ttls(history_, model_.ttl);
  const Step common = common_step(exchange);
  const bool has_rrsets =
      exchange.kind() == AnswerKind::kPositive || exchange.kind() == AnswerKind::kNegative;
  if (model_.storage == Storage::kRrsets && has_rrsets) {
    add_rrsets(exchange, common);
  } else {
    if (model_.storage == Storage::kMessagesOverRrsets && has_rrsets)
      add_shared_rrsets(exchange, common);
    add_step(common, {exchange.key(), &exchange}, exchange.zone_lifetime());
  }
  plan_.steps_.back().ends_lookup = true;
}

// The step for the whole answer, which the steps for its pieces start from.
Step Planner::common_step(const Exchange& exchange) {
  const formats::Event& event = *exchange.demand().event;
  Step step{.hash = exchange.key().hash(),
            .second = exchange.demand().second,
            .lifetime = exchange.lifetime(),
            .qtype = event.message.qtype(),
            .is_truncated = exchange.is_truncated(),
            .is_negative = exchange.kind() == AnswerKind::kNegative ||
                           event.message.rcode() == wire::rcode::kNxDomain,
            .is_failure = exchange.kind() == AnswerKind::kFailure,
            .has_dnssec = exchange.has_dnssec(),
            .has_extra_second = has_extra_second(model_.expiry, event),
            .ttl_is_assumed = exchange.demand().ttl_is_assumed};
  const uint32_t node = router_.node_for(exchange);
  const bool in_negative_pool = model_.has_negative_pool && (step.is_negative || step.is_failure);
  step.cache = static_cast<uint16_t>(node * model_.pools() + (in_negative_pool ? 1 : 0));

  const auto is_old = [&](const Truncation& truncation) {
    return step.second - truncation.second > kRetryWindow;
  };
  if (step.is_truncated) {
    if (truncations_.size() > truncations_to_prune_at_) {
      truncations_.erase_if(is_old);
      truncations_to_prune_at_ = 2 * truncations_.size() + 1024;
    }
    truncations_[step.hash] = {step.second, node};
  } else if (event.transport != formats::Transport::kUdp) {
    const Truncation* truncation = truncations_.find(step.hash);
    if (truncation != nullptr && truncation->node == node) {
      step.is_retry = !is_old(*truncation);
      truncations_.erase(step.hash);
    }
  }
  return step;
}

// From the end of the chain back to the question, as a resolver builds an answer. What follows
// each alias is an answer of its own.
void Planner::add_shared_rrsets(Exchange& exchange, const Step& common) {
  const std::span<const Rrset> rrsets = exchange.rrsets();
  const cache::KeyFields question = exchange.key().fields();
  for (size_t i = rrsets.size(); i-- > 0;) {
    if (rrsets[i].section != Section::kAnswer) continue;
    Step step = common;
    if (const auto target = i < kMaxAliases ? alias_target(exchange, i) : std::nullopt) {
      cache::KeyFields key = question;
      key.name = *target;
      step.role = Role::kExtra;
      add_piece(exchange, step, key, [&](size_t rrset) { return rrset > i; });
    }
    step.role = Role::kShared;
    step.hash =
        question.tag.empty() ? rrsets[i].hash : rrsets[i].hash ^ cache::stable_hash(question.tag);
    step.lifetime = std::min(model_.ttl.clamp(rrsets[i].zone_ttl), kLongestTtl);
    add_step(step, {{}, &exchange}, rrsets[i].zone_ttl);
  }
}

// A denial is one entry, under the last name of the chain (RFC 6604 §3).
void Planner::add_rrsets(Exchange& exchange, const Step& common) {
  const std::span<const Rrset> rrsets = exchange.rrsets();
  const cache::KeyFields question = exchange.key().fields();
  const bool is_denial = exchange.kind() == AnswerKind::kNegative;
  cache::KeyFields denied = question;
  for (size_t i = 0; i < rrsets.size(); ++i) {
    const bool is_answer = rrsets[i].section == Section::kAnswer;
    if (is_denial && !is_answer) break;
    if (is_denial) denied.name = alias_target(exchange, i).value_or(denied.name);
    Step step = common;
    step.role = is_answer ? Role::kNeeded : Role::kExtra;
    step.is_negative = false;
    const Bytes tag = is_answer ? question.tag : Bytes();  // RFC 7871 §7.3.1
    add_piece(exchange, step,
              {rrsets[i].owner, rrsets[i].type, question.rclass, question.authenticated, tag},
              [&](size_t rrset) { return rrset == i; });
  }
  if (!is_denial) return;
  if (model_.nxdomain_covers_types && exchange.message().rcode() == wire::rcode::kNxDomain)
    denied.type = kEveryType;
  add_piece(exchange, common, denied,
            [&](size_t rrset) { return rrsets[rrset].section != Section::kAnswer; });
}

template <typename Predicate>
void Planner::add_piece(Exchange& exchange, Step step, const cache::KeyFields& key,
                        Predicate includes_rrset) {
  const std::span<const wire::Record> records = exchange.answer().records;
  const size_t first = plan_.pieces_.size();
  uint32_t zone_lifetime = kLongestTtl;
  step.lifetime = kLongestTtl;
  for (size_t i = 0; i < records.size(); ++i) {
    if (!includes_rrset(exchange.rrset_of(i))) continue;
    plan_.pieces_.push_back(records[i]);
    step.lifetime = std::min(step.lifetime, records[i].ttl);
    zone_lifetime = std::min(zone_lifetime, exchange.rrsets()[exchange.rrset_of(i)].zone_ttl);
  }
  const std::span<const wire::Record> piece = std::span(plan_.pieces_).subspan(first);
  if (piece.empty()) return;
  const cache::Key encoded = cache::Key::encode(key, plan_.piece_keys_.emplace_back().data());
  step.hash = encoded.hash();
  step.has_dnssec = cache::has_dnssec_proofs(piece, key.type);
  add_step(step,
           {encoded, &exchange, static_cast<uint32_t>(first), static_cast<uint32_t>(piece.size())},
           zone_lifetime);
}

void Planner::add_step(const Step& step, const Plan::Contents& contents, uint32_t zone_lifetime) {
  const size_t index = plan_.steps_.size();
  plan_.steps_.push_back(step);
  plan_.contents_.push_back(contents);
  const bool is_entry = step.role != Role::kShared;
  if (measuring_layout_ && is_entry) {
    plan_.steps_.back().size = measuring_layout_->stage(contents.key, plan_.answer(index), 0);
  }
  if (model_.needs_notes()) {
    plan_.notes_.push_back(is_entry ? note_for(plan_, index, zone_lifetime, model_)
                                    : StepNote{zone_lifetime});
  }
}

}  // namespace dnscachesim::replay
