// churn LAYOUT CAPACITY entries|bytes KEPT
//
// Inserts at least ten times the capacity while the answers shift from small to large and back,
// and prints the worst ratio of resident to allocated memory once the cache is full. Lookups keep
// the share KEPT of two early fillings alive, scattered among the entries that die.
#include <iostream>
#include <string>

#include "cache/api/dnscachesim/response_cache.h"
#include "replay/studies/layouts/answer_set.h"
#include "replay/tools/workload/mix.h"

namespace dnscachesim {
namespace {

constexpr int kFillings = 10;
constexpr int kRoundsPerFilling = 8;

class Churn {
 public:
  explicit Churn(const ResponseCache::Options& options)
      : in_bytes_(options.max_bytes != 0),
        per_round_((options.max_bytes + options.max_entries) / kRoundsPerFilling),
        cache_(options) {}

  // `large_share` of the answers are TXT, and the rest are A.
  void insert_round(double large_share, double kept_share) {
    for (uint64_t stored = 0; stored < per_round_;) {
      const Bytes response =
          next_of_type(random_.unit() < large_share ? wire::type::kTxt : wire::type::kA);
      cache_.store(response, 0);
      stored += in_bytes_ ? response.size() / 2 : 1;  // an entry is more than half its response
      if (random_.unit() < kept_share) kept_.push_back(number_);
    }
  }

  // Returns how many are still there.
  uint64_t ask_for_kept() {
    return std::ranges::count_if(kept_, [&](uint64_t number) {
      return !cache_.answer(mix_.query({.number = number}), 0).empty();
    });
  }

  double resident_over_allocated() const {
    const ResponseCache::Memory memory = cache_.memory();
    return static_cast<double>(memory.resident_bytes) / static_cast<double>(memory.allocated_bytes);
  }

 private:
  Bytes next_of_type(uint16_t type) {
    while (replay::parse_trusted(mix_.query({.number = ++number_})).qtype() != type) {
    }
    return mix_.response({.number = number_});
  }

  bool in_bytes_;
  uint64_t per_round_;
  ResponseCache cache_;
  replay::Mix mix_{replay::MixSettings{}};
  SplitMix random_{1};
  uint64_t number_ = 0;
  std::vector<uint64_t> kept_;
};

// Small, then more and more large, then all large, then suddenly small again.
double large_share_at(double fillings) {
  return fillings >= 7 ? 0 : std::clamp((fillings - 2) / 2.5, 0.0, 1.0);
}

void run(const ResponseCache::Options& options, double kept_share) {
  Churn churn(options);
  double worst = 0;
  uint64_t kept = 0;
  for (int round = 0; round < kFillings * kRoundsPerFilling; ++round) {
    const int filling = round / kRoundsPerFilling;
    const bool keeps = filling == 0 || filling == 5;  // some small entries, and some large
    churn.insert_round(large_share_at(1.0 * round / kRoundsPerFilling), keeps ? kept_share : 0);
    kept = churn.ask_for_kept();
    if (filling > 0) worst = std::max(worst, churn.resident_over_allocated());
  }
  std::cout << R"({"worst": )" << worst << R"(, "last": )" << churn.resident_over_allocated()
            << R"(, "kept": )" << kept << "}\n";
}

}  // namespace
}  // namespace dnscachesim

int main(int argc, char** argv) try {
  if (argc != 5) throw std::invalid_argument("usage: churn LAYOUT CAPACITY entries|bytes KEPT");
  dnscachesim::ResponseCache::Options options{.layout = argv[1]};
  (std::string(argv[3]) == "bytes" ? options.max_bytes : options.max_entries) =
      std::stoull(argv[2]);
  dnscachesim::run(options, std::stod(argv[4]));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
