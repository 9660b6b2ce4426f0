// PowerDNS Recursor with quiet=no. Its structured log is pairs, JSON, or the journal's fields:
//
//   msg="Answer" ts="1773482401.301" qname="a.example" qtype="A" rcode="0" outqueries="2" ...
//   msg="Question answered from packet cache" ts="1773482402.301" qname="a.example" qtype="A" ...
//
// In the classic one, a thread and task tie the answer to its question, which names the client:
//
//   1 [7/1] question for 'a.example|A' from 192.0.2.1:4321
//   1 [7/1] answer to question 'a.example|A': 1 answers, 0 additional, took 2 packets, ... rcode=0
#include <map>
#include <utility>

#include "formats/log/json.h"
#include "formats/log/parser.h"

namespace dnscachesim::formats::log {
namespace {

// What any of the forms says of one lookup.
struct Fields {
  std::string_view message, time, name, type, client, source, transport;
  std::string_view rcode, answers, queries_sent, throttled, millis;
};

struct Key {
  std::string_view name;
  std::string_view in_journal;
  std::string_view Fields::*field;
};

constexpr auto kKeys = std::to_array<Key>({
    {"msg", "MESSAGE", &Fields::message},
    {"ts", "TIMESTAMP", &Fields::time},
    {"qname", "QNAME", &Fields::name},
    {"qtype", "QTYPE", &Fields::type},
    {"remote", "REMOTE", &Fields::client},
    {"source", "SOURCE", &Fields::source},
    {"proto", "PROTO", &Fields::transport},
    {"rcode", "RCODE", &Fields::rcode},
    {"answers", "ANSWERS", &Fields::answers},
    {"outqueries", "OUTQUERIES", &Fields::queries_sent},
    {"throttled", "THROTTLED", &Fields::throttled},
    {"totms", "TOTMS", &Fields::millis},
});

[[gnu::flatten]] Fields fields_of_pairs(std::string_view text) {
  Fields fields;
  std::string_view key;
  size_t start = 0;  // of the current key or value
  bool is_in_value = false;
  size_t escaped = kNotFound;
  const auto is_special = [](auto c) { return (c == '"') | (c == '\\'); };
  for_each_match(text, is_special, [&](size_t at) {
    if (at == escaped) return;
    if (text[at] == '\\') {
      escaped = at + 1;
      return;
    }
    const std::string_view part(text.data() + start, at - start);
    start = at + 1;
    is_in_value = !is_in_value;
    if (is_in_value) {
      key = part.size() < 2 ? part : trim(part.substr(0, part.size() - 1));
      return;
    }
#pragma GCC unroll 16
    for (const Key& known : kKeys) {
      if (key == known.name) fields.*known.field = part;
    }
  });
  return fields;
}

Fields fields_of_json(const JsonObject& json) {
  Fields fields;
  const bool is_journal = !json["msg"];
  for (const Key& key : kKeys)
    fields.*key.field = json[is_journal ? key.in_journal : key.name].text();
  return fields;
}

// The number in `, 2 packets`.
std::string_view number_before(std::string_view text, std::string_view label) {
  const size_t at = text.find(label);
  return at == kNotFound ? std::string_view() : last_word(text.substr(0, at));
}

class PowerDnsParser final : public Parser {
 public:
  bool parse(const Line& line, Output& output) override {
    const std::string_view text = line.text;
    if (const size_t start = text.find("msg=\""); start != kNotFound) {
      if (text.substr(start).starts_with("msg=\"Question\"")) return contains(text, " qname=");
      Fields fields = fields_of_pairs(text.substr(start));
      if (contains(fields.name, '\\')) fields.name = unescaped(fields.name);
      return read_structured(fields, text.substr(0, start), output);
    }
    if (text.ends_with('}')) return read_structured(fields_of_json(json_.parse(text)), {}, output);
    return read_classic(text, output);
  }

  std::string explain(const Line& line, const ReadOptions& /*options*/) const override {
    if (!contains(line.text, "pdns_recursor") && !contains(line.text, "pdns-recursor") &&
        !contains(line.text, "PowerDNS Recursor")) {
      return {};
    }
    return explain_no_queries("PowerDNS Recursor",
                              "`quiet=no`, and export the journal with `journalctl -o json`");
  }

 private:
  std::string_view unescaped(std::string_view text) {
    name_.clear();
    for (size_t at = 0; at < text.size(); ++at) {
      if (text[at] == '\\' && at + 1 < text.size()) ++at;
      name_ += text[at];
    }
    return name_;
  }

  // The answer repeats all that its question says.
  bool read_structured(const Fields& fields, std::string_view prefix, Output& output) {
    if (fields.name.empty()) return false;
    if (fields.message == "Question") return true;
    if (fields.message != "Answer" && !fields.message.ends_with("answered from packet cache"))
      return false;
    add(fields, prefix, output);
    return true;
  }

  bool read_classic(std::string_view text, Output& output) {
    if (contains(text, "question answered from packet cache")) {
      output.skip(Skip::kHiddenName);
      if (!std::exchange(has_warned_, true)) {
        output.warn_of_omitted_hits(
            "PowerDNS Recursor's classic log does not name what the packet cache answers, so this "
            "is the demand behind that cache and the hit rate is lower than clients see; set "
            "structured-logging=yes");
      }
      return true;
    }
    const size_t quote = text.find('\'');
    const size_t bar = text.find('|', quote);
    const size_t bracket = find_last(text.substr(0, quote), " [");
    if (bar == kNotFound || bracket == kNotFound) return false;
    const std::string_view thread = last_word(text.substr(0, bracket));
    const std::string_view task =
        text.substr(bracket - thread.size(), text.find('/', bracket) - bracket + thread.size());
    const std::string_view words = text.substr(bracket, quote - bracket);
    std::string_view rest = text.substr(bar + 1);
    Fields fields{.name = text.substr(quote + 1, bar - quote - 1), .type = take_until(rest, '\'')};

    if (words.ends_with("question for ") && take(rest, " from ")) {
      constexpr size_t kMostTasks = 65536;  // an abandoned one is never answered
      if (clients_.size() == kMostTasks) clients_.clear();
      clients_[std::string(task)] = take_word(rest);
      return true;
    }
    if (!contains(words, "] answer to ")) return false;
    const auto asker = clients_.extract(std::string(task));
    if (asker) fields.client = asker.mapped();
    std::string_view rcode = rest.substr(std::min(rest.find("rcode="), rest.size()));
    if (take(rcode, "rcode=")) fields.rcode = take_until(rcode, ',');
    fields.message = "Answer";
    fields.answers = number_before(rest, " answers");
    fields.queries_sent = number_before(rest, " packets");
    fields.throttled = number_before(rest, " throttled");
    fields.millis = number_before(rest, " tot ms");
    add(fields, text.substr(0, bracket - thread.size()), output);
    return true;
  }

  void add(const Fields& fields, std::string_view prefix, Output& output) {
    Entry entry;
    const bool has_time = fields.time.empty() ? output.read_prefix_time(prefix, entry)
                                              : output.read_time(fields.time, entry);
    if (!has_time || !output.read_question(fields.name, fields.type, {}, entry)) return;
    std::string_view asker = fields.source.empty() ? fields.client : fields.source;
    const Endpoint client = parse_endpoint(take_word(asker)).value_or(Endpoint());
    entry.client = client.address;
    entry.client_port = client.port;
    entry.transport = parse_transport(fields.transport);
    entry.make_response(wire::rcode::kNoError, Detail::kQuestion);
    entry.outcome = LoggedOutcome::kHit;
    if (fields.message != "Answer" || read_result(fields, entry, output)) output.add(entry);
  }

  bool read_result(const Fields& fields, Entry& entry, Output& output) {
    const std::optional<uint16_t> rcode =
        fields.rcode == "-1" ? wire::rcode::kServFail : output.read_rcode(fields.rcode);
    if (!rcode) return false;
    const std::optional<uint32_t> answers = to_number<uint32_t>(fields.answers);
    entry.make_response(*rcode, answers ? Detail::kRecords : Detail::kRcode);
    set_counted_answers(answers.value_or(0), 0, records_, entry);
    entry.wait_micros = parse_wait_micros(fields.millis, 1e-3);
    const bool was_throttled = !fields.throttled.empty() && fields.throttled != "0";
    if (fields.queries_sent != "0" || was_throttled) entry.outcome = LoggedOutcome::kMiss;
    return true;
  }

  JsonLine json_;
  std::map<std::string, std::string> clients_;  // by thread and task
  std::vector<LoggedRecord> records_;
  std::string name_;
  bool has_warned_ = false;
};

}  // namespace

std::unique_ptr<Parser> make_powerdns_parser() {
  return std::make_unique<PowerDnsParser>();
}

}  // namespace dnscachesim::formats::log
