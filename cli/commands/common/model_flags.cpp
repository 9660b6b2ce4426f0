#include "cli/commands/common/model_flags.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <cmath>

#include "cache/memory/counting_heap.h"
#include "cli/base/errors.h"
#include "cli/base/text.h"
#include "cli/commands/common/checked_claim.h"
#include "cli/commands/common/config_data.h"
#include "cli/commands/common/resolver_settings.h"
#include "cli/commands/common/session.h"
#include "cli/setup/setting_values.h"

namespace dnscachesim::cli {
namespace {

using cache::EcsRule;

std::optional<uint8_t> parse_prefix(std::string_view text, unsigned most) {
  unsigned bits = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), bits);
  if (error != std::errc() || end != text.data() + text.size() || bits > most) return std::nullopt;
  return static_cast<uint8_t>(bits);
}

EcsRule parse_ecs(std::string_view text) {
  const std::string word = lower_case(text);
  if (word == "off") return {EcsRule::Mode::kOff};
  if (word == "scope") return {EcsRule::Mode::kScope};
  if (word == "source") return {EcsRule::Mode::kSource};
  const size_t slash = text.find('/');
  const auto ipv4 = parse_prefix(text.substr(0, slash), 32);
  const auto ipv6 =
      slash == std::string_view::npos ? std::nullopt : parse_prefix(text.substr(slash + 1), 128);
  if (!ipv4 || !ipv6)
    throw UsageError(
        fmt::format("'{}' is not off, scope, source or two prefix lengths such as 24/56", text));
  return {EcsRule::Mode::kPrefix, *ipv4, *ipv6};
}

std::string ecs_text(EcsRule rule) {
  if (rule.mode == EcsRule::Mode::kPrefix)
    return fmt::format("{}/{}", rule.ipv4_prefix, rule.ipv6_prefix);
  if (rule.mode == EcsRule::Mode::kSource) return "source";
  return rule.mode == EcsRule::Mode::kOff ? "off" : "scope";
}

replay::FetchTime parse_fetch_time(std::string_view text) try {
  if (lower_case(trimmed(text)) == "auto") return {.is_learned = true};
  const std::chrono::duration<double> time(parse_seconds(text));
  if (time > std::chrono::seconds(10)) throw UsageError("too long");
  return {.fixed = std::chrono::round<replay::Micros>(time)};
} catch (const UsageError&) {
  throw UsageError(
      fmt::format("'{}' is not auto, or a duration of at most 10s such as 30ms", text));
}

replay::Micros parse_time(std::string_view text) {
  constexpr double kMostSeconds = INT32_MAX;
  return std::chrono::round<replay::Micros>(
      std::chrono::duration<double>(std::min(parse_seconds(text), kMostSeconds)));
}

replay::Disruptions::Outage parse_outage(std::string_view text) {
  const size_t plus = text.find('+');
  if (plus == std::string_view::npos)
    throw UsageError(fmt::format("'{}' is not START+LENGTH, such as 10m+30s", text));
  return {parse_time(text.substr(0, plus)), parse_time(text.substr(plus + 1))};
}

replay::Pace parse_pace(std::string_view text) try {
  const std::string word = lower_case(trimmed(text));
  const std::string figure = word.ends_with('x') ? word.substr(0, word.size() - 1) : word;
  const size_t slash = figure.find('/');
  const double factor = parse_number(figure.substr(0, slash)) /
                        (slash == std::string::npos ? 1 : parse_number(figure.substr(slash + 1)));
  if (std::isnan(factor) || factor < 0.01 || factor > 1000) throw UsageError("out of range");
  return {factor};
} catch (const UsageError&) {
  throw UsageError(
      fmt::format("'{}' is not a factor from 0.01x to 1000x, such as 2x or 4/3x", text));
}

Type<bool> on_or_off() {
  return {types::choice({"on", "off"}).form, [](std::string_view text) {
            return parse_choice(text, {"on", "off"}) == "on";
          }};
}

std::vector<std::string> restarted_names() {
  return {"both", "front", "back"};
}

double in_seconds(replay::Micros time) {
  return std::chrono::duration<double>(time).count();
}

// Leaves `model` with the sizes that `other` fixes, in place of those that `kept` does not name.
void take_sizes(const replay::Model& other, ConfigSizes kept, replay::Model& model) {
  if (kept == ConfigSizes::kAll) return;
  model.size = other.size;
  model.main_pool = other.main_pool;
  model.negative_pool = other.negative_pool;
  if (model.packet_cache && other.packet_cache) model.packet_cache->room = other.packet_cache->room;
  if (kept != ConfigSizes::kBesideFlag) model.rrset_pool = other.rrset_pool;
}

}  // namespace

std::vector<std::string> layout_names() {
  std::vector<std::string> names;
  for (const cache::LayoutInfo& layout : cache::layouts()) names.emplace_back(layout.name);
  return names;
}

void ModelFlags::declare(Options& options, bool takes_lists) {
  options.group("Model");
  options.add("--resolver", resolver_, resolver_type(),
              "Follow a real resolver's rules (default: a generic model)");
  options.add(
      "--config", config_path_, types::input_path(),
      "The resolver's own configuration file, read as so many --set; it implies --resolver");
  options.add("--warmup", warmup_, types::duration(),
              "Leave this much of the start out of the rates (default: 0)");
  options.add("--nodes", nodes_, types::count(1, replay::Model::kMaxNodes),
              "Spread the traffic over so many caches, each of the given capacity (default: 1)");
  options.add("--routing", routing_, types::enumeration<replay::Routing>(routing_names()),
              "How a lookup finds its node (default: random)");
  options.add("--seed", seed_, types::count(), "Seed of random eviction and routing (default: 1)");
  options.add("--history-memory", history_limit_, types::bytes(4096),
              "Limit on the simulator's own record of past keys (default: 768MiB)");
  declare_what_ifs(options);
  front_.declare(options, takes_lists);
  options
      .add("--restart-tier", restarted_, types::enumeration<Restarted>(restarted_names()),
           "Which of two tiers a restart empties (default: both)")
      ->needs("--front");
}

void ModelFlags::declare_what_ifs(Options& options) {
  options.group("What if");
  options.add("--min-ttl", what_ifs_.min_ttl, types::duration(),
              "Keep every answer at least this long (default: 0)");
  options.add("--max-ttl", what_ifs_.max_ttl, types::duration(),
              "Keep no answer longer (default: 1d)");
  options.add("--max-negative-ttl", what_ifs_.max_negative_ttl, types::duration(),
              "Keep no negative answer longer (default: 1h)");
  options.add("--prefetch", what_ifs_.prefetch, types::share(),
              "Refresh an entry that is hit in this last part of its life (default: 0%, off)");
  options.add("--serve-stale", what_ifs_.serve_stale, types::duration(),
              "Answer from an entry this long past expiry, then refresh it (default: 0, off)");
  options.add(
      "--ecs", what_ifs_.ecs, Type<EcsRule>{{"off|scope|source|V4/V6"}, parse_ecs},
      "Split entries by client subnet, or by prefix lengths such as 24/56 (default: scope)");
  options.add("--sweep-interval", sweep_interval_, types::duration(),
              "Remove expired entries this often (default: 0, never)");
  options.add("--fetch-time", fetch_time_,
              Type<replay::FetchTime>{{"auto|DURATION"}, parse_fetch_time},
              "How long a fetch takes, such as 30ms; auto learns it from the input (default: 0, or "
              "auto with --resolver)");
  options.repeated("--set", settings_, types::text("NAME=VALUE"),
                   "A setting in the resolver's own name, such as rrset-cache-size=4m");
  options.add(
      "--recursion", recursion_, on_or_off(),
      "Follow delegations; off is a forwarder (default: on for unbound, bind, pdns and knot)");
  options.add("--qname-minimisation", minimises_, on_or_off(),
              "Ask each zone for one more label only (default: on, with recursion)");
  options.add(
      "--server-lookups", server_lookups_, types::count(0, 13),
      "Assumed queries for name servers' addresses, for each new delegation (default: 1 for "
      "unbound and bind, else 0)");
  options.add("--traffic", pace_, Type<replay::Pace>{{"FACTOR"}, parse_pace},
              "So many times the traffic, such as 2x or 4/3x, modelled as the same lookups coming "
              "faster (default: 1x)");
  options.add("--outage", disruptions_.outage,
              Type<replay::Disruptions::Outage>{{"START+LENGTH"}, parse_outage},
              "Upstream answers nothing then, counted from the first lookup, such as 10m+30s");
  options.add("--restart", disruptions_.restart, Type<replay::Micros>{{"TIME"}, parse_time},
              "The caches are emptied then, counted from the first lookup");
}

void ModelFlags::set(const std::string& flag, const std::string& text) {
  Options options;
  declare(options);
  options.set(flag, text);
}

void require_heaps(const replay::Model& model, uint64_t runs,
                   std::initializer_list<const cache::LayoutInfo*> layouts) {
  uint64_t heaps = 0;
  std::vector<std::string> names;
  for (const cache::LayoutInfo* layout : layouts) {
    if (layout == nullptr || !layout->has_heap) continue;
    names.emplace_back(layout->name);
    heaps += runs * replay::pools_in(model);
  }
  if (heaps <= cache::CountingHeap::kMostHeaps) return;
  throw UsageError(fmt::format(
      "--nodes: that makes {} caches in {}, where the allocator has room for {}; use fewer nodes, "
      "or packed or dense",
      heaps, joined(names, " and "), cache::CountingHeap::kMostHeaps));
}

void ModelFlags::load_config(Session& session, ConfigSizes sizes) {
  if (!config_path_) return;
  config_ = std::make_shared<Config>(read_config(*config_path_, resolver_));
  config_sizes_ = sizes;
  resolver_ = config_->resolver;
  session.protect_inputs(config_->files);
  const replay::Assignments set = parse_settings("--set", settings_, profile());
  const replay::Model unsized = model_by_settings();
  put_config(session.report(), *config_, [&](const replay::Setting& setting) {
    const bool is_left_out = setting.size && sizes != ConfigSizes::kAll &&
                             sizes != ConfigSizes::kToJudge && setting.effect.read(unsized).empty();
    return is_left_out || set.contains(&setting);
  });
}

void ModelFlags::set_recursion(replay::Model& model) const {
  if (recursion_ == true && resolver_ && resolver_->profile->only_forwards)
    throw UsageError(fmt::format("--recursion: {} only forwards; put it --front of a recursor",
                                 resolver_->profile->name));
  if (recursion_ == true && !model.recursion) model.recursion.emplace();
  if (!recursion_.value_or(!config_ || !config_->forwarding)) model.recursion.reset();
  if (!model.recursion) {
    if (minimises_ == true || server_lookups_.value_or(0) > 0) {
      throw UsageError(fmt::format("{} needs --recursion on", minimises_ == true
                                                                  ? "--qname-minimisation"
                                                                  : "--server-lookups"));
    }
    return;
  }
  model.recursion->minimises = minimises_.value_or(model.recursion->minimises);
  model.recursion->server_lookups = server_lookups_.value_or(model.recursion->server_lookups);
}

// One setting may depend on another, so those of the file and of `--set` are applied together.
replay::Model ModelFlags::model_by_settings() const {
  const replay::Model defaults = resolver_ ? resolver_->profile->model : replay::Model{};
  const replay::Assignments set = parse_settings("--set", settings_, profile());
  if (!config_) return replay::with_settings(defaults, set);
  replay::Assignments all = config_->assignments;
  for (const auto& [setting, values] : set) assign(all, *setting, values);
  replay::Model model = replay::with_settings(defaults, all);
  model.key.ecs = config_->ecs;
  take_sizes(replay::with_settings(defaults, set), config_sizes_, model);
  return model;
}

replay::Model ModelFlags::on_site(replay::Model model) const {
  model.disruptions = disruptions_;
  model.restarts = restarted_ != Restarted::kFront;
  if (std::optional<replay::Model> front = front_.model()) {
    front->restarts = restarted_ != Restarted::kBack;
    model.front = std::make_shared<replay::Model>(std::move(*front));
  }
  model.fetch_time = fetch_time_.value_or(replay::FetchTime{.is_learned = resolver_.has_value()});
  model.pace = pace_;
  model.warmup = warmup_;
  model.nodes = nodes_;
  model.routing = routing_;
  model.seed = seed_;
  return model;
}

std::optional<replay::Model> ModelFlags::configured_model() const {
  if (!config_) return std::nullopt;
  return on_site(config_->profile->installed_model());
}

replay::Model ModelFlags::model_without_what_ifs() const {
  replay::Model model = model_by_settings();
  set_recursion(model);
  model.sweep_interval = sweep_interval_.value_or(model.sweep_interval);
  return on_site(std::move(model));
}

replay::Model ModelFlags::model() const {
  const WhatIfs& flags = what_ifs_;
  if (flags.min_ttl && flags.max_ttl && *flags.min_ttl > *flags.max_ttl)
    throw UsageError("--min-ttl is above --max-ttl");
  replay::Model model = model_without_what_ifs();
  cache::TtlLimits& ttl = model.ttl;
  if (flags.min_ttl) {
    ttl.min = ttl.min_negative = *flags.min_ttl;
    ttl.max = std::max(ttl.max, ttl.min);
    ttl.max_negative = std::max(ttl.max_negative, ttl.min);
  }
  if (flags.max_ttl) {
    ttl.max = *flags.max_ttl;
    ttl.max_negative = std::min(ttl.max_negative, ttl.max);
    ttl.servfail = std::min(ttl.servfail, ttl.max);
  }
  ttl.max_negative = flags.max_negative_ttl.value_or(ttl.max_negative);
  if (flags.prefetch) model.prefetch = {.share = *flags.prefetch};
  model.stale_window = flags.serve_stale.value_or(model.stale_window);
  model.key.ecs = flags.ecs.value_or(model.key.ecs);
  model.tracks_freshness =
      flags.min_ttl || flags.max_ttl || flags.max_negative_ttl || flags.serve_stale;
  return model;
}

std::optional<replay::Model> ModelFlags::reference_model() const {
  const bool tracks_freshness = model().tracks_freshness;
  if (!tracks_freshness && !what_ifs_.prefetch && !what_ifs_.ecs) return std::nullopt;
  replay::Model reference = model_without_what_ifs();
  reference.tracks_freshness = tracks_freshness;
  // What splitting by subnet costs is measured from a cache that does not split.
  if (what_ifs_.ecs && what_ifs_.ecs->mode != EcsRule::Mode::kOff)
    reference.key.ecs = {EcsRule::Mode::kOff};
  return reference;
}

std::string ModelFlags::default_policy() const {
  return std::string(resolver_ ? resolver_->profile->policy : "lru");
}

const cache::LayoutInfo& ModelFlags::layout_or_default(
    const std::optional<std::string>& name) const {
  if (name) return cache::layout_named(*name);
  return cache::layout_named(resolver_ ? resolver_->profile->layout : "packed");
}

void ModelFlags::put_settings(Report& report) const {
  const replay::Model rules = model();
  Json& settings = report["settings"];
  settings["resolver"] = resolver_ ? Json(resolver_->name()) : Json();
  settings["warmup"] = rules.warmup;
  settings["min_ttl"] = rules.ttl.min;
  settings["max_ttl"] = rules.ttl.max;
  settings["max_negative_ttl"] = rules.ttl.max_negative;
  settings["prefetch"] = rules.prefetch.share;
  settings["prefetch_seconds"] = rules.prefetch.seconds;
  settings["serve_stale"] = rules.stale_window;
  settings["ecs"] = ecs_text(rules.key.ecs);
  settings["sweep_interval"] = rules.sweep_interval;
  settings["fetch_time"] =
      rules.fetch_time.is_learned ? Json("auto") : Json(in_seconds(rules.fetch_time.fixed));
  settings["recursion"] = rules.recursion.has_value();
  settings["qname_minimisation"] = rules.recursion && rules.recursion->minimises;
  settings["server_lookups"] = rules.recursion ? rules.recursion->server_lookups : 0;
  settings["set"] = settings_;
  if (config_) settings["config"] = config_assignments(*config_);
  Json& outage = settings["outage"];
  if (disruptions_.outage) {
    outage["start"] = in_seconds(disruptions_.outage->start);
    outage["length"] = in_seconds(disruptions_.outage->length);
  }
  settings["restart"] = disruptions_.restart ? Json(in_seconds(*disruptions_.restart)) : Json();
  settings["restart_tier"] = restarted_names()[static_cast<size_t>(restarted_)];
  settings["traffic"] = pace_.factor;
  settings["front"] = front_.settings();
  settings["nodes"] = rules.nodes;
  settings["routing"] = routing_names()[static_cast<size_t>(rules.routing)];
  settings["seed"] = rules.seed;
  settings["history_memory"] = history_limit_;
  if (!resolver_) return;

  const replay::Profile& profile = *resolver_->profile;
  const std::vector<std::string> unchecked = unchecked_set_up(*this, settings);
  Json& resolver = report["resolver"];
  resolver["name"] = profile.name;
  resolver["version"] = resolver_->version;
  resolver["checked"] = resolver_->is_checked_version() && unchecked.empty();
  resolver["version_checked"] = resolver_->is_checked_version();
  resolver["unchecked"] = unchecked;
  resolver["counter"] = profile.counter;
  resolver["memory_setting"] =
      profile.memory_setting.empty() ? Json() : Json(profile.memory_setting);
}

void ModelFlags::add_notes(Report& report) const {
  if (pace_.factor != 1 ||
      show(value_at(report.data(), "settings.vary")).find("traffic=") != std::string::npos) {
    report.add(
        Note{"Other traffic is modelled: the same lookups come faster or slower, while TTLs and "
             "fetch times stay. New clients bring new names too, so more traffic may hit less, and "
             "need more room, than this shows."});
  }
  if (!front_.is_checked()) {
    report.add(Note{fmt::format(
        "The front's rules, of {}, are not checked against the real program.", front_.name())});
  }
  if (!resolver_) return;
  add_config_notes(report);
  report.add(checked_note(*resolver_, value_at(report.data(), "resolver")));
}

}  // namespace dnscachesim::cli
