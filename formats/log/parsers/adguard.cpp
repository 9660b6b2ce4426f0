// AdGuard Home's querylog.json: one object for each lookup, with the whole response in base64.
#include <nettle/base64.h>

#include <utility>

#include "cache/wire/message_builder.h"
#include "formats/log/json.h"
#include "formats/log/parser.h"

namespace dnscachesim::formats::log {
namespace {

constexpr std::string_view kAdguardMark = "\"QH\"";
constexpr uint16_t kAllowedByRule = 1;  // of `Result.Reason`; all higher ones block or rewrite

class AdGuardParser final : public Parser {
 public:
  [[gnu::flatten]] bool parse(const Line& line, Output& output) override {
    const JsonObject json = json_.parse(line.message);
    if (!json) return reject_if_has(kAdguardMark, line.message, output);
    const Json time = json["T"];
    const Json name = json["QH"];
    if (!time || !name.is_text()) return false;
    Entry entry;
    if (!read_json_time(time, entry, output) ||
        !output.read_question(name.text().empty() ? "." : name.text(), json["QT"].text(),
                              json["QC"].text(), entry)) {
      return true;
    }
    const bool is_hit = json["Cached"].is_true();
    has_hits_ = has_hits_ || is_hit;
    const JsonObject result = json["Result"];
    const bool is_filtered =
        result["IsFiltered"].is_true() || result["Reason"].uint16().value_or(0) > kAllowedByRule;
    // A filtered lookup used the cache if its answer was blocked, or its name made an alias.
    const std::string_view original = is_filtered ? json["OrigAnswer"].text() : "";
    const std::string_view alias =
        is_filtered && original.empty() ? result["CanonName"].text() : "";
    if ((!is_hit && json["Upstream"].text().empty()) ||
        (is_filtered && original.empty() && alias.empty())) {
      unexplained_ += is_filtered ? 0 : 1;
      output.skip(Skip::kLocalAnswer);
      return true;
    }
    entry.client = json["IP"].address();
    entry.transport = parse_transport(json["CP"].text());
    entry.wait_micros = wait_micros_of(json["Elapsed"].number().value_or(0) / kNanosPerSecond);
    entry.outcome = is_hit ? LoggedOutcome::kHit : LoggedOutcome::kMiss;
    if (read_response(original.empty() ? json["Answer"].text() : original, alias, entry, output))
      output.add(entry);
    return true;
  }

  void finish(Output& output) override {
    if (has_hits_ || unexplained_ == 0) return;
    output.warn_of_omitted_hits("no row says Cached, and " + std::to_string(unexplained_) +
                                " that name no upstream are left out as local; before AdGuard Home "
                                "0.107 those were hits, so the hit rate may be too low");
  }

  std::string explain(const Line& line, const ReadOptions& /*options*/) const override {
    if (contains(line.message, "\"elapsedMs\""))
      return "this is what AdGuard Home's API returns; give its file data/querylog.json";
    return explain_json(kAdguardMark, line.message);
  }

 private:
  bool read_response(std::string_view base64, std::string_view alias, Entry& entry,
                     Output& output) {
    entry.make_response(wire::rcode::kNoError,
                        base64.empty() ? Detail::kQuestion : Detail::kCaptured);
    if (!alias.empty()) entry.name = alias;
    if (base64.empty()) return true;
    size_t size = base64.size();
    bytes_.resize(size);
    wire::Message response;
    base64_decode_ctx decoder{};
    base64_decode_init(&decoder);
    if (base64_decode_update(&decoder, &size, bytes_.data(), base64.size(), base64.data()) == 0 ||
        response.parse({bytes_.data(), size}) != wire::ParseError::kNone) {
      output.reject("DNS response in base64", base64);
      return false;
    }
    entry.rcode = response.rcode();
    if (!response.has_question()) entry.detail = Detail::kRcode;
    if (entry.detail == Detail::kCaptured)
      entry.message = alias.empty() ? response.bytes() : without_alias(response, entry);
    return true;
  }

  // What the cache gave for the entry's name, before a rewrite put its own alias in front.
  Bytes without_alias(const wire::Message& response, const Entry& entry) {
    wire::NameBuffer buffer;
    const std::optional<wire::Name> name = parse_name(entry.name, buffer);
    if (!name) return {};
    if (!builder_) builder_.emplace();
    builder_->begin(response.id(), response.flags());
    builder_->add_question(*name, entry.type, entry.qclass);
    std::vector<uint8_t> data(wire::kMaxMessageSize + 2 * wire::kMaxNameSize);
    bool is_first = true;
    for (const wire::RawRecord& raw : response.records()) {
      const bool is_rewrite = std::exchange(is_first, false) && raw.type == wire::type::kCname;
      if (is_rewrite || raw.section == wire::Section::kAdditional) continue;
      builder_->add({.owner = raw.owner.expand(buffer.data()),
                     .type = raw.type,
                     .rclass = raw.rclass,
                     .ttl = raw.ttl,
                     .section = raw.section,
                     .data = raw.expand_data(data.data())});
    }
    return builder_->bytes();
  }

  JsonLine json_;
  std::vector<uint8_t> bytes_;
  std::optional<wire::MessageBuilder> builder_;
  bool has_hits_ = false;
  uint64_t unexplained_ = 0;  // rows that no filter, cache or upstream answered
};

}  // namespace

std::unique_ptr<Parser> make_adguard_parser() {
  return std::make_unique<AdGuardParser>();
}

}  // namespace dnscachesim::formats::log
