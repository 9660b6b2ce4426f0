#include "formats/log/output.h"

#include <utility>

#include "formats/log/lines.h"
#include "formats/text/text.h"
#include "formats/text/time_count.h"

namespace dnscachesim::formats::log {
namespace {

std::string why_no_time(std::string_view text) {
  if (contains(text, "XXXX")) {
    return "the time is masked (" + in_quotes(text) +
           "), as in a test baseline; a replay needs the real times";
  }
  if (const std::string_view month = foreign_month_in(text); !month.empty()) {
    return "the month \"" + std::string(month.substr(0, 24)) +
           "\" is not English; write or export the log with LC_ALL=C, or with ISO 8601 times "
           "(journalctl -o short-iso)";
  }
  return (text.empty() ? std::string("there is no time")
                       : "there is no time in " + in_quotes(text)) +
         "; a replay needs a date and time on each line, so have the program or its collector "
         "add one (BIND: print-time yes; CoreDNS: kubectl logs --timestamps)";
}

}  // namespace

bool Output::read_time(double count, Entry& entry) {
  const std::optional<int64_t> time = time_from_count(count);
  return set_time(time, time ? std::string() : std::to_string(count), entry);
}

void Output::report_no_time(std::string_view text) {
  skip(Skip::kNoTime);
  if (!std::exchange(reported_time_, true)) log_.damage.push_back(located(why_no_time(trim(text))));
}

bool Output::admits_identity(std::string_view identity) {
  if (identity != last_identity_) {
    last_identity_ = identity;
    log_.note_identity(identity);
  }
  if (options_.identity.empty() || identity == options_.identity) return true;
  skip(Skip::kOtherIdentity);
  return false;
}

void Output::add(const Entry& entry) {
  if (!local_lookups_.empty() && is_local_response(entry)) return;
  wire::NameBuffer buffer;
  add_event(entry, parse_name(entry.name, buffer));
}

void Output::add_with_query(const Entry& response) {
  expect_replies();
  wire::NameBuffer buffer;
  const std::optional<wire::Name> name = parse_name(response.name, buffer);
  Entry query = response;
  query.make_query();
  if (add_event(query, name)) add_event(response, name);
}

inline bool Output::add_event(const Entry& entry, const std::optional<wire::Name>& name) {
  if (!builder_) builder_.emplace();
  if (!name || !builder_->add(entry, *name, window_.newest())) {
    reject(name ? "name for its answer" : "domain name", entry.name);
    return false;
  }
  window_.newest().events.back().stands_for_lookup = !entry.is_response() && !has_replies_;
  if (!host_.empty() && host_ != last_host_) log_.note_host(last_host_ = host_);
  return true;
}

void Output::skip_local(const Entry& entry) {
  constexpr size_t kMostAwaited = 64;  // a query that is dropped gets no response
  skip(Skip::kLocalAnswer);
  Event* last = find_recent_like(entry);
  if (last != nullptr && !last->message.is_response()) EventWindow::withdraw(*last);
  if (entry.is_response()) return;
  if (local_lookups_.size() == kMostAwaited) local_lookups_.erase(local_lookups_.begin());
  local_lookups_.push_back({entry.client, std::string(entry.name), entry.type});
}

bool Output::is_local_response(const Entry& entry) {
  if (!entry.is_response()) return false;
  const auto found = std::ranges::find_if(local_lookups_, [&](const LocalLookup& lookup) {
    return lookup.client == entry.client && lookup.type == entry.type &&
           same_ignoring_case(lookup.name, entry.name);
  });
  if (found == local_lookups_.end()) return false;
  local_lookups_.erase(found);
  return true;
}

Event* Output::find_recent_like(const Entry& entry) {
  wire::NameBuffer buffer;
  const std::optional<wire::Name> name = parse_name(entry.name, buffer);
  if (!name) return nullptr;
  return find_recent([&](const Event& event) {
    return event.client == entry.client && event.message.qtype() == entry.type &&
           same_ignoring_case(as_text(event.message.qname().bytes()), as_text(name->bytes()));
  });
}

void Output::set_flag(Event& event, uint16_t bit) {
  // The bytes are the window's own copy.
  const Bytes bytes = event.message.bytes();
  put_be16(const_cast<uint8_t*>(&bytes[2]), event.message.flags() | bit);
  if (event.message.parse(bytes) != wire::ParseError::kNone) EventWindow::withdraw(event);
}

bool Output::release(Batch& batch) {
  if (window_.is_empty()) return false;
  window_.release(batch);
  if (!has_ended_ || !window_.is_empty()) return true;
  steps_.finish(log_);
  if (window_.greatest_lateness_ns() >= kLatestUsualNs) {
    log_.warn("rows_out_of_order",
              input_name_ + ": time steps back by up to " +
                  std::to_string(window_.greatest_lateness_ns() / kNanosPerSecond) +
                  " s, and rows were sorted as far as they could be; if summer time ended there, "
                  "give --timezone, and if files were joined, give them separately");
  }
  return false;
}

void Output::reject(std::string_view what, std::string_view value) {
  skip(Skip::kMalformedLine);
  if (std::exchange(reported_fault_, true)) return;
  log_.damage.push_back(located(in_quotes(value) + " is not a valid " + std::string(what) +
                                "; such lines are left out"));
}

void Output::report_oversized_line() {
  if (std::exchange(reported_size_, true)) return;
  log_.damage.push_back(input_name_ + ": lines longer than " + std::to_string(kMaxLineSize >> 20) +
                        " MiB are left out");
}

std::string Output::located(std::string_view message) const {
  return input_name_ + ": line " + std::to_string(line_number_) + ": " + std::string(message);
}

}  // namespace dnscachesim::formats::log
