// Infoblox NIOS: BIND's query lines, and lines of its own for responses and for policy zones.
//
//   client 192.0.2.1#4321 UDP: query: a.example IN A response: NOERROR +E a.example. 60 IN A ...;
//   CEF:0|Infoblox|NIOS|...|app=DNS src=192.0.2.1 qtype=A msg="rpz QNAME NXDOMAIN rewrite a.example
#include <utility>

#include "formats/log/parsers/bind.h"

namespace dnscachesim::formats::log {
namespace {

// Up to a semicolon outside quotes, which is dropped.
std::string_view take_record(std::string_view& text) {
  size_t end = size_before(text, [](auto c) { return (c == ';') | (c == '"') | (c == '\\'); });
  for (bool is_quoted = false; end < text.size() && (is_quoted || text[end] != ';'); ++end) {
    if (text[end] == '"') is_quoted = !is_quoted;
    if (text[end] == '\\') ++end;
  }
  const std::string_view record = text.substr(0, end);
  text.remove_prefix(std::min(end + 1, text.size()));
  return record;
}

std::string_view text_after(std::string_view text, std::string_view key) {
  const size_t at = text.find(key);
  return at == kNotFound ? std::string_view() : text.substr(at + key.size());
}

bool read_policy(std::string_view text, Output& output) {
  std::string_view message = text_after(text, " msg=\"rpz ");
  std::string_view client = text_after(text, " src=");
  std::string_view type = text_after(text, " qtype=");
  if (!take_local_policy(message)) return false;
  Entry entry;
  entry.client = address_or_unknown(take_word(client));
  entry.name = take_word(message);
  entry.type = parse_type(take_word(type)).value_or(0);
  output.skip_local(entry);
  return true;
}

class InfobloxParser final : public Parser {
 public:
  [[gnu::flatten]] bool parse(const Line& line, Output& output) override {
    const std::optional<BindLine> parts = split_bind_line(line.text);
    if (!parts) return read_policy(line.text, output);
    if (read_response(*parts, output)) return true;
    // Syslog's time and the appliance's need not agree, and responses have the latter.
    const std::string_view prefix = trim(parts->prefix);
    const bool has_own_time = !prefix.empty() && is_digit(prefix.back());
    if (has_responses_ && !has_own_time) return contains(parts->rest, " query: ");
    has_syslog_times_ = has_syslog_times_ || !has_own_time;
    return bind_->parse(line, output);
  }

 private:
  bool read_response(const BindLine& line, Output& output) {
    std::string_view rest = line.rest;
    if (!take_through(rest, " query: ")) return false;
    Entry entry;
    entry.client = line.client;
    entry.client_port = line.client_port;
    const bool is_tcp = contains({line.rest.data(), rest.data()}, " TCP:");
    entry.transport = is_tcp ? Transport::kStream : Transport::kUdp;
    const std::string_view name = take_word(rest);
    const std::string_view qclass = take_word(rest);
    const std::string_view type = take_word(rest);
    if (!take(rest, "response:")) return false;
    if (!std::exchange(has_responses_, true) && has_syslog_times_) {
      while (Event* query = output.find_recent([](const Event&) { return true; }))
        EventWindow::withdraw(*query);
    }
    if (!output.read_prefix_time(line.prefix, entry) ||
        !output.read_question(name, type, qclass, entry)) {
      return true;
    }
    const std::optional<uint16_t> rcode = output.read_rcode(take_word(rest));
    if (!rcode) return true;
    entry.make_response(*rcode, Detail::kTtls);

    const std::string_view flags = take_word(rest);
    entry.set_flag(wire::flag::kRecursionAvailable, !flags.starts_with('-'));
    entry.set_flag(wire::flag::kTruncated, contains(flags, 't'));
    entry.set_flag(wire::flag::kAuthenticData, contains(flags, 'V'));
    entry.dnssec_ok = contains(flags, 'D');
    if (contains(flags, 'A') || contains(flags, 'L')) {  // its own zones, or its load balancer
      output.skip_local(entry);
    } else {
      read_records(rest, entry);
      output.add(entry);
    }
    return true;
  }

  // Syslog may cut a long line. The records before the cut still count.
  void read_records(std::string_view text, Entry& entry) {
    records_.clear();
    while (!text.empty()) {
      std::string_view fields = take_record(text);
      const std::string_view owner = take_word(fields);
      const std::optional<uint32_t> ttl = to_number<uint32_t>(take_word(fields));
      take_word(fields);
      const std::optional<uint16_t> type = parse_type(take_word(fields));
      if (ttl && type) {
        records_.push_back({.owner = owner, .type = *type, .ttl = *ttl, .data = trim(fields)});
      } else if (!owner.empty() && (records_.empty() || records_.back().type != entry.type)) {
        entry.detail = Detail::kAliases;
      }
    }
    entry.records = records_;
  }

  std::unique_ptr<Parser> bind_ = make_bind_parser();
  std::vector<LoggedRecord> records_;
  bool has_responses_ = false;
  bool has_syslog_times_ = false;  // in the queries before the first response
};

}  // namespace

std::unique_ptr<Parser> make_infoblox_parser() {
  return std::make_unique<InfobloxParser>();
}

}  // namespace dnscachesim::formats::log
