// Writes lookups as a capture or a trace, perhaps thinned and anonymized.
#pragma once

#include "formats/warning.h"
#include "formats/write/event_writer.h"
#include "replay/trace/lookup/lookup.h"

namespace dnscachesim::replay {

enum class ConvertedFormat : uint8_t { kDnstap, kPcap, kOracleGeneral };

/// By the extension before any that names a compression.
std::optional<ConvertedFormat> converted_format_of(std::string_view file_name);

struct ConvertSettings {
  ConvertedFormat format = ConvertedFormat::kDnstap;
  /// The share of names to keep, each with all of its lookups. The same names in every run.
  double sample = 1;
  std::optional<std::string> key_file;  ///< to anonymize with
};

/// Counts of lookups.
struct ConvertResult {
  uint64_t written = 0;
  uint64_t sampled_out = 0;
  uint64_t not_anonymized = 0;  ///< and so left out
  std::vector<Warning> warnings;
};

class Converter {
 public:
  /// `sink` must outlive this. Throws if the key cannot be read.
  Converter(const ConvertSettings& settings, formats::ByteSink& sink);
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;

  void add(LookupBatch batch);

  /// Finishes the sink. Throws if the sample left nothing.
  ConvertResult finish();

 private:
  double sample_;
  std::unique_ptr<formats::EventWriter> writer_;
  int64_t time_ns_ = 0;
  ConvertResult result_;
};

}  // namespace dnscachesim::replay
