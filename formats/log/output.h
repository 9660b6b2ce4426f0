// Where a parser puts what it finds: events, counts of skipped lines, and warnings.
#pragma once

#include "formats/log/event_builder.h"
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
      : input_name_(input_name), options_(options), log_(log), clock_(log.year_anchor) {}

  void write_to(Batch& batch) { batch_ = &batch; }
  void begin_line(uint64_t number) { line_number_ = number; }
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
        qclass.empty() || qclass == "IN" ? wire::kClassIn : wire::class_from_text(qclass);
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

  void add(const Entry& entry);
  /// For a log with one record of each exchange.
  void add_with_query(const Entry& response);

  void skip(Skip reason) { log_.skipped.add(reason); }
  /// The line is of this format, but `value` is no valid `what`.
  void reject(std::string_view what, std::string_view value);
  void report_oversized_line();
  /// Prefixes `message` with the input's name and the line's number.
  std::string located(std::string_view message) const;

  const std::string& input_name() const { return input_name_; }
  uint64_t line_number() const { return line_number_; }
  const ReadOptions& options() const { return options_; }
  ReadLog& log() { return log_; }

 private:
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
  Batch* batch_ = nullptr;
  uint64_t line_number_ = 0;
  bool has_replies_ = false;
  bool reported_fault_ = false;
  bool reported_time_ = false;
  bool reported_size_ = false;
  std::string last_identity_;
};

}  // namespace dnscachesim::formats::log
