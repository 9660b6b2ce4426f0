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

  /// Whether this could be the answer to a question. It must not be empty.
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

  static Value classify(std::string_view text);
  std::string_view name_of(const Line& line) const;

  std::vector<Line> lines_;
  std::string text_;
};

}  // namespace dnscachesim::formats::log
