// Where a parser puts what it finds: events, counts of skipped lines, and warnings.
#pragma once

#include "formats/clock_steps.h"
#include "formats/log/event_builder.h"
#include "formats/log/event_window.h"
#include "formats/log/fields.h"
#include "formats/log/log_clock.h"
#include "formats/reader.h"

namespace dnscachesim::formats::log {

/// Takes what a parser finds in the current line. Whatever returns nothing or false here has
/// counted the line as skipped, and has reported the first fault of its kind.
class Output {
 public:
  /// All three must outlive this.
  Output(const std::string& input_name, const ReadOptions& options, ReadLog& log)
      : input_name_(input_name), options_(options), log_(log), clock_(options, log) {}

  /// For `Reader::read`. Calls `read_more`, which returns false at the end of the input, until
  /// there are events to append to `batch`.
  template <typename Step>
  bool deliver(Batch& batch, Step read_more) {
    while (!has_ended_ && !window_.is_full()) {
      while (!has_ended_ && !window_.newest().full()) has_ended_ = !read_more();
      steps_.carry_on(window_.newest().events, log_);
      window_.seal();
    }
    return release(batch);
  }

  /// `host` lasts until the next call.
  void begin_line(uint64_t number, std::string_view host = {}) {
    line_number_ = number;
    host_ = host;
  }
  /// Says that the log has replies, so that its queries are not lookups as well.
  void expect_replies() { has_replies_ = true; }

  /// These set the entry's time.
  bool read_time(std::string_view field, Entry& entry) {
    return set_time(clock_.read_field(field), field, entry);
  }
  bool read_time(double count, Entry& entry);
  bool read_prefix_time(std::string_view prefix, Entry& entry) {
    return set_time(clock_.read_prefix(prefix), prefix, entry);
  }

  /// Sets the entry's name, type and class. An empty class is IN.
  bool read_question(std::string_view name, std::string_view type, std::string_view qclass,
                     Entry& entry) {
    const std::optional<uint16_t> type_code = parse_type(type);
    const std::optional<uint16_t> class_code =
        qclass.empty() ? wire::kClassIn : parse_class(qclass);
    if (!type_code || !class_code) {
      reject(type_code ? "class" : "record type", type_code ? qclass : type);
      return false;
    }
    entry.name = name;
    entry.type = *type_code;
    entry.qclass = *class_code;
    return true;
  }

  std::optional<uint16_t> read_rcode(std::string_view text) {
    constexpr uint16_t kLargestRcode = 0xFFF;
    const uint16_t rcode = parse_rcode(text).value_or(UINT16_MAX);
    if (rcode <= kLargestRcode) return rcode;
    reject("response code", text);
    return std::nullopt;
  }

  /// Whether `--identity` lets the lines of this server through.
  bool admits_identity(std::string_view identity);
  /// The same for the host of the current line, if it names one.
  bool admits_host() {
    return host_.empty() || options_.identity.empty() || admits_identity(host_);
  }

  /// Whether `--port` lets a sensor's row through. 0 is a port that was not logged.
  bool admits_port(uint16_t server_port) {
    if (server_port == 0 || options_.is_dns_port(server_port)) return true;
    skip(Skip::kOtherPort);
    return false;
  }

  void add(const Entry& entry);
  /// For a log with one record of each exchange.
  void add_with_query(const Entry& response);

  /// For a lookup that never reached a cache, since a blocklist, a policy or local data answered.
  /// Its query is taken back if it was added. Unless `entry` is the response, that is left out too.
  void skip_local(const Entry& entry);

  /// The latest recent event that passes `test`, or null.
  template <typename Test>
  Event* find_recent(Test test) {
    return window_.find_recent(kRecentEvents, test);
  }
  /// The latest recent event that has the client and question of `entry`, or null.
  Event* find_recent_like(const Entry& entry);
  /// Sets a bit in the header of such an event.
  void set_flag(Event& event, uint16_t bit);

  void skip(Skip reason) { log_.skipped.add(reason); }
  /// The line is of this format, but `value` is no valid `what`.
  void reject(std::string_view what, std::string_view value);
  void report_oversized_line();
  /// `why` goes on from the input's name.
  void warn_of_omitted_hits(const std::string& why) {
    log_.warn("log_omits_hits", input_name_ + ": " + why);
  }
  /// Prefixes `message` with the input's name and the line's number.
  std::string located(std::string_view message) const;

  const std::string& input_name() const { return input_name_; }
  EventWindow& window() { return window_; }
  const ReadOptions& options() const { return options_; }
  ReadLog& log() { return log_; }

 private:
  // As many as a busy server's other threads may log between two lines about one lookup.
  static constexpr size_t kRecentEvents = 1024;

  // Rows that are up to this late are usual, and are sorted.
  static constexpr int64_t kLatestUsualNs = 1800 * kNanosPerSecond;

  struct LocalLookup {
    Address client;
    std::string name;
    uint16_t type;
  };

  bool is_local_response(const Entry& entry);
  bool release(Batch& batch);
  bool set_time(std::optional<int64_t> time, std::string_view text, Entry& entry) {
    if (time) {
      entry.time_ns = *time;
    } else {
      report_no_time(text);
    }
    return time.has_value();
  }
  void report_no_time(std::string_view text);
  bool add_event(const Entry& entry, const std::optional<wire::Name>& name);

  const std::string& input_name_;
  const ReadOptions& options_;
  ReadLog& log_;
  LogClock clock_;
  std::optional<EventBuilder> builder_;  // large, and most trials of a format never need it
  ClockSteps steps_{kLatestUsualNs};
  EventWindow window_;
  std::vector<LocalLookup> local_lookups_;  // whose responses are yet to come
  uint64_t line_number_ = 0;
  std::string_view host_;
  bool has_ended_ = false;
  bool has_replies_ = false;
  bool reported_fault_ = false;
  bool reported_time_ = false;
  bool reported_size_ = false;
  std::string last_identity_;
  std::string last_host_;
};

}  // namespace dnscachesim::formats::log
