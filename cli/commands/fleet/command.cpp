#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "cli/base/text.h"
#include "cli/commands/commands.h"
#include "cli/commands/common/input_flags.h"
#include "cli/commands/common/model_flags.h"
#include "cli/commands/fleet/kept_settings.h"
#include "cli/commands/fleet/report.h"
#include "cli/options/suggest.h"
#include "replay/studies/driver/parallel.h"

namespace dnscachesim::cli {
namespace {

/// The groups of options that the quick form has no use for.
constexpr std::string_view kTrafficGroups[] = {"Sites", "Input", "Model", "What if", "Front"};

void record_side(const std::string& key, const replay::Footprint& side, Json& settings) {
  settings[key] = side.name;
  if (side.layout != nullptr) return;
  settings[key + "_bytes_per_entry"] = side.per_entry.allocated;
  settings[key + "_resident_bytes_per_entry"] = side.per_entry.resident;
}

std::string failure_of(const Site& site, const SitesFile& file) {
  return fmt::format("{}: line {}: site {} failed: {}", file.name, site.row.line, site.row.name,
                     site.error);
}

class FleetCommand final : public Command {
 public:
  Description describe() const override {
    return {
        "fleet",
        "Project what a change of layout or policy saves across a fleet, or buys in hit rate",
        "With --entries it multiplies. With a CSV of sites (columns site, instances, capacity and "
        "input, and perhaps overhead and occupancy) it replays one instance's traffic for each "
        "site, in both layouts and with the freed memory spent on a larger cache. If the policy "
        "changes too, the saving is that of the least cache with the same hit rate. What is "
        "measured and what is projected are reported apart.",
        {{"Multiply a saving per entry", "--entries 250G --from 953 --to 420"},
         {"Replay each site, and keep the results so that a rerun resumes",
          "sites.csv --results results"},
         {"Change the policy too, at the same hit rate",
          "sites.csv --from wire-records --from-policy arc --to-policy ttl-aware"},
         {"Count memory outside the cache, and put a price on the saving",
          "sites.csv --overhead 2GB --cost-per-gb 4 --export fleet.html"}}};
  }

  void declare(Options& options) override {
    options.add("SITES", sites_path_, types::input_path(),
                "A CSV with a row for each site, or - for standard input");
    options.add("--entries", entries_, types::count(1), "In place of SITES: entries in the fleet")
        ->excludes("SITES");
    options
        .add("--instances", instances_, types::count(1, kMaxInstances),
             "The instances that hold those entries")
        ->needs("--entries");
    const Type<std::string> side_type = types::text("BYTES|LAYOUT|RESOLVER|FILE");
    options.add("--from", from_, side_type,
                "An entry before: its bytes, a layout, a real resolver, or a saved result "
                "(default: baseline)");
    options.add("--to", to_, side_type, "An entry after, given as for --from (default: packed)");
    options.add("--policy", policy_, types::choice(policy_names()),
                "Eviction policy (default: lru)");
    declare_terms(options);
    declare_sites(options);
    input_.declare_reading(options);
    model_.declare(options);
  }

  void run(Session& session) override {
    if (!sites_path_ && !entries_) throw UsageError("give a CSV of SITES, or --entries");
    if (policy_ && from_policy_ && to_policy_)
      throw UsageError("--policy has no side left beside --from-policy and --to-policy");
    model_.load_config(session, ConfigSizes::kNone);
    replay::SiteOptions options{.from = parse_footprint(from_, Side::kFrom),
                                .to = parse_footprint(to_, Side::kTo),
                                .history_limit = model_.history_limit()};
    if (sites_path_) follow_resolver_of(options);
    options.model = model_.model();
    const std::string policy = policy_.value_or(model_.default_policy());
    options.from.policy = &cache::policy_named(from_policy_.value_or(policy));
    options.to.policy = &cache::policy_named(to_policy_.value_or(policy));
    if (fixes_a_size(options.model))
      throw UsageError("--set: the sites file gives each cache's size");
    if (options.from.layout == nullptr) session.protect_inputs({from_});
    if (options.to.layout == nullptr) session.protect_inputs({to_});
    Json& settings = session.report()["settings"];
    record_side("from", options.from, settings);
    record_side("to", options.to, settings);
    settings["policy"] = options.from.policy->name;
    if (options.changes_policy()) {
      settings["from_policy"] = options.from.policy->name;
      settings["to_policy"] = options.to.policy->name;
    }
    if (entries_) {
      run_quick(session, options);
    } else {
      require_heaps(options.model, 1, {options.from.layout, options.to.layout});
      options.traffic = input_.resolve_reading(session);
      run_sites(session, options);
    }
  }

 private:
  void declare_terms(Options& options) {
    options.group("Projection");
    options.add("--overhead", terms_.overhead, types::bytes(),
                "Memory of each instance outside its cache (default: 0)");
    options.add("--occupancy", terms_.occupancy, Type<double>{types::share().form, parse_occupancy},
                "How full the caches are (default: as at their peaks in the replay, or 100%)");
    options.add("--server-memory", terms_.server_memory, types::bytes(1),
                "Memory of one server, to count the saving in (default: 768GB)");
    options.add("--cost-per-gb", terms_.cost_per_gb, types::number(),
                "The price of a decimal GB of memory, in any currency");
  }

  void declare_sites(Options& options) {
    options.group("Sites");
    options.add("--from-policy", from_policy_, types::choice(policy_names()),
                "The policy before (default: that of --policy)");
    options.add(
        "--to-policy", to_policy_, types::choice(policy_names()),
        "The policy after, in the least cache with the same hit rate (default: that of --policy)");
    options
        .add("--results", results_, types::output_path(),
             "Keep each finished site in this folder, and reuse those that are unchanged")
        ->type_name("DIR");
    options.add("--jobs", jobs_, types::jobs(),
                "Sites to replay at once (default: one for each core)");
    options.repeated("--site", only_sites_, types::text("NAME"), "Take only this site's row");
    options.flag("--check", check_, "Check the rows and list each site's status, replaying none");
    options.flag("--merge", merge_, "Add up the sites that --results has, replaying none")
        ->needs("--results")
        ->excludes("--check");
  }

  // A resolver's memory is modelled for the entries that its own rules store.
  void follow_resolver_of(const replay::SiteOptions& sides) {
    if (sides.to.resolver != nullptr)
      throw UsageError(
          "--to: with SITES, only --from can be a resolver; use --entries, or a run for each");
    if (sides.from.resolver == nullptr) return;
    if (!model_.resolver()) model_.set("--resolver", from_);
    if (model_.profile()->name != sides.from.resolver->name) {
      throw UsageError(fmt::format("--from is {}, but the rules are those of {}", sides.from.name,
                                   model_.profile()->name));
    }
  }

  void record_terms(Json& settings) const {
    settings["overhead"] = terms_.overhead;
    settings["occupancy"] = terms_.occupancy;
    settings["server_memory"] = terms_.server_memory;
    settings["cost_per_gb"] = terms_.cost_per_gb;
  }

  void run_quick(Session& session, const replay::SiteOptions& options) const {
    for (const std::string_view group : kTrafficGroups)
      session.options().refuse_group(group, "needs a CSV of SITES: --entries replays no traffic");
    replay::StandardMixCosts mix(options.from.policy->make);
    const auto per_entry = [&](const replay::Footprint& side) -> SideMemory {
      const bool is_stated = side.layout == nullptr && side.resolver == nullptr;
      return {side.name, side.basis() + (is_stated ? "" : " on the standard mix"),
              side.layout != nullptr ? mix.per_entry(*side.layout) : side.per_entry};
    };
    Report& report = session.report();
    report["settings"]["entries"] = entries_;
    report["settings"]["instances"] = instances_;
    record_terms(report["settings"]);
    put_quick_data(report, {*entries_, instances_, per_entry(options.from), per_entry(options.to)},
                   terms_);
    present_quick(report);
  }

  /// All that a site's figures depend on, beside its row.
  Json site_settings(Report scratch) const {
    model_.put_settings(scratch);
    // The generic model's figures, and so its fingerprints, are those that 1.0 kept.
    return model_.resolver() ? scratch["settings"] : without_idle_additions(scratch["settings"]);
  }

  std::vector<SiteRow> chosen_rows(const SitesFile& file) const {
    std::vector<std::string> names;
    std::vector<SiteRow> rows;
    for (const SiteRow& row : file.rows) {
      names.push_back(row.name);
      if (only_sites_.empty() ||
          std::ranges::count(only_sites_, lower_case(row.name), lower_case) > 0)
        rows.push_back(row);
    }
    for (const std::string& name : only_sites_) {
      if (std::ranges::count(names, lower_case(name), lower_case) == 0)
        throw UsageError(
            fmt::format("{} has no site '{}'{}", file.name, name, suggestion(name, names)));
    }
    return rows;
  }

  void run_sites(Session& session, const replay::SiteOptions& options) const {
    Report& report = session.report();
    const SitesFile file = read_sites_file(*sites_path_);
    const Json settings = site_settings(report);
    const SiteRunner runner(options, settings, results_, merge_);
    std::vector<Site> sites = runner.survey(chosen_rows(file), jobs_);
    const std::vector<std::string> inputs = runner.inputs_of(file.rows, sites);
    session.protect_inputs(inputs);
    if (!check_ && !merge_) {
      // Said now as well as in the report, which may be hours away.
      for (const Site& site : sites) {
        if (site.status == Site::Status::kFailed)
          print_diagnostic("going on without", Style::kYellow, failure_of(site, file));
      }
      runner.replay(sites, inputs, jobs_);
    }

    report["settings"]["sites"] = sites_path_;
    model_.put_settings(report);
    if (!only_sites_.empty()) report["settings"]["only_sites"] = only_sites_;
    record_terms(report["settings"]);
    report.warn_all(file.warnings);
    if (check_) {
      put_site_list(report, sites);
      present_site_list(report);
    } else {
      put_fleet_data(report, sites, terms_);
      present_fleet(report);
    }
    model_.add_notes(report);
    if (options.from.resolver != nullptr) {
      report.add(Note{fmt::format(
          "The memory before is what {}'s caches add to its process, modelled on each site's "
          "traffic. For the idle process too, give --overhead {}.",
          options.from.name, fmt::format("{}MiB", options.from.resolver->idle_bytes >> 20))});
    } else if (model_.resolver()) {
      report.add(Note{
          fmt::format("Memory is that of the two layouts. For the resolver's own, give --from {}.",
                      model_.profile()->name)});
    }
    if (const replay::Profile* profile = model_.profile();
        profile != nullptr && options.changes_policy() &&
        options.to.policy->name != profile->policy) {
      report.add(Note{fmt::format("{} evicts by {}, so {} would take a change to its code.",
                                  profile->name, profile->policy, options.to.policy->name)});
    }
    fail_if_incomplete(session, sites, file);
  }

  void fail_if_incomplete(Session& session, const std::vector<Site>& sites,
                          const SitesFile& file) const {
    for (const Site& site : sites) {
      if (site.status != Site::Status::kFailed) continue;
      session.report().warn({"site_failed", failure_of(site, file)});
      session.set_exit_code(ExitCode::kFailed);
    }
    const auto missing =
        std::ranges::count_if(sites, [](const Site& site) { return !site.result; });
    if (check_ || missing == 0) return;
    session.report().warn(
        {"incomplete",
         fmt::format("the total is incomplete, as it lacks {} of {} sites; {}", missing,
                     sites.size(),
                     results_ ? "a rerun keeps the others"
                              : "with --results DIR, a rerun would keep the finished ones")});
    session.set_exit_code(ExitCode::kFailed);
  }

  InputFlags input_;
  ModelFlags model_;
  FleetTerms terms_;
  std::optional<std::string> sites_path_;
  std::optional<uint64_t> entries_;
  std::optional<uint64_t> instances_;
  std::string from_ = "baseline";
  std::string to_ = "packed";
  std::optional<std::string> policy_;
  std::optional<std::string> from_policy_;
  std::optional<std::string> to_policy_;
  std::optional<std::string> results_;
  unsigned jobs_ = replay::default_jobs();
  std::vector<std::string> only_sites_;
  bool check_ = false;
  bool merge_ = false;
};

}  // namespace

std::unique_ptr<Command> make_fleet_command() {
  return std::make_unique<FleetCommand>();
}

}  // namespace dnscachesim::cli
