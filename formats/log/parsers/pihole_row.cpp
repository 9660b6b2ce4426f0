#include "formats/log/parsers/pihole_row.h"

#include "formats/log/table/cells.h"

namespace dnscachesim::formats::log {
namespace {

// The numbers in this file are those of FTL's `src/enums.h`.

std::optional<uint16_t> iana_type(uint32_t type) {
  constexpr uint32_t kOtherTypes = 100;  // is added to IANA's number
  constexpr auto kTypes = std::to_array<std::string_view>(
      {"A", "AAAA", "ANY", "SRV", "SOA", "PTR", "TXT", "NAPTR", "MX", "DS", "RRSIG", "DNSKEY", "NS",
       "UNKNOWN", "SVCB", "HTTPS"});
  if (type >= 1 && type <= kTypes.size()) return parse_type(kTypes[type - 1]);
  if (type < kOtherTypes || type > kOtherTypes + UINT16_MAX) return std::nullopt;
  return static_cast<uint16_t>(type - kOtherTypes);
}

constexpr uint16_t kLastStatus = 18;

// Empty for the statuses that say why a query was blocked.
std::optional<LoggedOutcome> outcome_of(uint16_t status) {
  switch (status) {
    case 0:
      return LoggedOutcome::kUnknown;
    case 3:   // cached
    case 17:  // cached, and stale
      return LoggedOutcome::kHit;
    case 2:   // forwarded
    case 12:  // retried
    case 13:  // retried during validation
    case 14:  // joined a query in flight
      return LoggedOutcome::kMiss;
    default:
      return std::nullopt;
  }
}

}  // namespace

std::optional<PiholeRows> PiholeRows::under(Cells headings) {
  constexpr std::array<std::string_view, kColumnCount> kHeadings{
      "timestamp", "type", "status", "domain", "client", "replytype", "replytime", "dnssec"};
  PiholeRows rows;
  for (size_t column = 0; column < kColumnCount; ++column) {
    auto found = std::ranges::find(headings, kHeadings[column], letters_and_digits);
    if (column == kTime && found == headings.end()) {  // as in `datetime(timestamp, 'unixepoch')`
      found = std::ranges::find_if(headings, [](std::string_view heading) {
        const std::string plain = letters_and_digits(heading);
        return plain.starts_with("time") || plain.starts_with("date") ||
               contains(plain, "timestamp");
      });
    }
    if (found == headings.end() && column < kClient) return std::nullopt;
    rows.positions_[column] = found == headings.end() ? SIZE_MAX : found - headings.begin();
  }
  return rows;
}

PiholeRows PiholeRows::in_stored_order() {
  static constexpr auto kHeadings = std::to_array<std::string_view>(
      {"id", "timestamp", "type", "status", "domain", "client", "forward", "additional_info",
       "reply_type", "reply_time", "dnssec"});
  return *under(kHeadings);
}

bool PiholeRows::is_in_words(Cells row) const {
  const auto is_word = [](std::string_view text) {
    return !is_missing(text) && is_letter(text[0]);
  };
  return (is_word(cell(row, kType)) && parse_type(cell(row, kType))) || is_word(cell(row, kStatus));
}

void PiholeRows::read(Cells row, Output& output) {
  // A spreadsheet may have given whole numbers decimals.
  const std::optional<uint32_t> own_type = parse_whole(cell(row, kType));
  const std::optional<uint32_t> status = parse_whole(cell(row, kStatus));
  if (!own_type) return output.reject("type of Pi-hole's", cell(row, kType));
  if (!status || *status > kLastStatus)
    return output.reject("status of Pi-hole's", cell(row, kStatus));
  const std::optional<LoggedOutcome> outcome = outcome_of(static_cast<uint16_t>(*status));
  const std::optional<uint16_t> type = iana_type(*own_type);
  const std::string_view name = cell(row, kDomain);
  if (to_number<uint32_t>(name) && to_number<uint32_t>(cell(row, kClient))) {
    throw Ambiguous("the domain " + in_quotes(name) +
                    " is the number of a row in another table; export `queries`, and not "
                    "`query_storage`");
  }
  Entry entry;
  if (!outcome || name == "hidden") {
    output.skip(outcome ? Skip::kHiddenName : Skip::kLocalAnswer);
  } else if (!type) {
    output.reject("type of Pi-hole's", cell(row, kType));
  } else if (output.read_time(cell(row, kTime), entry)) {
    entry.has_time_of_query = true;
    entry.name = name;
    entry.type = *type;
    entry.client = address_or_unknown(cell(row, kClient));
    entry.outcome = *outcome;
    read_reply(row, entry);
    output.add(entry);
  }
}

void PiholeRows::read_reply(Cells row, Entry& entry) {
  constexpr uint32_t kBogus = 3, kAbandoned = 4, kServerFailure = 7;
  entry.wait_micros = parse_wait_micros(cell(row, kReplyTime));
  const uint32_t validation = parse_whole(cell(row, kDnssec)).value_or(0);
  const bool is_rejected = validation == kBogus || validation == kAbandoned;
  switch (is_rejected ? kServerFailure : parse_whole(cell(row, kReplyType)).value_or(0)) {
    case 1:  // NODATA
      return entry.make_response(wire::rcode::kNoError, Detail::kRecords);
    case 2:
      return entry.make_response(wire::rcode::kNxDomain, Detail::kRcode);
    case 4:   // an address
    case 5:   // a name
    case 6:   // another record
    case 11:  // a DNSSEC record
    case 13:  // opaque data
      entry.make_response(wire::rcode::kNoError, Detail::kRecords);
      return set_counted_answers(1, 0, records_, entry);
    case kServerFailure:
      return entry.make_response(wire::rcode::kServFail, Detail::kRcode);
    case 8:
      return entry.make_response(wire::rcode::kRefused, Detail::kRcode);
    case 9:
      return entry.make_response(wire::rcode::kNotImplemented, Detail::kRcode);
    case 10:
      return entry.make_response(kUnnamedRcode, Detail::kRcode);
    default:  // none, or an alias, which may end in a denial
      return entry.make_response(wire::rcode::kNoError, Detail::kQuestion);
  }
}

}  // namespace dnscachesim::formats::log
