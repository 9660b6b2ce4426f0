// CSV and TSV with a time, a name and a type in each row: a lookup, or in tshark's exports a
// packet.
#include <utility>

#include "formats/log/parser.h"
#include "formats/log/table/cells.h"
#include "formats/log/table/header.h"

namespace dnscachesim::formats::log {
namespace {

using enum Column;

// tshark lists a field once for each header that has it, the outermost first.
std::string_view take_innermost(std::string_view& list) {
  const std::string_view last = list.substr(size_through_last(list, is(',')));
  list.remove_suffix(std::min(list.size(), last.size() + 1));
  return last;
}

// Technitium leaves the root's name empty. With any other type, an empty cell is a lost name.
bool is_asked_of_root(std::string_view type) {
  using namespace wire::type;
  return std::ranges::count(std::array{kNs, kSoa, kDnskey, kDs, kAny}, parse_type(type)) != 0;
}

class TableParser final : public Parser {
 public:
  [[gnu::flatten]] bool parse(const Line& line, Output& output) override {
    if (!header_) {
      if (!start(line.message, output)) return false;
      if (header_->has_headings()) return true;
    }
    if (line.message == header_line_) return false;  // files were joined
    row_ = csv_.split(line.message);
    const std::string_view name = cell(kName);
    const std::string_view type = cell(kType);
    if (name.empty() && type.empty()) return false;
    if (header_->lists_packets()) refuse_shifted_cells();
    if (std::exchange(may_be_piholes_, false) && to_number<uint16_t>(type)) {
      output.log().warn("ambiguous_column",
                        output.located("types are read as IANA's numbers, which Pi-hole's are not; "
                                       "from its database, export the column status too"));
    }

    Entry entry;
    const bool is_response = row_is_response(output.options());
    if (read_ends(is_response, entry, output) &&
        output.read_question(name.empty() && is_asked_of_root(type) ? "." : name, type,
                             cell(kClass), entry) &&
        read_time(entry, output) && (!is_response || read_result(entry, output))) {
      entry.wait_micros = read_wait_micros(cell(kWait), header_->unit(kWait).value_or(1),
                                           header_->separator(), output);
      if (header_->lists_packets()) read_header_fields(entry);
      output.add(entry);
    }
    return true;
  }

  bool has_header() const override { return header_ && header_->has_headings(); }

  std::string explain(const Line& line, const ReadOptions& options) const override {
    return TableHeader::explain(line.message, options);
  }

 private:
  bool has(Column column) const { return header_->has(column); }
  std::string_view cell(Column column) const { return header_->cell(row_, column); }

  uint16_t port(Column column) const {
    std::string_view ports = cell(column);
    return parse_code(take_innermost(ports)).value_or(0);
  }

  [[gnu::noinline]] bool start(std::string_view line, Output& output) {
    header_ = TableHeader::find(line, output.options());
    if (!header_) return false;
    csv_ = CsvReader(header_->separator());
    if (header_->has_headings()) header_line_ = line;
    may_be_piholes_ = header_->heading(kName) == "domain" && header_->heading(kType) == "type";
    std::string doubt = header_->doubt();
    if (doubt.empty() && header_->lists_packets() && !tells_direction()) {
      doubt =
          "no column tells a query from its response, so each row counts as a lookup; export "
          "dns.flags.response too";
    }
    if (!doubt.empty()) output.log().warn("ambiguous_column", output.located(doubt));
    return true;
  }

  bool tells_direction() const {
    return std::ranges::any_of(std::array{kQr, kRcode, kTtl, kTtls, kWait, kSourcePort},
                               [&](Column column) { return has(column); });
  }

  // A table of lookups that says nothing of their answers is a log of queries.
  bool row_is_response(const ReadOptions& options) const {
    if (has(kQr)) return parse_truth(cell(kQr)).value_or(false);
    if (!header_->lists_packets())
      return has(kTtl) || has(kTtls) || has(kRcode) || has(kCached) || has(kOutcome);
    if (has(kRcode) || !has(kSourcePort))
      return std::ranges::any_of(std::array{kRcode, kTtl, kTtls, kWait},
                                 [&](Column column) { return !cell(column).empty(); });
    return options.is_dns_port(port(kSourcePort));
  }

  // Only at the end of a row can a list be told from the cells after it.
  void refuse_shifted_cells() const {
    if (!header_->has_headings() || row_.size() <= header_->width() || row_.back().empty()) return;
    if ((header_->is_last(kTtls) || header_->is_last(kTtl)) && parse_type(cell(kType)) &&
        std::ranges::all_of(row_.subspan(header_->width() - 1), [](std::string_view text) {
          return to_number<uint32_t>(text).has_value();
        })) {
      return;
    }
    throw Ambiguous(
        "the row has more cells than the header, since a field holds the separator; "
        "export with tshark's -E quote=d, or with tabs");
  }

  bool read_ends(bool is_response, Entry& entry, Output& output) const {
    if (!cell(kIcmp).empty()) return skip_quoted_in_icmp(output);
    if (has(kClient)) entry.client = address_or_unknown(cell(kClient));
    if (has(kServer)) entry.server = address_or_unknown(cell(kServer));
    if (!has(kSource) || !has(kDestination)) return true;
    std::string_view sources = cell(kSource);
    std::string_view destinations = cell(kDestination);
    const std::string_view source = take_innermost(sources);
    const std::string_view destination = take_innermost(destinations);
    // An error goes back to where the quoted packet came from.
    if (!source.empty() && take_innermost(destinations) == source)
      return skip_quoted_in_icmp(output);
    entry.side = Side::kUnknown;  // as in a capture
    entry.client = address_or_unknown(is_response ? destination : source);
    entry.server = address_or_unknown(is_response ? source : destination);
    if (has(kSourcePort) && has(kDestinationPort))  // or a query would not match its response
      entry.client_port = port(is_response ? kDestinationPort : kSourcePort);
    entry.server_port = port(is_response ? kSourcePort : kDestinationPort);
    return output.admits_port(entry.server_port);
  }

  static bool skip_quoted_in_icmp(Output& output) {
    output.skip(Skip::kNotUdpOrTcp);
    return false;
  }

  void read_header_fields(Entry& entry) const {
    entry.id = parse_code(cell(kId)).value_or(0);
    entry.set_opcode(parse_code(cell(kOpcode)).value_or(0));
    for (const auto& [column, bit] : {std::pair(kTruncated, wire::flag::kTruncated),
                                      {kRecursionDesired, wire::flag::kRecursionDesired},
                                      {kRecursionAvailable, wire::flag::kRecursionAvailable}}) {
      if (!has(column)) continue;
      if (const std::optional<bool> is_set = parse_truth(cell(column)))
        entry.set_flag(bit, *is_set);
    }
  }

  bool read_time(Entry& entry, Output& output) {
    const std::string_view time = cell(kTime);
    if (has(kDate) && time.find(':') <= 2) {
      joined_time_.assign(cell(kDate)).append(" ").append(time);
      return output.read_time(joined_time_, entry);
    }
    if (const std::optional<double> unit = header_->unit(kTime)) {
      if (const auto count = to_number<double>(time))
        return output.read_time(*count * *unit, entry);
    } else if (std::exchange(is_first_row_, false)) {
      refuse_serial_date(time);
    }
    return output.read_time(time, entry);
  }

  bool read_result(Entry& entry, Output& output) {
    entry.make_response(wire::rcode::kNoError, Detail::kQuestion);
    if ((has(kOutcome) || has(kCached)) && !read_outcome(entry, output)) return false;
    if (const std::string_view text = cell(kRcode); !is_missing(text)) {
      const std::optional<uint16_t> rcode = output.read_rcode(text);
      if (!rcode) return false;
      entry.make_response(*rcode, Detail::kRcode);
    }
    return read_answers(entry, output);
  }

  bool read_outcome(Entry& entry, Output& output) const {
    const std::string_view word = cell(kOutcome);
    const Fate fate = fate_named(word);
    if (fate == Fate::kLocal) {
      output.skip(Skip::kLocalAnswer);
      return false;
    }
    std::optional<bool> is_hit = has(kCached) ? parse_truth(cell(kCached)) : std::nullopt;
    if (!is_hit && fate != Fate::kUnknown) is_hit = fate == Fate::kHit;
    if (is_hit) entry.outcome = *is_hit ? LoggedOutcome::kHit : LoggedOutcome::kMiss;
    // Some programs put an rcode in this column, by its name.
    if (fate == Fate::kUnknown && !word.empty() && is_letter(word[0])) {
      if (const auto rcode = wire::rcode_from_text(word))
        entry.make_response(*rcode, Detail::kRcode);
    }
    return true;
  }

  bool read_answers(Entry& entry, Output& output) {
    std::optional<uint32_t> count = parse_code(cell(kAnswerCount));
    const std::optional<uint32_t> minimum = has(kSoaMinimum) && entry.type != wire::type::kSoa
                                                ? parse_ttl_list(cell(kSoaMinimum))
                                                : std::nullopt;
    if (minimum) count = 0;  // any answers are aliases
    const Column column = has(kTtls) ? kTtls : kTtl;
    const std::string_view text = cell(column);
    if (is_missing(text)) {
      if (!count) return true;
      entry.detail = Detail::kRecords;
      set_counted_answers(*count, 0, records_, entry);
      return true;
    }
    const bool is_list = column == kTtls || header_->lists_packets();
    std::optional<uint32_t> ttl =
        is_list ? parse_ttl_list(text) : read_ttl(text, header_->separator(), output);
    if (!ttl) {
      output.reject("TTL", text);
      return false;
    }
    if (is_list && header_->is_last(column)) {
      for (const std::string_view more : row_.subspan(header_->width()))
        ttl = std::min(*ttl, to_number<uint32_t>(more).value_or(*ttl));
    }
    set_lifetime(std::min(*ttl, minimum.value_or(*ttl)), count.value_or(1), records_, entry);
    return true;
  }

  std::optional<TableHeader> header_;
  std::string header_line_;
  CsvReader csv_{','};
  CsvReader::Cells row_;
  std::string joined_time_;
  std::vector<LoggedRecord> records_;
  bool is_first_row_ = true;
  bool may_be_piholes_ = false;
};

}  // namespace

std::unique_ptr<Parser> make_table_parser() {
  return std::make_unique<TableParser>();
}

}  // namespace dnscachesim::formats::log
