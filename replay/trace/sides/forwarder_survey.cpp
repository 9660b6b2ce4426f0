#include "replay/trace/sides/forwarder_survey.h"

#include <algorithm>
#include <set>

#include "replay/trace/sides/question_counts.h"

namespace dnscachesim::replay {
namespace {

using formats::Address;

constexpr size_t kMaxLookBack = 16;  // exchanges for one question that are open at once
constexpr size_t kConvincing = 4;    // nested exchanges on one link that are no coincidence

struct Votes {
  size_t all = 0;
  size_t nested = 0;

  void add(bool is_nested) {
    ++all;
    nested += is_nested ? 1 : 0;
  }
  bool is_mostly_nested() const { return 2 * nested > all; }
};

bool is_loopback(const Address& address) {
  return address.is_ipv4() ? address.bytes()[0] == 127 : address == Address::from_text("::1");
}

}  // namespace

void ForwarderSurvey::observe(const formats::Event& event) {
  if (!event.message.has_question()) return;
  const uint64_t question = hash_question(event.message);
  const Link link(event.client, event.server);
  const std::tuple key(question, event.client_port, event.message.id(), link);
  ++messages_;
  if (!event.message.is_response()) {
    unanswered_.try_emplace(key, messages_);
  } else if (const auto query = unanswered_.extract(key)) {
    exchanges_.push_back({question, query.mapped(), messages_, link});
  }
}

const ForwarderSurvey::Exchange* ForwarderSurvey::enclosing(size_t index) const {
  const Exchange& inner = exchanges_[index];
  const auto& [client, server] = inner.link;
  for (size_t back = 1; back <= std::min(index, kMaxLookBack); ++back) {
    const Exchange& outer = exchanges_[index - back];
    if (outer.question != inner.question) break;
    // One host that asks two servers at once forwards nothing. On loopback, all share an address.
    const bool other_asker = outer.link.first != client || is_loopback(client);
    if (outer.answered > inner.answered && outer.link.second != server && other_asker)
      return &outer;
  }
  return nullptr;
}

ForwarderSurvey::Findings ForwarderSurvey::conclude() {
  std::ranges::sort(exchanges_, {},
                    [](const Exchange& e) { return std::pair(e.question, e.asked); });
  std::map<Link, Votes> by_link;
  std::map<Address, Votes> by_server;
  std::set<std::pair<Link, Link>> nestings;  // inner, outer
  for (size_t i = 0; i < exchanges_.size(); ++i) {
    const Link& link = exchanges_[i].link;
    const Exchange* outer = enclosing(i);
    by_link[link].add(outer != nullptr);
    by_server[link.second].add(outer != nullptr);
    if (outer != nullptr) nestings.emplace(link, outer->link);
  }

  const auto is_forwarded = [&](const Link& link) {
    const Votes votes = by_link[link];
    return votes.is_mostly_nested() &&
           (votes.nested >= kConvincing || by_server[link.second].is_mostly_nested());
  };
  Findings findings;
  for (const auto& [inner, outer] : nestings) {
    if (!is_forwarded(inner)) continue;
    findings.outgoing.push_back(inner.first);
    if (!is_forwarded(outer)) findings.service.push_back(outer.second);
  }
  messages_ = 0;
  unanswered_.clear();
  exchanges_.clear();
  return findings;
}

}  // namespace dnscachesim::replay
