// The lines of one answer in a dnsmasq log, each of which reads `SOURCE NAME is VALUE`.
#pragma once

#include <string>
#include <vector>

#include "formats/log/entry.h"

namespace dnscachesim::formats::log {

/// Keeps its memory when it is cleared.
class DnsmasqAnswer {
 public:
  bool empty() const { return lines_.empty(); }
  void clear();

  /// Whether a line carries on this answer, as the next link of a chain or record of a set.
  bool continues_with(std::string_view name, std::string_view value) const;
  void add(std::string_view name, std::string_view value);

  /// Starts an answer that failed validation. The records that may follow were not given out.
  void reject(std::string_view name);

  /// These must not be asked of an empty answer.
  bool ends_in_alias() const { return lines_.back().value.type == wire::type::kCname; }
  /// Errors and truncation are logged without the name.
  bool is_nameless() const { return lines_.front().name_size == 0; }

  /// Whether this could be the answer to a question.
  bool fits(std::string_view name, uint16_t type) const;

  /// Makes `entry` a response with all that is known. It then borrows from this and `records`.
  void describe(Entry& entry, std::vector<LoggedRecord>& records) const;

 private:
  struct Value {
    uint16_t type = 0;  // 0 if the text does not tell
    uint16_t rcode = wire::rcode::kNoError;
    bool is_record = true;
    bool is_truncation = false;
    std::string_view data;
    std::optional<Address> address;
  };
  struct Line {
    Value value;  // without its data, which is in `text_` after the name
    size_t name_at;
    size_t name_size;
    size_t data_size;
  };

  static Value classify(std::string_view text, bool is_error = false);
  std::string_view name_of(const Line& line) const;

  std::vector<Line> lines_;
  std::string text_;
  bool is_rejected_ = false;
};

/// Whether `logged` is how an answer's line names this question, which for a reverse lookup is by
/// the address.
bool names_question(std::string_view logged, std::string_view name, uint16_t type);

}  // namespace dnscachesim::formats::log
