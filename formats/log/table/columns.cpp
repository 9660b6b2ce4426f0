#include "formats/log/table/columns.h"

#include <array>

#include "formats/text/text.h"

namespace dnscachesim::formats::log {
namespace {

struct Spelling {
  std::string_view name;
  std::string_view headings;  // without case or punctuation, the preferred first
};

// In the order of `Column`.
constexpr std::array<Spelling, kColumnCount> kSpellings{{
    {"time",
     "timestamp time ts datetime querytime querytimestamp eventtime epoch unixtime frametimeepoch "
     "frametime"},
    {"name", "qname queryname dnsqryname name domainname domain query question fqdn hostname host"},
    {"type", "qtype querytype dnsqrytype qtypename recordtype rrtype type"},
    {"ttl", "ttl"},
    {"rcode", "rcode responsecode dnsflagsrcode"},
    {"client", "clientip clientipaddress client clientaddress srcip sourceip srcaddr"},
    {"date", "date day"},
    {"class", "qclass queryclass dnsqryclass"},
    {"ttls", "ttls dnsrespttl"},
    {"soa_minimum", "dnssoaminimumttl"},
    {"answer_count", "ancount dnscountanswers"},
    {"wait", "dnstime responsertt responsetime latency elapsed duration rtt"},
    {"cached", "cached cachehit"},
    {"outcome", "outcome responsetype status result action"},
    {"server", "serverip"},
    {"qr", "qr dnsflagsresponse"},
    {"id", "dnsid"},
    {"opcode", "dnsflagsopcode"},
    {"tc", "dnsflagstruncated"},
    {"rd", "dnsflagsrecdesired"},
    {"ra", "dnsflagsrecavail"},
    {"icmp", "icmptype icmpv6type"},
    {"src", "ipsrc ipv6src wscolsource wscoldefsrc"},
    {"dst", "ipdst ipv6dst wscoldestination wscoldefdst"},
    {"src_port", "udpsrcport tcpsrcport"},
    {"dst_port", "udpdstport tcpdstport"},
}};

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

// Whether `text` is `word`, perhaps with a unit that suits the column.
std::optional<ColumnMatch> match(std::string_view text, std::string_view word, Column column) {
  if (!take(text, word)) return std::nullopt;
  const auto* unit = std::ranges::find(kUnits, text, &Unit::suffix);
  if (unit == kUnits.end()) return std::nullopt;
  const bool suits = text.empty() || column == Column::kTime || column == Column::kWait ||
                     (column == Column::kTtl && unit->seconds == 1 && text != "s");
  return suits ? std::optional(ColumnMatch{.column = column, .unit = unit->seconds}) : std::nullopt;
}

}  // namespace

std::optional<ColumnMatch> column_headed(std::string_view heading) {
  const std::string plain = letters_and_digits(heading);
  if (plain == "ttls" && !same_ignoring_case(heading, plain))  // as in `TTL (s)`
    return ColumnMatch{Column::kTtl};
  for (size_t column = 0; column < kColumnCount; ++column) {
    std::string_view known = kSpellings[column].headings;
    for (size_t rank = 0; !known.empty(); ++rank) {
      std::optional<ColumnMatch> found =
          match(plain, take_word(known), static_cast<Column>(column));
      if (!found) continue;
      found->rank = rank;
      if (plain == "dnstime") found->unit = 1;         // tshark's
      if (plain == "responsertt") found->unit = 1e-3;  // Technitium's
      if (found->column != Column::kWait || found->unit) return found;
    }
  }
  return std::nullopt;
}

std::optional<ColumnMatch> column_named(std::string_view name) {
  for (size_t column = 0; column < kColumnCount; ++column) {
    if (auto found = match(letters_and_digits(name), letters_and_digits(kSpellings[column].name),
                           static_cast<Column>(column))) {
      return found;
    }
  }
  return std::nullopt;
}

std::string name_of(Column column) {
  return std::string(kSpellings[static_cast<size_t>(column)].name);
}

std::vector<std::string> column_names() {
  std::vector<std::string> names;
  for (const Spelling& spelling : kSpellings) names.emplace_back(spelling.name);
  return names;
}

}  // namespace dnscachesim::formats::log
