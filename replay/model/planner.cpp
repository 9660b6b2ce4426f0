#include "replay/model/planner.h"

#include "replay/model/step_note.h"

namespace dnscachesim::replay {
namespace {

using cache::AnswerKind;
using wire::Section;

constexpr uint16_t kEveryType = 0;  // in the key of an NXDOMAIN that covers all types

bool has_extra_second(Expiry expiry, const formats::Event& event) {
  constexpr int64_t kSecond = 1'000'000'000;
  return expiry == Expiry::kLastSecond ||
         (expiry == Expiry::kFromInstant && event.time_ns % kSecond >= kSecond / 2);
}

// Another core has written the events and read the messages.
void prefetch(DemandBatch demands, bool keeps_plain_answers) {
  const auto needs_event = [&](const Demand& demand) {
    return !keeps_plain_answers || !demand.is_plain();
  };
  for (const Demand& demand : demands) {
    if (!needs_event(demand)) continue;
    prefetch_line(&demand.event->message);
    prefetch_line(&demand.event->transport);
  }
  for (const Demand& demand : demands) {
    const uint8_t* first = needs_event(demand) ? demand.event->message.bytes().data()
                                               : demand.plain.key.bytes().data();
    prefetch_line(first);
    prefetch_line(first + 64);
  }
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

[[gnu::flatten]] void Planner::plan(DemandBatch demands,
                                    const std::function<void(const Plan&)>& consume) {
  const bool keeps_plain_answers = model_.keeps_plain_answers();
  while (!demands.empty()) {
    const DemandBatch some = demands.first(std::min(kLookupsPerPlan, demands.size()));
    demands = demands.subspan(some.size());
    prefetch(some, keeps_plain_answers);
    size_t count = 0;
    for (const Demand& demand : some) {
      Exchange& exchange = exchanges_[count];
      const bool is_plain = keeps_plain_answers && demand.is_plain();
      if (is_plain) {
        exchange.open_plain(demand);
      } else {
        exchange.open(demand, model_);
      }
      if (filter_ && !filter_(exchange)) continue;
      if (!is_plain) exchange.find_rrsets(model_.storage != Storage::kMessages);
      ++count;
    }
    if (count == 0) continue;
    for (const Exchange& exchange : std::span(exchanges_).first(count)) exchange.prefetch(history_);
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
  const bool has_rrsets =
      exchange.kind() == AnswerKind::kPositive || exchange.kind() == AnswerKind::kNegative;
  describe_whole(exchange, plan_.steps_.emplace_back());
  if (model_.storage == Storage::kMessages || !has_rrsets) {
    finish_step(exchange, exchange.key(), {}, exchange.zone_lifetime());
  } else {
    add_pieces(exchange);
  }
  plan_.steps_.back().ends_lookup = true;
}

// Puts the steps for an answer's pieces in place of the one for the whole, or before it.
[[gnu::noinline]] void Planner::add_pieces(Exchange& exchange) {
  const Step whole = plan_.steps_.back();
  plan_.steps_.pop_back();
  if (model_.storage == Storage::kRrsets) {
    add_rrsets(exchange, whole);
    return;
  }
  add_shared_rrsets(exchange, whole);
  plan_.steps_.push_back(whole);
  finish_step(exchange, exchange.key(), {}, exchange.zone_lifetime());
}

void Planner::describe_whole(const Exchange& exchange, Step& step) {
  step.hash = exchange.key().hash();
  step.second = exchange.demand().second;
  const bool is_too_short = model_.min_ttl_rejects && exchange.zone_lifetime() < model_.ttl.min;
  step.lifetime = is_too_short ? 0 : exchange.lifetime();
  step.qtype = exchange.qtype();
  step.is_truncated = exchange.is_truncated();
  step.is_negative =
      exchange.kind() == AnswerKind::kNegative || exchange.rcode() == wire::rcode::kNxDomain;
  step.is_failure = exchange.kind() == AnswerKind::kFailure;
  step.has_dnssec = exchange.has_dnssec();
  step.has_extra_second = has_extra_second(model_.expiry, *exchange.demand().event);
  step.ttl_is_assumed = exchange.demand().ttl_is_assumed;
  step.ttl_was_lowered = exchange.ttl_was_lowered();
  uint32_t node = router_.node_for(exchange);
  if (model_.storage == Storage::kRrsets) {
    // Only the retry shows which RRsets are needed. It is judged in full, and this is the hit.
    if (step.is_truncated) step.role = Role::kExtra;
  } else if (step.is_truncated) {
    truncations_.add(step.hash, step.second, node);
  } else if (exchange.transport() != formats::Transport::kUdp) {
    if (const auto truncated_at = truncations_.take(step.hash, step.second)) {
      step.is_retry = true;
      node = *truncated_at;
    }
  }
  const bool in_negative_pool = model_.has_negative_pool && (step.is_negative || step.is_failure);
  step.cache = static_cast<uint16_t>(node * model_.pools() + (in_negative_pool ? 1 : 0));
}

// From the end of the chain back to the question, as a resolver builds an answer. What follows
// the last alias is an answer of its own.
void Planner::add_shared_rrsets(Exchange& exchange, const Step& whole) {
  const std::span<const Rrset> rrsets = exchange.rrsets();
  const cache::KeyFields question = exchange.key().fields();
  bool has_last_target = false;
  for (size_t i = rrsets.size(); i-- > 0;) {
    if (rrsets[i].section != Section::kAnswer) continue;
    Step step = whole;
    if (const auto target = has_last_target ? std::nullopt : alias_target(exchange, i)) {
      has_last_target = true;
      cache::KeyFields key = question;
      key.name = *target;
      step.role = Role::kExtra;
      add_piece(exchange, step, key, [&](size_t rrset) { return rrset > i; });
    }
    step.role = Role::kShared;
    step.hash =
        question.tag.empty() ? rrsets[i].hash : rrsets[i].hash ^ cache::stable_hash(question.tag);
    step.lifetime = std::min(model_.ttl.clamp(rrsets[i].zone_ttl), kLongestTtl);
    plan_.steps_.push_back(step);
    finish_step(exchange, exchange.key(), {}, rrsets[i].zone_ttl);
  }
}

// A denial is one entry, under the last name of the chain (RFC 6604 §3).
void Planner::add_rrsets(Exchange& exchange, const Step& whole) {
  const std::span<const Rrset> rrsets = exchange.rrsets();
  const cache::KeyFields question = exchange.key().fields();
  const bool is_denial = exchange.kind() == AnswerKind::kNegative;
  cache::KeyFields denied = question;
  for (size_t i = 0; i < rrsets.size(); ++i) {
    const bool is_answer = rrsets[i].section == Section::kAnswer;
    if (is_denial && !is_answer) break;
    if (is_denial) denied.name = alias_target(exchange, i).value_or(denied.name);
    Step step = whole;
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
  add_piece(exchange, whole, denied,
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
  Plan::PieceKey& piece_key = plan_.piece_keys_.emplace_back();
  piece_key.key.assign(key, piece_key.bytes.data());
  step.hash = piece_key.key.hash();
  step.has_dnssec = cache::has_dnssec_proofs(piece, key.type);
  plan_.steps_.push_back(step);
  finish_step(exchange, piece_key.key,
              {static_cast<uint32_t>(first), static_cast<uint32_t>(piece.size())}, zone_lifetime);
}

// Says what the newest step stands for. `key` must last as long as the plan.
void Planner::finish_step(Exchange& exchange, const cache::Key& key, Plan::Piece piece,
                          uint32_t zone_lifetime) {
  const size_t index = plan_.contents_.size();
  Plan::Contents& contents = plan_.contents_.emplace_back();
  contents.key = &key;
  contents.exchange = &exchange;
  contents.piece = piece;
  const bool is_entry = plan_.steps_[index].role != Role::kShared;
  if (measuring_layout_ && is_entry)
    plan_.steps_[index].size = measuring_layout_->stage(key, plan_.answer(index), 0);
  if (model_.needs_notes()) {
    plan_.notes_.push_back(is_entry ? note_for(plan_, index, zone_lifetime, model_)
                                    : StepNote{zone_lifetime});
  }
}

}  // namespace dnscachesim::replay
