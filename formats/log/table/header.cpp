#include "formats/log/table/header.h"

#include "formats/log/fields.h"
#include "formats/log/log_clock.h"

namespace dnscachesim::formats::log {
namespace {

using enum Column;

constexpr size_t kLongestHeader = 8192;
constexpr std::array kRequired{kTime, kName, kType};
// Those that decide a result, so that a choice between two headings matters.
constexpr std::array kDecisive{kTime, kName, kType, kTtl, kRcode, kClient};

// As `qtype` and `qtype_name` do, or `frame.time` and `frame.time_epoch`.
bool say_the_same(std::string_view a, std::string_view b) {
  const std::string first = letters_and_digits(a);
  const std::string second = letters_and_digits(b);
  return first.starts_with(second) || second.starts_with(first);
}

}  // namespace

TableHeader::TableHeader(CsvReader::Cells cells, char separator, const ReadOptions& options)
    : separator_(separator), width_(cells.size()) {
  for (size_t position = 0; position < cells.size(); ++position)
    read_heading(cells[position], position);
  if (!has(kTime)) std::swap(place(kTime), place(kDate));  // a date may come with its time
  has_headings_ = required_found() > 0;
  apply_choices(cells, options);
  is_usable_ =
      has_headings_ && required_found() == 3 && missing_heading_.empty() && !is_data(cells);
  if (is_usable_) return;

  TableHeader bare = *this;
  bare.places_ = {};
  if (options.columns.empty()) bare.assume_usual_order(cells);
  bare.apply_choices(cells, options);
  if (!bare.missing_heading_.empty() || !bare.is_data(cells)) return;
  *this = bare;
  has_headings_ = false;
  is_usable_ = true;
}

std::vector<TableHeader> TableHeader::readings(std::string_view line, const ReadOptions& options) {
  std::vector<TableHeader> headers;
  if (line.starts_with('{') && contains(line, "\":")) return headers;
  line = line.substr(0, kLongestHeader);
  for (const char separator : std::string(kSeparators) + (options.columns.empty() ? "" : " ")) {
    if (!contains(line, separator)) continue;
    CsvReader csv(separator);
    headers.push_back({csv.split(line), separator, options});
  }
  return headers;
}

std::optional<TableHeader> TableHeader::find(std::string_view line, const ReadOptions& options) {
  for (const TableHeader& header : readings(line, options)) {
    if (!header.is_usable_) continue;
    for (const Column column : kDecisive) {
      if (!header.place(column).is_repeated) continue;
      throw Ambiguous("two columns are named " + in_quotes(header.place(column).heading) +
                      "; choose one by its number, as in --columns " + name_of(column) + "=" +
                      std::to_string(header.place(column).position + 1));
    }
    return header;
  }
  return std::nullopt;
}

std::string TableHeader::explain(std::string_view line, const ReadOptions& options) {
  const std::vector<TableHeader> headers = readings(line, options);
  for (const TableHeader& header : headers) {
    if (!header.has_headings_) continue;
    if (!header.missing_heading_.empty()) {
      return "the header " + in_quotes(line) + " has no column " +
             in_quotes(header.missing_heading_) + ", which --columns names";
    }
    if (header.required_found() != 2) continue;
    const std::string missing =
        name_of(*std::ranges::find_if(kRequired, [&](Column c) { return !header.has(c); }));
    return "the header " + in_quotes(line) + " has no " + missing +
           " column; a table of queries needs time, name and type, so say which it is with "
           "--columns " +
           missing + "=HEADING";
  }
  if (options.columns.empty()) return {};
  return "no row has a time, a name and a record type where --columns says, counting from 1; "
         "this one reads " +
         in_quotes(line);
}

std::string TableHeader::doubt() const {
  std::string text;
  for (const Column column : kDecisive) {
    const Place& at = place(column);
    if (at.rival.empty()) continue;
    text += (text.empty() ? "" : "; ") + in_quotes(at.heading) + " is taken as the " +
            name_of(column) + ", though " + in_quotes(at.rival) + " could be it (--columns " +
            name_of(column) + "=HEADING chooses)";
  }
  return text;
}

void TableHeader::read_heading(std::string_view heading, size_t position) {
  const std::optional<ColumnMatch> match = column_headed(heading);
  if (!match) return;
  is_tsharks_ = is_tsharks_ || heading == "dns.qry.name";
  Place& best = place(match->column);
  Place other{.position = position,
              .unit = match->unit,
              .rank = match->rank,
              .heading = std::string(heading)};
  if (other.rank < best.rank || best.position == kAbsent) std::swap(best, other);
  if (other.position == kAbsent) return;
  if (match->column >= kIcmp) best.alternative = other.position;
  best.is_repeated = best.is_repeated || other.rank == best.rank;
  if (!say_the_same(best.heading, other.heading)) best.rival = other.heading;
}

void TableHeader::apply_choices(CsvReader::Cells cells, const ReadOptions& options) {
  for (const auto& [name, source] : options.columns) {
    const std::optional<ColumnMatch> match = column_named(name);
    if (!match) continue;
    size_t position = to_number<uint16_t>(source).value_or(0) - size_t{1};
    if (position == kAbsent) {
      const std::string_view wanted = source;
      const auto found = std::ranges::find_if(
          cells, [&](std::string_view cell) { return same_ignoring_case(cell, wanted); });
      if (found == cells.end()) {
        missing_heading_ = source;
        continue;
      }
      position = found - cells.begin();
      has_headings_ = true;
    }
    std::optional<double> unit = match->unit;
    for (Place& guessed : places_) {
      if (guessed.position != position || guessed.heading.empty()) continue;
      unit = unit ? unit : guessed.unit;
      guessed = {};
    }
    place(match->column) = {.position = position, .unit = unit};
  }
}

// Time, name, type and perhaps TTL. Little is known of such a row, so it must look the part.
void TableHeader::assume_usual_order(CsvReader::Cells cells) {
  constexpr std::array kOrder{kTime, kName, kType, kTtl};
  if (cells.size() != 3 && !(cells.size() == 4 && parse_whole(cells[3]))) return;
  if (to_number<double>(cells[2]) || !contains(cells[1], '.') ||
      std::ranges::none_of(cells[1], is_letter)) {
    return;
  }
  for (size_t i = 0; i < cells.size(); ++i) place(kOrder[i]).position = i;
}

int TableHeader::required_found() const {
  return static_cast<int>(std::ranges::count_if(kRequired, [&](Column c) { return has(c); }));
}

bool TableHeader::is_data(CsvReader::Cells cells) const {
  return std::ranges::any_of(cell(cells, kTime), is_digit) && !cell(cells, kName).empty() &&
         parse_type(cell(cells, kType));
}

}  // namespace dnscachesim::formats::log
