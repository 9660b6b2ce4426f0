// The logs of dnsmasq and Pi-hole, where one lookup spans several lines:
//
//   Mar 14 10:00:01 dnsmasq[7]: query[A] a.example from 192.0.2.1
//   Mar 14 10:00:01 dnsmasq[7]: forwarded a.example to 192.0.2.53
//   Mar 14 10:00:01 dnsmasq[7]: reply a.example is 192.0.2.80
//
// With log-queries=extra a serial number ties them together; otherwise names and types must.
// Each query line gives exactly one response, in the order of the queries.
#include "formats/log/dnsmasq_answer.h"
#include "formats/log/fields.h"
#include "formats/log/parser.h"
#include "formats/log/text.h"

namespace dnscachesim::formats::log {
namespace {

// A lookup waits for its reply for as long as dnsmasq does, or until this many follow it.
constexpr int64_t kReplyTimeout = 10 * kNanosPerSecond;
constexpr size_t kMostWaiting = 1024;

struct Line {
  std::string_view prefix;
  std::string_view body;
  uint64_t serial = 0;  // 0 if there is none
  uint16_t client_port = 0;
  Transport transport = Transport::kUnknown;
};

std::optional<Line> split(std::string_view text) {
  size_t program = text.find("dnsmasq");
  if (program == kNotFound) program = text.find("pihole-FTL");
  const size_t colon = text.find(": ", program);
  if (colon == kNotFound) return std::nullopt;
  Line line{.prefix = text.substr(0, colon), .body = text.substr(colon + 2)};
  // A collector that names the program may have wrapped a whole line of the log file.
  if (line.body.size() > 4 && line.body[3] == ' ' && contains(line.body, " dnsmasq[")) {
    const size_t inner = text.find("]: ", colon);
    if (inner != kNotFound) line = {text.substr(0, inner), text.substr(inner + 3)};
  }
  if (take(line.body, "UDP ")) line.transport = Transport::kUdp;
  if (take(line.body, "TCP ")) line.transport = Transport::kStream;
  if (!line.body.empty() && (is_digit(line.body[0]) || line.body[0] == '*')) {
    line.serial = to_number<uint64_t>(take_word(line.body)).value_or(0);
    const std::string_view endpoint = take_word(line.body);
    line.client_port = to_number<uint16_t>(endpoint.substr(endpoint.rfind('/') + 1)).value_or(0);
  }
  return line;
}

// dnsmasq writes `type=65` for a type that it has no name for.
std::string_view type_in_brackets(std::string_view text) {
  take(text, "type=");
  return text;
}

enum class Source : uint8_t { kUpstream, kCache, kStaleCache, kLocal };

Source source_named(std::string_view name) {
  if (name == "reply") return Source::kUpstream;
  if (name == "cached") return Source::kCache;
  return name == "cached-stale" ? Source::kStaleCache : Source::kLocal;
}

struct Lookup {
  Entry entry;  // without its name
  std::string name;
  uint64_t serial = 0;
  bool awaits_reply = false;
  bool served_stale = false;
  DnsmasqAnswer answer;
};

class DnsmasqParser final : public Parser {
 public:
  [[gnu::flatten]] bool parse(std::string_view text, Output& output) override {
    std::optional<Line> line = split(text);
    if (!line) return false;
    if (take(line->body, "query[")) {
      read_query(*line, output);
      return true;
    }
    if (first_ == end_) return false;
    if (take(line->body, "forwarded ")) {
      read_forwarded(*line);
      return true;
    }
    return read_answer(*line);
  }

  void finish(Output& output) override {
    assign_answer();
    while (first_ != end_) emit_first(output);
  }

 private:
  void read_query(Line line, Output& output) {
    assign_answer();
    const std::string_view type = type_in_brackets(take_until(line.body, ']'));
    const std::string_view name = take_word(line.body);
    Entry entry;
    entry.client = address_or_unknown(last_word(line.body));
    entry.client_port = line.client_port;
    entry.transport = line.transport;
    newest_is_current_ =
        output.read_prefix_time(line.prefix, entry) && output.read_question({}, type, {}, entry);
    if (!newest_is_current_) return;
    emit_settled(entry.time_ns, output);

    if (end_ == waiting_.size() && end_ < kMostWaiting) waiting_.emplace_back();
    Lookup& lookup = at(end_++);
    lookup.entry = entry;
    lookup.name = name;
    lookup.serial = line.serial;
    lookup.awaits_reply = lookup.served_stale = false;
    lookup.answer.clear();
  }

  void read_forwarded(Line line) {
    assign_answer();
    const std::string_view name = take_word(line.body);
    Lookup* lookup = find_newest(line.serial, [&](const Lookup& candidate) {
      return same_ignoring_case(candidate.name, name);
    });
    if (lookup == nullptr || lookup->served_stale) return;  // the latter is a refresh
    lookup->entry.outcome = LoggedOutcome::kMiss;
    lookup->awaits_reply = true;
    lookup->answer.clear();  // the cache held only the start of a chain
  }

  bool read_answer(const Line& line) {
    const size_t verb = line.body.find(" is ");
    if (verb == kNotFound) return false;
    const std::string_view name = last_word(line.body.substr(0, verb));
    const std::string_view source_name = trim(line.body.substr(0, verb - name.size()));
    const std::string_view value = line.body.substr(verb + 4);
    if (source_name == "validation" || value == "duplicate") return true;
    const Source source = source_named(source_name);
    const bool from_same_place = (source == Source::kUpstream) == (source_ == Source::kUpstream);
    if (!from_same_place || line.serial != serial_ || !answer_.continues_with(name, value)) {
      assign_answer();
    }
    answer_.add(name, value);
    source_ = source;
    serial_ = line.serial;
    return true;
  }

  // A reply is matched only when it is whole, since its last line tells its type.
  void assign_answer() {
    if (answer_.empty()) return;
    const bool is_reply = source_ == Source::kUpstream;
    Lookup* lookup = find_newest(serial_, [&](const Lookup& candidate) {
      if (!is_reply) return newest_is_current_;
      return candidate.awaits_reply && answer_.fits(candidate.name, candidate.entry.type);
    });
    if (lookup != nullptr && lookup->answer.empty() && lookup->awaits_reply == is_reply) {
      std::swap(lookup->answer, answer_);
      lookup->awaits_reply = false;
      lookup->served_stale = source_ == Source::kStaleCache;
      if (source_ == Source::kCache || lookup->served_stale) {
        lookup->entry.outcome = LoggedOutcome::kHit;
      }
    }
    answer_.clear();
  }

  // By serial number if there is one, else by `matches`.
  template <typename Predicate>
  Lookup* find_newest(uint64_t serial, Predicate matches) {
    for (uint64_t i = end_; i-- != first_;) {
      if (serial != 0 ? at(i).serial == serial : matches(at(i))) return &at(i);
    }
    return nullptr;
  }

  void emit_settled(int64_t now, Output& output) {
    while (first_ != end_) {
      const Lookup& first = at(first_);
      const bool may_wait =
          end_ - first_ < kMostWaiting && now - first.entry.time_ns <= kReplyTimeout;
      // The lines of a TCP query, which has a process of its own, can come between another's.
      const bool is_open = first.awaits_reply || (first.answer.empty() && !first.served_stale);
      if (is_open && may_wait) return;
      emit_first(output);
    }
  }

  void emit_first(Output& output) {
    Lookup& lookup = at(first_++);
    lookup.entry.name = lookup.name;
    lookup.answer.describe(lookup.entry, records_);
    output.add_with_query(lookup.entry);
    if (first_ == end_) first_ = end_ = 0;  // keeps to the slots that are in the CPU's cache
  }

  Lookup& at(uint64_t position) { return waiting_[position % kMostWaiting]; }

  std::vector<Lookup> waiting_;  // a ring that grows to `kMostWaiting`, from `first_` to `end_`
  uint64_t first_ = 0;
  uint64_t end_ = 0;
  bool newest_is_current_ = false;  // false after a query line that could not be read

  DnsmasqAnswer answer_;  // being read
  Source source_ = Source::kLocal;
  uint64_t serial_ = 0;
  std::vector<LoggedRecord> records_;
};

}  // namespace

std::unique_ptr<Parser> make_dnsmasq_parser() {
  return std::make_unique<DnsmasqParser>();
}

}  // namespace dnscachesim::formats::log
