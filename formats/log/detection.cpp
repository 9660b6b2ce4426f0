#include "formats/log/detection.h"

#include "formats/log/table_header.h"
#include "formats/log/text.h"

namespace dnscachesim::formats::log {
namespace {

// Tried in order. JSON comes first, since its strings could hold anything.
constexpr auto kFormats = std::to_array<LogFormat>({
    {"Zeek JSON log", make_zeek_json_parser},
    {"DNS-collector JSON log", make_dns_collector_parser},
    {"Route 53 Resolver log", make_route53_parser},
    {"Zeek log", make_zeek_tsv_parser},
    {"BIND log", make_bind_parser, true},
    {"Unbound log", make_unbound_parser, true},
    {"dnsmasq log", make_dnsmasq_parser, true},
    {"CoreDNS log", make_coredns_parser, true},
    {"table", make_table_parser},
});

}  // namespace

Trial::Trial(const LogFormat& format, const Output& output)
    : format_(format),
      reader_output_(output),
      output_(output.input_name(), output.options(), log_),
      parser_(format.make_parser()) {
  output_.write_to(batch_);
}

bool Trial::claims(std::string_view line) {
  output_.begin_line(reader_output_.line_number());
  try {
    return parser_->parse(line, output_);
  } catch (const Ambiguous&) {
    return true;  // the reader meets it again, and reports it with its place
  }
}

bool Trial::understands(std::string_view line) {
  const uint64_t faults = log_.skipped[Skip::kMalformedLine];
  const bool is_claimed = claims(line);
  batch_.clear();
  return is_claimed && log_.skipped[Skip::kMalformedLine] == faults;
}

Detector::Detector(const Output& output) {
  for (const LogFormat& format : kFormats) {
    trials_.push_back(std::make_unique<Trial>(format, output));
  }
}

std::optional<Detector::Finding> Detector::detect(std::string_view line) {
  if (const std::optional<std::string_view> inner = envelope_.unwrap(line)) {
    if (const Trial* trial = first_to_understand(*inner)) return Finding{trial, true};
  }
  if (const Trial* trial = first_to_understand(line)) return Finding{trial, false};
  return std::nullopt;
}

const Trial* Detector::first_to_understand(std::string_view line) {
  const auto found =
      std::ranges::find_if(trials_, [&](const auto& trial) { return trial->understands(line); });
  return found != trials_.end() ? found->get() : nullptr;
}

const LogFormat* Detector::other_than(const LogFormat& format, std::string_view line) {
  for (const std::unique_ptr<Trial>& trial : trials_) {
    const LogFormat& other = trial->format();
    if (other.shares_files && &other != &format && trial->understands(line)) return &other;
  }
  return nullptr;
}

std::string Detector::explain(std::string_view line) {
  for (const std::string_view key : {"\"query_name\"", "\"trans_id\"", "timestamp-rfc3339ns\""}) {
    if (!contains(line, key)) continue;
    return "this looks like a JSON query log, but the line is not one whole record; write one "
           "object to a line, as `jq -c .` does (`jq -c '.[]'` for an array)";
  }
  return TableHeader::explain(line);
}

}  // namespace dnscachesim::formats::log
