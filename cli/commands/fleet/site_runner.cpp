#include "cli/commands/fleet/site_runner.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "cli/base/errors.h"
#include "cli/base/text.h"
#include "cli/commands/fleet/kept_settings.h"
#include "cli/report/report.h"
#include "cli/report/saved_result.h"
#include "cli/system/interrupt.h"
#include "cli/system/output_file.h"
#include "cli/system/paths.h"
#include "cli/system/progress.h"
#include "formats/merge/input_files.h"
#include "replay/studies/driver/parallel.h"
#include "replay/studies/fleet/fingerprint.h"
#include "replay/studies/fleet/site_queue.h"

namespace dnscachesim::cli {
namespace {

using Status = Site::Status;

template <typename Work>
void attempt(Site& site, Work work) {
  try {
    work();
    return;
  } catch (const std::exception& error) {
    if (stop_flag()) return;
    site.error = cause_of(error);
  }
  site.status = Status::kFailed;
}

}  // namespace

std::string_view Site::status_name() const {
  constexpr std::array kNames{"pending", "replayed", "reused", "saved", "failed"};
  return kNames[static_cast<size_t>(status)];
}

std::vector<Site> SiteRunner::survey(const std::vector<SiteRow>& rows, unsigned jobs) const {
  std::vector<Site> sites;
  replay::StandardMixCosts mix(options_.from.policy->make);
  for (const SiteRow& row : rows) {
    Site& site = sites.emplace_back(Site{row});
    if (!row.saved.is_null()) attempt(site, [&] { adopt_saved(site, mix); });
  }
  replay::parallel_for(sites.size(), jobs, [&](size_t index) {
    Site& site = sites[index];
    if (site.status != Status::kPending || stop_flag()) return;
    attempt(site, [&] {
      find_traffic(site);
      if (results_) reuse_if_current(site);
    });
  });
  return sites;
}

void SiteRunner::adopt_saved(Site& site, replay::StandardMixCosts& mix) const {
  site.files = {site.row.input};
  site.status = Status::kSaved;
  require_like_change(settings_, value_at(site.row.saved, "settings"), site.row.input);
  SiteResult saved = read_site_result(site.row.saved, site.row.input);
  site.result = saved.policy_change ? std::move(saved)
                                    : with_sides(std::move(saved), options_.from, options_.to, mix);
  warn_of_other_settings(*site.result, site.row.saved);
}

void SiteRunner::warn_of_other_settings(SiteResult& result, const Json& saved) const {
  const std::vector<std::string> keys = differing_settings(settings_, value_at(saved, "settings"));
  if (keys.empty()) return;
  result.warnings.push_back(
      {"other_settings",
       fmt::format("its saved result is used as it is, though it differs from this run in: {}",
                   joined(keys, ", "))});
}

void SiteRunner::find_traffic(Site& site) const {
  for (const formats::InputFile& file : formats::find_input_files({site.row.input})) {
    if (!file.size) throw std::runtime_error(file.path + ": not a file; a site is read twice");
    if (is_kept_result(file.path)) continue;
    site.files.push_back(file.path);
    site.input_bytes += *file.size;
  }
}

// Results that are kept among the captures are no part of the traffic.
bool SiteRunner::is_kept_result(const std::string& path) const {
  return results_ && path.ends_with(".json") &&
         resolved_path(path) == resolved_path(std::filesystem::path(*results_) /
                                              std::filesystem::path(path).filename()) &&
         is_saved_result(path);
}

std::vector<std::string> SiteRunner::inputs_of(const std::vector<SiteRow>& rows,
                                               const std::vector<Site>& surveyed) const {
  std::vector<std::string> inputs;
  for (const SiteRow& row : rows) {
    const auto site =
        std::ranges::find(surveyed, row.name, [](const Site& each) { return each.row.name; });
    if (site != surveyed.end() && site->status != Status::kFailed) {
      std::ranges::copy(site->files, std::back_inserter(inputs));
      continue;
    }
    for (const std::string& path : formats::reachable_files(row.input)) {
      if (!row.saved.is_null() || !is_kept_result(path)) inputs.push_back(path);
    }
  }
  return inputs;
}

void SiteRunner::reuse_if_current(Site& site) const {
  std::vector<std::string> files = replay::expand_inputs(options_.traffic.answers_from);
  files.insert(files.end(), site.files.begin(), site.files.end());
  const Json settings = settings_of(site.row);
  site.fingerprint =
      replay::fingerprint(std::string(program_version()) + json_text(settings), files);

  const std::string path = result_path(site.row);
  if (!is_saved_result(path)) return;
  const Json kept = read_result(path);
  if (!is_site_document(kept))
    throw std::runtime_error(path + ": will not overwrite a result that is not a site's");
  const Json& fingerprint = value_at(kept, "site.fingerprint");
  const bool is_current = fingerprint == Json(site.fingerprint);
  // What 1.0 kept is out of date, but counts where it cannot be made again.
  const bool will_do =
      only_merges_ &&
      fingerprint == Json(replay::fingerprint("1.0.0" + json_text(as_in_first_release(
                                                            settings, value_at(kept, "settings"))),
                                              files));
  if (!is_current && !will_do) return;
  try {
    site.result = read_site_result(kept, path);
    if (!is_current) warn_of_other_settings(*site.result, kept);
    site.status = Status::kReused;
  } catch (const std::runtime_error&) {
    site.status = Status::kPending;  // a damaged result is made again
  }
}

void SiteRunner::prepare_results(const std::vector<Site>& sites,
                                 const std::vector<std::string>& inputs) const {
  std::error_code error;
  std::filesystem::create_directories(*results_, error);
  if (error) throw std::system_error(error, *results_);
  std::set<std::string> taken;
  for (const std::string& file : inputs) taken.insert(resolved_path(file));
  for (const Site& site : sites) {
    if (site.status != Status::kPending) continue;
    const std::string path = result_path(site.row);
    if (taken.contains(resolved_path(path)))
      throw std::runtime_error(path + ": will not overwrite an input; choose another --results");
    const OutputFile trial(path);
  }
}

void SiteRunner::replay(std::vector<Site>& sites, const std::vector<std::string>& inputs,
                        unsigned jobs) const {
  if (results_) prepare_results(sites, inputs);
  std::vector<Site*> pending;
  std::vector<uint64_t> input_bytes;
  for (Site& site : sites) {
    if (site.status != Status::kPending) continue;
    pending.push_back(&site);
    input_bytes.push_back(site.input_bytes);
  }
  Progress progress("Replaying", "lookups");
  replay::for_each_site(
      input_bytes, jobs,
      [&](uint64_t done, std::optional<double> share) { progress.update(done, share); },
      [&](size_t index, const replay::ProgressListener& advance) {
        if (!stop_flag()) attempt(*pending[index], [&] { replay_one(*pending[index], advance); });
      });
}

void SiteRunner::replay_one(Site& site, const replay::ProgressListener& progress) const {
  replay::SiteOptions options = options_;
  options.traffic.inputs = {site.row.input};
  options.capacity = site.row.capacity;
  const replay::SiteMeasurement measured = replay::measure_site(options, progress);
  if (measured.traffic.partial) return;

  // Totals are made from the document, so that they are the same when it is read back.
  const Json document =
      site_document(site.row.name, settings_of(site.row), site.fingerprint, options, measured);
  if (results_) {
    OutputFile file(result_path(site.row));
    file.write(json_text(document));
    file.commit();
  }
  site.result = read_site_result(document, site.row.name);
  site.status = Status::kReplayed;
}

Json SiteRunner::settings_of(const SiteRow& row) const {
  Json settings = settings_;
  settings["capacity"] = row.capacity == cache::Capacity::kUnlimited ? Json() : row.capacity;
  return settings;
}

std::string SiteRunner::result_path(const SiteRow& row) const {
  return std::filesystem::path(*results_) / result_file_name(row.name);
}

}  // namespace dnscachesim::cli
