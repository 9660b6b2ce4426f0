// Gets each site its result: from its row, from an earlier run, or by replaying it.
#pragma once

#include "cli/commands/fleet/sides.h"
#include "cli/commands/fleet/sites_file.h"
#include "cli/report/json.h"

namespace dnscachesim::cli {

struct Site {
  enum class Status : uint8_t {
    kPending,
    kReplayed,
    kReused,  ///< an earlier run's result is still good
    kSaved,   ///< the row names a saved result
    kFailed,
  };

  SiteRow row;
  Status status = Status::kPending;
  std::vector<std::string> files;  ///< that the row's input stands for
  uint64_t input_bytes = 0;
  std::string fingerprint;
  std::optional<SiteResult> result;
  std::string error;

  std::string_view status_name() const;
};

class SiteRunner {
 public:
  /// `options` lack only a row's input and capacity, and `settings` describe them. `results` is
  /// the folder that keeps finished sites, if any. With `only_merges`, `replay` will not be called.
  SiteRunner(replay::SiteOptions options, Json settings, std::optional<std::string> results,
             bool only_merges)
      : options_(std::move(options)),
        settings_(std::move(settings)),
        results_(std::move(results)),
        only_merges_(only_merges) {}

  /// Finds each row's files and any result that it has already. Writes nothing.
  std::vector<Site> survey(const std::vector<SiteRow>& rows, unsigned jobs) const;

  /// What no output may overwrite: the files of all rows, those that were not surveyed or have
  /// failed included.
  std::vector<std::string> inputs_of(const std::vector<SiteRow>& rows,
                                     const std::vector<Site>& surveyed) const;

  /// Replays the pending sites, the largest first. One that fails does not stop the others; those
  /// that Ctrl-C cuts off stay pending. Throws at once if the results cannot be kept.
  void replay(std::vector<Site>& sites, const std::vector<std::string>& inputs,
              unsigned jobs) const;

 private:
  void adopt_saved(Site& site, replay::StandardMixCosts& mix) const;
  void warn_of_other_settings(SiteResult& result, const Json& saved) const;
  void find_traffic(Site& site) const;
  bool is_kept_result(const std::string& path) const;
  void reuse_if_current(Site& site) const;
  void prepare_results(const std::vector<Site>& sites,
                       const std::vector<std::string>& inputs) const;
  void replay_one(Site& site, const replay::ProgressListener& progress) const;
  Json settings_of(const SiteRow& row) const;
  std::string result_path(const SiteRow& row) const;

  replay::SiteOptions options_;
  Json settings_;
  std::optional<std::string> results_;
  bool only_merges_;
};

}  // namespace dnscachesim::cli
