#include "formats/log/table/cells.h"

namespace dnscachesim::formats::log {
namespace {

// A number such as 86,400, whose groups of three digits follow `mark`.
std::optional<uint32_t> parse_grouped(std::string_view text, std::string_view mark) {
  const size_t first = text.find(mark);
  if (first > 3) return std::nullopt;
  std::optional<uint64_t> value = to_number<uint64_t>(text.substr(0, first));
  for (text.remove_prefix(first); value && *value <= UINT32_MAX && take(text, mark);) {
    const std::optional<uint64_t> group = to_number<uint64_t>(text.substr(0, 3));
    if (!group || text.size() < 3) return std::nullopt;
    value = *value * 1000 + *group;
    text.remove_prefix(3);
  }
  if (!value || *value > UINT32_MAX || !text.empty()) return std::nullopt;
  return static_cast<uint32_t>(*value);
}

// Between commas, `300,300` is a list and `3,600` a number. `60,300` could be either.
uint32_t list_or_number(std::string_view cell, uint32_t number, Output& output) {
  constexpr uint32_t kHour = 3600;
  const size_t comma = cell.find(',');
  if (comma == 1 || cell[comma + 1] == '0' || number % kHour == 0) return number;
  if (cell.substr(0, comma) == cell.substr(comma + 1, 3)) return *parse_ttl_list(cell);
  output.log().warn("ambiguous_column",
                    output.located("the TTL " + in_quotes(cell) +
                                   " is read as one number; if the column lists several, name it "
                                   "with --columns ttls=HEADING"));
  return number;
}

}  // namespace

bool is_missing(std::string_view cell) {
  if (cell.empty()) return true;
  if (cell.size() > 4 || is_digit(cell[0])) return false;
  constexpr std::array<std::string_view, 6> kMarks{"-", "na", "n/a", "nan", "null", "\\N"};
  return std::ranges::any_of(kMarks, [&](auto mark) { return same_ignoring_case(cell, mark); });
}

std::optional<uint32_t> parse_ttl_list(std::string_view cell) {
  uint32_t least = UINT32_MAX;
  do {
    const std::optional<uint32_t> ttl = parse_whole(trim(take_until(cell, ',')));
    if (!ttl) return std::nullopt;
    least = std::min(least, *ttl);
  } while (!cell.empty());
  return least;
}

std::optional<uint32_t> read_ttl(std::string_view cell, char separator, Output& output) {
  if (const std::optional<uint32_t> plain = to_number<uint32_t>(cell)) return plain;
  // Semicolons come from countries where a comma starts the decimals and a point groups digits.
  const std::string_view group_mark = separator == ';' ? "." : ",";
  for (const std::string_view mark : {group_mark, {" "}, {"'"}, {"\u2019"}}) {
    const std::optional<uint32_t> grouped = parse_grouped(cell, mark);
    if (!grouped) continue;
    if (mark == "." && parse_whole(cell)) {
      throw Ambiguous("the TTL " + in_quotes(cell) +
                      " is ambiguous: its point could group thousands or start decimals; write "
                      "TTLs as plain numbers");
    }
    return mark == "," ? list_or_number(cell, *grouped, output) : grouped;
  }
  const std::optional<uint32_t> whole = parse_whole(cell);
  return whole ? whole : parse_ttl_list(cell);
}

uint32_t read_wait_micros(std::string_view cell, double unit_seconds, char separator,
                          Output& output) {
  if (is_missing(cell)) return 0;
  std::string number(cell);
  const bool has_decimal_comma = separator == ';';
  if (has_decimal_comma) std::ranges::replace(number, ',', '.');
  const auto doubt = [&](const char* what) {
    std::string& first = output.log().doubtful_wait;
    if (first.empty()) first = output.located("the response time " + in_quotes(cell) + what);
  };
  const std::optional<double> seconds = parse_seconds(number, unit_seconds);
  if (!seconds) {
    doubt(" is no plain number, and such times count as unknown");
  } else if (has_decimal_comma && cell[0] != '0' && parse_grouped(cell, ".")) {
    doubt(" is read with a decimal point, though that may group thousands");
  }
  return wait_micros_of(seconds.value_or(0));
}

void refuse_serial_date(std::string_view cell) {
  constexpr double kFirst = 30'000, kLast = 80'000;  // 1982 and 2119, in days since 1900
  const std::optional<double> whole = to_number<double>(cell.substr(0, cell.find(',')));
  if (!whole || !(*whole >= kFirst && *whole <= kLast)) return;
  throw Ambiguous("the time " + in_quotes(cell) +
                  " is ambiguous: it could be a spreadsheet's serial date or a count of seconds; "
                  "write dates as YYYY-MM-DD hh:mm:ss, or name the column \"time_s\"");
}

// The words of Technitium, Blocky, dnscrypt-proxy, Pi-hole's API, NextDNS and firewalls.
Fate fate_named(std::string_view cell) {
  constexpr auto kLocalStarts = std::to_array<std::string_view>(
      {"block", "deny", "denied", "drop", "reject", "filtered", "local", "authoritative", "custom",
       "hostsfile", "notfqdn", "special", "cloak", "gravity", "regex"});
  constexpr auto kMissWords = std::to_array<std::string_view>(
      {"miss", "recursive", "resolved", "conditional", "forwarded", "retried", "inprogress"});
  const std::string word = letters_and_digits(cell.substr(0, cell.find('(')));
  if (contains(word, "blocked") && !word.starts_with("not") && !word.starts_with("un"))
    return Fate::kLocal;
  if (std::ranges::any_of(kLocalStarts, [&](auto start) { return word.starts_with(start); }))
    return Fate::kLocal;
  if (word.ends_with("miss") || std::ranges::count(kMissWords, word) != 0) return Fate::kMiss;
  return word.starts_with("cache") || word == "hit" ? Fate::kHit : Fate::kUnknown;
}

}  // namespace dnscachesim::formats::log
