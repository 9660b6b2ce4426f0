// Rows of the table `queries` in Pi-hole's database, whose codes are its own.
#pragma once

#include "formats/log/output.h"

namespace dnscachesim::formats::log {

class PiholeRows {
 public:
  using Cells = std::span<const std::string_view>;

  /// Empty unless `headings` has a time, `type`, `status` and `domain`.
  static std::optional<PiholeRows> under(Cells headings);
  /// For an export of all columns, with no header.
  static PiholeRows in_stored_order();

  /// Whether the row's type or status is a word, as in other tables with such headings.
  bool is_in_words(Cells row) const;
  void read(Cells row, Output& output);

 private:
  enum Column : uint8_t {
    kTime,
    kType,
    kStatus,
    kDomain,
    kClient,
    kReplyType,
    kReplyTime,
    kDnssec,
    kColumnCount
  };

  std::string_view cell(Cells row, Column column) const {
    return positions_[column] < row.size() ? row[positions_[column]] : std::string_view();
  }
  void read_reply(Cells row, Entry& entry);

  std::array<size_t, kColumnCount> positions_{};
  std::vector<LoggedRecord> records_;
};

}  // namespace dnscachesim::formats::log
