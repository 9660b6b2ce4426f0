#include "formats/log/table_header.h"

#include "formats/log/fields.h"
#include "formats/log/log_clock.h"
#include "formats/log/table_row.h"
#include "formats/log/text.h"

namespace dnscachesim::formats::log {
namespace {

constexpr std::string_view kSeparators = ",\t;|";
constexpr size_t kLongestHeader = 8192;

// For each `TableColumn`, its names without case or punctuation. An earlier one is preferred.
constexpr auto kNames = std::to_array<std::string_view>({
    "timestamp time ts datetime querytime querytimestamp eventtime epoch unixtime frametimeepoch",
    "date day",
    "qname queryname dnsqryname name domainname domain query question fqdn hostname host",
    "qtype querytype dnsqrytype qtypename recordtype rrtype type",
    "ttl",
    "qclass queryclass dnsqryclass",
    "rcode responsecode dnsflagsrcode",
    "client clientip clientaddress srcip sourceip srcaddr",
    "dnstime responsetime latency elapsed duration rtt",
    "qr dnsflagsresponse",
});

struct Unit {
  std::string_view suffix;
  std::optional<double> seconds;
};
constexpr auto kUnits = std::to_array<Unit>({{"", {}},
                                             {"utc", {}},
                                             {"s", 1},
                                             {"sec", 1},
                                             {"seconds", 1},
                                             {"ms", 1e-3},
                                             {"us", 1e-6},
                                             {"ns", 1e-9}});

std::string normalize(std::string_view name) {
  std::string plain;
  for (const char c : name) {
    if (is_letter(c) || is_digit(c)) plain += to_lower(c);
  }
  return plain;
}

struct Match {
  size_t rank;
  std::optional<double> unit;
};

std::optional<Match> match_name(std::string_view name, TableColumn column) {
  std::string_view known = kNames[static_cast<size_t>(column)];
  for (size_t rank = 0; !known.empty(); ++rank) {
    std::string_view suffix = name;
    if (!take(suffix, take_word(known))) continue;
    const auto* unit = std::ranges::find(kUnits, suffix, &Unit::suffix);
    if (unit == kUnits.end()) continue;
    if (column == TableColumn::kWait) {  // only tshark's dns.time says its unit without a suffix
      if (unit->seconds || name == "dnstime") return Match{rank, unit->seconds};
      continue;
    }
    const bool is_ttl_in_seconds = column == TableColumn::kTtl && unit->seconds == 1;
    if (suffix.empty() || column == TableColumn::kTime || is_ttl_in_seconds) {
      return Match{rank, unit->seconds};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<TableHeader> TableHeader::from_names(std::string_view line) {
  const TableHeader header = best_reading(line);
  if (header.required_found() < 3) return std::nullopt;
  if (!header.repeated_name_.empty()) {
    throw Ambiguous("two columns are named " + in_quotes(header.repeated_name_) +
                    "; rename or remove the one that is not meant");
  }
  return header;
}

std::optional<TableHeader> TableHeader::from_row(std::string_view line) {
  std::vector<std::string_view> cells;
  for (const char separator : kSeparators) {
    split_row(line.substr(0, kLongestHeader), separator, cells);
    if (cells.size() != 3 && !(cells.size() == 4 && parse_ttl(cells[3]))) continue;
    const bool has_type = !to_number<double>(cells[2]) && wire::type_from_text(cells[2]);
    const bool has_name = contains(cells[1], ".") && std::ranges::any_of(cells[1], is_letter);
    if (!has_type || !has_name || !std::ranges::any_of(cells[0], is_digit)) continue;
    TableHeader header(separator);
    constexpr std::array kOrder{TableColumn::kTime, TableColumn::kName, TableColumn::kType,
                                TableColumn::kTtl};
    for (size_t i = 0; i < cells.size(); ++i) header.positions_[static_cast<size_t>(kOrder[i])] = i;
    return header;
  }
  return std::nullopt;
}

std::string TableHeader::explain(std::string_view line) {
  const TableHeader header = best_reading(line);
  if (header.required_found() != 2) return {};
  const char* missing = !header.has(TableColumn::kTime)   ? "time"
                        : !header.has(TableColumn::kName) ? "name"
                                                          : "type";
  return "the header " + in_quotes(line) + " has no " + missing +
         " column; a table of queries needs time, name and type";
}

TableHeader TableHeader::best_reading(std::string_view line) {
  TableHeader best(kSeparators[0]);
  if (line.size() > kLongestHeader || contains(line, "\":")) return best;  // the latter is JSON
  for (const char separator : kSeparators) {
    if (line.find(separator) == kNotFound) continue;
    TableHeader header(separator);
    header.read_names(line);
    if (header.required_found() > best.required_found()) best = header;
  }
  return best;
}

void TableHeader::read_names(std::string_view line) {
  std::vector<std::string_view> cells;
  split_row(line, separator_, cells);
  std::array<size_t, kNames.size()> ranks{};
  for (size_t position = 0; position < cells.size(); ++position) {
    const std::string name = normalize(cells[position]);
    for (size_t column = 0; column < kNames.size(); ++column) {
      const std::optional<Match> match = match_name(name, static_cast<TableColumn>(column));
      const bool is_taken = positions_[column] != kAbsent;
      if (!match || (is_taken && match->rank > ranks[column])) continue;
      const bool is_wait = static_cast<TableColumn>(column) == TableColumn::kWait;
      if (is_wait) wait_unit_ = match->unit.value_or(1);
      if (is_taken && match->rank == ranks[column] && !is_wait) repeated_name_ = cells[position];
      positions_[column] = position;
      ranks[column] = match->rank;
      if (static_cast<TableColumn>(column) == TableColumn::kTime) time_unit_ = match->unit;
    }
  }
  if (!has(TableColumn::kTime)) {  // a column called "date" may hold the time too
    std::swap(positions_[static_cast<size_t>(TableColumn::kTime)],
              positions_[static_cast<size_t>(TableColumn::kDate)]);
  }
}

int TableHeader::required_found() const {
  return int{has(TableColumn::kTime)} + int{has(TableColumn::kName)} + int{has(TableColumn::kType)};
}

}  // namespace dnscachesim::formats::log
