#include "formats/log/output.h"

#include <utility>

#include "formats/log/lines.h"
#include "formats/log/text.h"

namespace dnscachesim::formats::log {
namespace {

std::string why_no_time(std::string_view text) {
  if (contains(text, "XXXX")) {
    return "the time is masked (" + in_quotes(text) +
           "), as in a test baseline; a replay needs the real times";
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
  if (!name || !builder_->add(entry, *name, *batch_)) {
    reject("domain name", entry.name);
    return false;
  }
  batch_->events.back().stands_for_lookup = !entry.is_response() && !has_replies_;
  return true;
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
