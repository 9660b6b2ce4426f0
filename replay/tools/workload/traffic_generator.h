// Seeded client traffic for a made-up resolver.
#pragma once

#include "formats/event.h"
#include "replay/tools/workload/mix.h"
#include "replay/tools/workload/zipf.h"

namespace dnscachesim::replay {

struct GeneratorSettings {
  static constexpr uint64_t kMaxClients = uint64_t{1} << 20;

  MixSettings mix;
  uint64_t responses = 1'000'000;
  uint64_t names = 1'000'000;
  double zipf_skew = 0.9;
  double rate = 1000;         ///< responses a second, evenly spaced
  uint64_t clients = 10'000;  ///< sixteen to a /24
  double flood_share = 0;     ///< of responses: NXDOMAIN for a subdomain that is never asked again
  bool with_queries = true;
};

/// Memory is constant. The events depend on the settings alone, and a shorter run is the start of
/// a longer one.
class TrafficGenerator {
 public:
  /// Throws `std::invalid_argument` for settings that are out of range.
  explicit TrafficGenerator(const GeneratorSettings& settings);

  /// Replaces the batch's events with the next ones. False when there are no more.
  bool fill(formats::Batch& batch);

  uint64_t responses_made() const { return responses_made_; }

 private:
  void add_exchange(formats::Batch& batch);

  GeneratorSettings settings_;
  Mix mix_;
  Zipf popularity_;
  SplitMix random_;
  uint64_t responses_made_ = 0;
};

}  // namespace dnscachesim::replay
