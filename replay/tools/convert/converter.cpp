#include "replay/tools/convert/converter.h"

#include <fmt/format.h>

#include "cache/base/split_mix.h"
#include "cache/key.h"
#include "replay/tools/convert/anonymizer.h"
#include "replay/tools/convert/lookup_writer.h"

namespace dnscachesim::replay {
namespace {

using formats::WrittenFormat;

std::unique_ptr<formats::EventWriter> make_writer(ConvertedFormat format, formats::ByteSink& sink) {
  if (format == ConvertedFormat::kOracleGeneral) return make_oracle_general_writer(sink);
  return make_exchange_writer(
      format == ConvertedFormat::kPcap ? WrittenFormat::kPcap : WrittenFormat::kDnstap, sink);
}

// The hash is drawn afresh, so that a sample can be routed to nodes by name without bias.
bool is_in_sample(wire::Name name, double share) {
  if (share >= 1) return true;
  wire::NameBuffer folded;
  return SplitMix(cache::stable_hash(wire::fold_case(name, folded.data()).bytes())).unit() < share;
}

}  // namespace

std::optional<ConvertedFormat> converted_format_of(std::string_view file_name) {
  if (const std::optional<WrittenFormat> format = formats::written_format_of(file_name)) {
    return format == WrittenFormat::kPcap ? ConvertedFormat::kPcap : ConvertedFormat::kDnstap;
  }
  const std::string_view name = formats::without_compression_extension(file_name);
  if (formats::has_extension(name, ".oraclegeneral") ||
      formats::has_extension(name, ".oraclegeneral.bin")) {
    return ConvertedFormat::kOracleGeneral;
  }
  return std::nullopt;
}

Converter::Converter(const ConvertSettings& settings, formats::ByteSink& sink)
    : sample_(settings.sample), writer_(make_writer(settings.format, sink)) {
  if (settings.key_file) {
    writer_ = make_anonymizing_writer(read_key_file(*settings.key_file), std::move(writer_),
                                      result_.not_anonymized);
  }
}

void Converter::add(LookupBatch batch) {
  for (const Lookup& lookup : batch) {
    formats::Event event = lookup.event;
    event.time_ns = time_ns_ = std::max(time_ns_, event.time_ns);  // as the replay's clock has it
    if (!is_in_sample(event.message.qname(), sample_)) {
      ++result_.sampled_out;
    } else {
      writer_->write(event);
      ++result_.written;
    }
  }
}

ConvertResult Converter::finish() {
  if (result_.written == 0 && result_.sampled_out != 0) {
    throw std::runtime_error(fmt::format(
        "--sample keeps none of the {} lookups; give a larger share", result_.sampled_out));
  }
  writer_->finish();
  result_.written -= result_.not_anonymized;
  if (result_.not_anonymized != 0) {
    result_.warnings.push_back(
        {"not_anonymized",
         fmt::format("{} of the responses could not be anonymized and are left out: a name in "
                     "each points into other fields, which no ordinary server does",
                     result_.not_anonymized)});
  }
  return result_;
}

}  // namespace dnscachesim::replay
