// The logs of dnsmasq and Pi-hole, where one lookup spans several lines:
//
//   Mar 14 10:00:01 dnsmasq[7]: query[A] a.example from 192.0.2.1
//   Mar 14 10:00:01 dnsmasq[7]: forwarded a.example to 192.0.2.53
//   Mar 14 10:00:01 dnsmasq[7]: reply a.example is 192.0.2.80
//
// With log-queries=extra a serial number ties them together; otherwise names, types and order must.
// Each query line gives one response or one local answer, in the order of the queries.
#include "formats/log/parser.h"
#include "formats/log/parsers/dnsmasq_answer.h"
#include "formats/log/parsers/dnsmasq_line.h"

namespace dnscachesim::formats::log {
namespace {

using Verb = DnsmasqLine::Verb;

// A lookup waits for its reply for as long as dnsmasq does, or until this many follow it.
constexpr int64_t kReplyTimeout = 10 * kNanosPerSecond;
constexpr size_t kMostWaiting = 1024;

struct Lookup {
  enum class State : uint8_t {
    kAsked,      // and perhaps joined to one in flight, which draws no line
    kForwarded,  // its answer, if it has one, is a nameless error that may be another's
    kAnswered,
    kServedStale,  // what is then forwarded is a refresh
    kLocal,
  };

  Entry entry;  // without its name
  std::string name;
  size_t host = 0;  // a hash
  uint64_t serial = 0;
  int times_forwarded = 0;
  State state = State::kAsked;
  DnsmasqAnswer answer;

  bool is_open() const { return state == State::kAsked || state == State::kForwarded; }
  bool lacks_reply() const { return state == State::kForwarded && answer.empty(); }
};

using State = Lookup::State;

class DnsmasqParser final : public Parser {
 public:
  bool parse(const Line& text, Output& output) override {
    const std::optional<DnsmasqLine> line = split_dnsmasq_line(text);
    if (!line) return false;
    if (text.host != host_name_) {
      assign_answer();
      host_name_ = text.host;
      host_ = std::hash<std::string>()(host_name_);
    }
    if (line->verb == Verb::kQuery) {
      read_query(*line, output);
      return true;
    }
    if (first_ == end_) return false;
    if (line->verb == Verb::kLocal) return read_local(*line);
    if (line->verb == Verb::kForwarded) {
      read_forwarded(*line);
    } else if (line->verb == Verb::kValidation) {
      read_validation(*line);
    } else if (line->value != "duplicate") {
      read_answer(*line);
    }
    return true;
  }

  void finish(Output& output) override {
    assign_answer();
    while (first_ != end_) emit_first(output);
  }

  std::string explain(const Line& line, const ReadOptions& /*options*/) const override {
    if (!contains(line.text, "dnsmasq")) return {};
    return explain_no_queries("dnsmasq", "`log-queries`, or in Pi-hole with `pihole logging on`");
  }

 private:
  void read_query(const DnsmasqLine& line, Output& output) {
    assign_answer();
    Entry entry;
    std::string_view client = line.value;
    entry.client = address_or_unknown(take_word(client));
    entry.client_port = line.client_port;
    entry.transport = line.transport;
    newest_is_current_ = output.read_prefix_time(line.prefix, entry) &&
                         output.read_question({}, line.type, {}, entry);
    if (!newest_is_current_) return;
    emit_settled(entry.time_ns, output);

    if (end_ == waiting_.size() && end_ < kMostWaiting) waiting_.emplace_back();
    Lookup& lookup = at(end_++);
    lookup.entry = entry;
    lookup.name = line.name;
    lookup.host = host_;
    lookup.serial = line.serial;
    lookup.times_forwarded = 0;
    lookup.state = State::kAsked;
    lookup.answer.clear();
  }

  void read_forwarded(const DnsmasqLine& line) {
    assign_answer();
    Lookup* lookup = find_newest(line.serial, [&](const Lookup& candidate) {
      return same_ignoring_case(candidate.name, line.name);
    });
    if (lookup == nullptr || lookup->state > State::kAnswered) return;
    lookup->entry.outcome = LoggedOutcome::kMiss;
    lookup->state = State::kForwarded;
    ++lookup->times_forwarded;
    lookup->answer.clear();
  }

  void read_validation(const DnsmasqLine& line) {
    if (!line.value.starts_with("BOGUS") && !line.value.starts_with("ABANDONED")) return;
    start_answer(line.serial, /*is_reply=*/true);
    answer_.reject(line.name);
  }

  // False if the line is about no lookup, as another program's is.
  bool read_local(const DnsmasqLine& line) {
    const bool is_error = line.name.ends_with("config error");
    const bool ends_cached_chain = !answer_.empty() && !is_reply_ && answer_.ends_in_alias();
    const auto is_named = [&](const Lookup& candidate) {
      const size_t size = std::min(candidate.name.size(), line.name.size());
      return names_question(last_word(line.name), candidate.name, candidate.entry.type) ||
             (contains(candidate.name, ' ') &&
              same_ignoring_case(line.name.substr(line.name.size() - size), candidate.name));
    };
    Lookup* lookup = find_newest(line.serial, [&](const Lookup& candidate) {
      return is_error || ends_cached_chain ? newest_is_current_ : is_named(candidate);
    });
    if (lookup == nullptr) return false;
    assign_answer();
    lookup->state = State::kLocal;
    if (!is_error || contains(line.value, "blocked")) return true;
    // The query missed, and could not be forwarded.
    lookup->state = State::kAnswered;
    lookup->entry.outcome = LoggedOutcome::kMiss;
    lookup->answer.clear();
    lookup->answer.add({}, line.value);
    return true;
  }

  void read_answer(const DnsmasqLine& line) {
    const bool is_reply = line.verb == Verb::kReply;
    if (is_reply != is_reply_ || line.serial != serial_ ||
        !answer_.continues_with(line.name, line.value)) {
      start_answer(line.serial, is_reply);
    }
    answer_.add(line.name, line.value);
    if (line.verb == Verb::kStale) ends_as_ = State::kServedStale;
    if (line.value.starts_with("blocked during ")) ends_as_ = State::kLocal;  // by Pi-hole
  }

  void start_answer(uint64_t serial, bool is_reply) {
    assign_answer();
    serial_ = serial;
    is_reply_ = is_reply;
    ends_as_ = State::kAnswered;
  }

  // An answer is matched only when it is whole, since its last line tells its type.
  void assign_answer() {
    if (answer_.empty()) return;
    if (!is_reply_) {
      assign_cached();
    } else if (answer_.is_nameless() && serial_ == 0) {
      assign_by_order(answer_);
    } else {
      assign_reply();
    }
    answer_.clear();
  }

  void assign_cached() {
    Lookup* lookup = find_newest(serial_, [&](const Lookup&) { return newest_is_current_; });
    if (lookup == nullptr || lookup->state != State::kAsked) return;
    const uint16_t type = lookup->entry.type;
    if (answer_.ends_in_alias() && type != wire::type::kCname && type != wire::type::kAny) return;
    std::swap(lookup->answer, answer_);
    lookup->state = ends_as_;
    lookup->entry.outcome = LoggedOutcome::kHit;
  }

  void assign_reply() {
    Lookup* lookup = find_newest(serial_, [&](const Lookup& candidate) {
      return candidate.state == State::kForwarded &&
             answer_.fits(candidate.name, candidate.entry.type);
    });
    if (lookup == nullptr || lookup->state != State::kForwarded) return;
    std::swap(lookup->answer, answer_);
    settle(*lookup, ends_as_);
    if (!answer_.empty()) assign_by_order(answer_);  // the error that it had was another's
  }

  // dnsmasq tries once more before it passes an error on, and gives up on a lost query in silence.
  // If several wait, a reply may yet prove the choice wrong.
  void assign_by_order(const DnsmasqAnswer& error) {
    const auto likelihood = [](const Lookup& lookup) {
      return std::pair(lookup.times_forwarded > 1, lookup.entry.time_ns);
    };
    Lookup* best = nullptr;
    size_t candidates = 0;
    for (uint64_t i = first_; i != end_; ++i) {
      if (!at(i).lacks_reply() || at(i).host != host_) continue;
      if (candidates++ == 0 || likelihood(at(i)) > likelihood(*best)) best = &at(i);
    }
    if (best == nullptr) return;
    best->answer = error;
    if (candidates == 1) settle(*best, State::kAnswered);
  }

  // Those that joined `lookup` share its outcome.
  void settle(Lookup& lookup, State state) {
    lookup.state = state;
    for (uint64_t i = end_; &at(--i) != &lookup;) {
      Lookup& later = at(i);
      if (later.state != State::kAsked || later.entry.type != lookup.entry.type ||
          later.host != lookup.host || !same_ignoring_case(later.name, lookup.name)) {
        continue;
      }
      later.state = state;
      later.entry.outcome = LoggedOutcome::kMiss;
      later.answer = lookup.answer;
    }
  }

  // By serial number if there is one, else by `matches`.
  template <typename Predicate>
  Lookup* find_newest(uint64_t serial, Predicate matches) {
    for (uint64_t i = end_; i-- != first_;) {
      if (at(i).host != host_) continue;
      if (serial != 0 ? at(i).serial == serial : matches(at(i))) return &at(i);
    }
    return nullptr;
  }

  void emit_settled(int64_t now, Output& output) {
    while (first_ != end_) {
      const Lookup& first = at(first_);
      const bool may_wait =
          end_ - first_ < kMostWaiting && now - first.entry.time_ns <= kReplyTimeout;
      if (first.is_open() && may_wait) return;
      emit_first(output);
    }
  }

  void emit_first(Output& output) {
    Lookup& lookup = at(first_);
    if (lookup.state == State::kForwarded) settle(lookup, State::kAnswered);
    if (lookup.state == State::kLocal) {
      output.skip(Skip::kLocalAnswer);
    } else {
      lookup.entry.name = lookup.name;
      lookup.answer.describe(lookup.entry, records_);
      output.add_with_query(lookup.entry);
    }
    if (++first_ == end_) first_ = end_ = 0;  // keeps to the slots that are in the CPU's cache
  }

  Lookup& at(uint64_t position) { return waiting_[position % kMostWaiting]; }

  std::vector<Lookup> waiting_;  // a ring that grows to `kMostWaiting`, from `first_` to `end_`
  uint64_t first_ = 0;
  uint64_t end_ = 0;
  bool newest_is_current_ = false;  // false after a query line that could not be read

  std::string host_name_;  // of the current line
  size_t host_ = 0;

  DnsmasqAnswer answer_;  // being read
  uint64_t serial_ = 0;
  bool is_reply_ = false;  // or from the cache
  State ends_as_ = State::kAnswered;
  std::vector<LoggedRecord> records_;
};

}  // namespace

std::unique_ptr<Parser> make_dnsmasq_parser() {
  return std::make_unique<DnsmasqParser>();
}

}  // namespace dnscachesim::formats::log
