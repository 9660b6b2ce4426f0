#include "cli/commands/common/input_flags.h"

#include <fmt/format.h>
#include <grp.h>

#include <CLI/CLI.hpp>

#include "cli/base/text.h"
#include "cli/options/parse_time.h"
#include "cli/system/interrupt.h"
#include "formats/capture/link.h"
#include "formats/log/table/columns.h"

namespace dnscachesim::cli {
namespace {

constexpr uint64_t kLeastSocketBuffer = uint64_t{2} << 20;  // the largest frame fits

Type<formats::Address> address_type() {
  return {{"ADDRESS"}, [](std::string_view text) {
            if (text.starts_with('[') && text.ends_with(']'))
              text = text.substr(1, text.size() - 2);
            const std::optional<formats::Address> address = formats::Address::from_text(text);
            if (!address)
              throw UsageError(fmt::format("'{}' is not an IPv4 or IPv6 address", text));
            return *address;
          }};
}

Type<std::string> filter_type() {
  return {{"BPF"}, [](std::string_view text) {
            std::string filter(text);
            if (const std::string fault = formats::fault_in_filter(filter); !fault.empty())
              throw UsageError(fault);
            return filter;
          }};
}

// It is read again once the time zone is known.
Type<std::string> time_type() {
  return {{"TIME"}, [](std::string_view text) {
            parse_time_bound(text);
            return std::string(text);
          }};
}

Type<formats::TimeZone> zone_type() {
  return {{"ZONE"}, [](std::string_view text) {
            const auto zone = formats::TimeZone::named(std::string(text));
            if (!zone) {
              throw UsageError(
                  fmt::format("'{}' is not a time zone such as Europe/Berlin or Etc/GMT-2; "
                              "`timedatectl list-timezones` lists them",
                              text));
            }
            return *zone;
          }};
}

Type<std::pair<std::string, std::string>> column_type() {
  return {
      {"FIELD=COLUMN"}, [](std::string_view text) {
        const size_t sign = text.find('=');
        const std::string field(trimmed(text.substr(0, sign)));
        const std::string column(sign == text.npos ? "" : trimmed(text.substr(sign + 1)));
        if (column.empty() || column == "0") {
          throw UsageError(fmt::format(
              "'{}' is not a field and its column's heading or number from 1, as in name=6", text));
        }
        if (!formats::log::column_named(field)) parse_choice(field, formats::log::column_names());
        return std::pair(field, column);
      }};
}

Type<uint32_t> group_type() {
  return {{"GROUP"}, [](std::string_view text) {
            const group* known = getgrnam(std::string(text).c_str());
            if (known == nullptr) throw UsageError(fmt::format("there is no group '{}'", text));
            return known->gr_gid;
          }};
}

double in_seconds(int64_t nanoseconds) {
  return static_cast<double>(nanoseconds) / formats::kNanosPerSecond;
}

void record_bound(const std::string& name, const std::optional<replay::TimeBound>& bound,
                  Json& settings) {
  if (bound) settings[bound->from_start ? name + "_offset" : name] = in_seconds(bound->nanoseconds);
}

// Only what departs from the defaults, since each of these changes which traffic is read.
void record_settings(const replay::TrafficOptions& traffic, Json& settings) {
  if (traffic.read.ports != formats::ReadOptions().ports) settings["ports"] = traffic.read.ports;
  for (const formats::Address& server : traffic.servers)
    settings["servers"].push_back(server.to_text());
  if (!traffic.read.filter.empty()) settings["filter"] = traffic.read.filter;
  if (!traffic.read.identity.empty()) settings["identity"] = traffic.read.identity;
  if (const std::string zone = traffic.read.time_zone.name(); !zone.empty())
    settings["timezone"] = zone;
  if (const std::optional<bool> day_first = traffic.read.day_comes_first)
    settings["date_order"] = *day_first ? "dmy" : "mdy";
  for (const auto& [field, column] : traffic.read.columns)
    settings["columns"].push_back(fmt::format("{}={}", field, column));
  record_bound("since", traffic.since, settings);
  record_bound("until", traffic.until, settings);
  if (traffic.limit) settings["limit"] = traffic.limit;
  if (!traffic.answers_from.empty()) settings["answers_from"] = traffic.answers_from;
  if (traffic.assumed_ttl) settings["assume_ttl"] = traffic.assumed_ttl;
  if (traffic.strict) settings["strict"] = true;
}

}  // namespace

void InputFlags::declare(Options& options) {
  options.repeated("INPUT", traffic_.inputs, types::input_path(),
                   "Captures or query logs: files, folders, patterns, or - for standard input");
  declare_reading(options);
  options
      .add("--interface", traffic_.interface, types::text("NAME"),
           "Capture live from this network interface, until Ctrl-C")
      ->excludes("INPUT");
  options
      .add("--listen", traffic_.socket.path,
           Type<std::string>{{.name = "PATH", .is_path = true}, types::output_path().parse},
           "Take dnstap from any number of senders on this Unix socket, until Ctrl-C")
      ->excludes("INPUT", "--interface");
  options
      .add("--listen-group", traffic_.socket.group, group_type(),
           "The group that may write to the socket, such as the resolver's (default: your own)")
      ->needs("--listen");
  options
      .add("--listen-buffer", traffic_.socket.buffer_bytes, types::bytes(kLeastSocketBuffer),
           "Frames that may wait to be replayed; further ones are dropped (default: 128MiB)")
      ->needs("--listen");
  options.add("--duration", traffic_.duration_seconds, types::duration(),
              "End --interface or --listen after this long");
}

void InputFlags::declare_reading(Options& options) {
  options.group("Input");
  options
      .list("--port", ports_, types::count(1, UINT16_MAX),
            "Ports that the server listens on (default: 53)")
      ->type_name("PORT,...");
  options.list("--server", traffic_.servers, address_type(),
               "Replay only these servers' responses (default: the client side, as detected)");
  options.add("--filter", traffic_.read.filter, filter_type(),
              "Read only packets that pass this tcpdump expression");
  options.add("--identity", traffic_.read.identity, types::text("NAME"),
              "Read only the dnstap frames or log lines of this server");
  options.add("--since", since_, time_type(),
              "Start here: 2026-08-01T12:00Z, seconds since 1970, or 10m from the first message");
  options.add("--until", until_, time_type(), "End before this time, given as for --since");
  options.add("--limit", traffic_.limit, types::count(1), "End after this many lookups");
  options.flag("--strict", traffic_.strict,
               "Fail on a cut or damaged input, in place of reading as far as it goes");
  options.repeated("--answers-from", traffic_.answers_from, types::input_path(),
                   "For a log without answers: learn records and TTLs from this capture");
  options.add("--assume-ttl", traffic_.assumed_ttl, types::duration(),
              "For a log without TTLs: the TTL to assume (default: 5m)");
  options.add("--timezone", traffic_.read.time_zone, zone_type(),
              "The zone of times that name none, such as Europe/Berlin (default: UTC)");
  options.on("--date-order", types::choice({"dmy", "mdy"}),
             "For a log with dates such as 3/4/2026: whether the day or the month comes first",
             [this](const std::string& order) { traffic_.read.day_comes_first = order == "dmy"; });
  options
      .list("--columns", columns_, column_type(),
            "For a table: its columns by number or heading, as in time=1,name=domain,type=4")
      ->type_name("FIELD=COLUMN,...");
}

replay::TrafficOptions InputFlags::resolve(Session& session) const {
  if (!has_input())
    throw UsageError(
        "give an INPUT, such as a capture file or - for standard input, or --interface or "
        "--listen");
  if (traffic_.duration_seconds && !traffic_.is_live())
    throw UsageError("--duration needs --interface or --listen");
  Json& settings = session.report()["settings"];
  if (!traffic_.inputs.empty()) settings["inputs"] = traffic_.inputs;
  if (!traffic_.interface.empty()) settings["interface"] = traffic_.interface;
  if (!traffic_.socket.path.empty()) settings["listen"] = traffic_.socket.path;
  if (traffic_.is_live()) settings["duration"] = traffic_.duration_seconds;
  replay::TrafficOptions traffic = resolve_reading(session);
  session.protect_inputs(replay::expand_inputs(traffic.inputs));
  return traffic;
}

replay::TrafficOptions InputFlags::resolve_reading(Session& session) const {
  replay::TrafficOptions traffic = traffic_;
  if (!ports_.empty()) traffic.read.ports = ports_;
  for (const auto& [field, column] : columns_) {
    if (!traffic.read.columns.emplace(field, column).second)
      throw UsageError(fmt::format("--columns: {} is given twice", field));
  }
  if (since_) traffic.since = parse_time_bound(*since_, traffic.read.time_zone);
  if (until_) traffic.until = parse_time_bound(*until_, traffic.read.time_zone);
  traffic.stop = &stop_flag();
  if (traffic.since && traffic.until && traffic.since->from_start == traffic.until->from_start &&
      traffic.since->nanoseconds >= traffic.until->nanoseconds) {
    throw UsageError("--since must be before --until");
  }
  session.protect_inputs(replay::expand_inputs(traffic.answers_from));
  record_settings(traffic, session.report()["settings"]);
  return traffic;
}

replay::TrafficSummary read_traffic(const replay::TrafficOptions& options,
                                    const std::string& activity,
                                    const std::function<void(replay::LookupBatch)>& consume) {
  if (activity.empty()) return replay::read_lookups(options, {}, consume);
  Progress progress(activity, "lookups");
  return replay::read_lookups(
      options, [&](uint64_t done, std::optional<double> share) { progress.update(done, share); },
      consume);
}

void report_input(const replay::TrafficSummary& summary, Report& report) {
  const bool has_lookups = summary.lookups > 0;
  Json& input = report["input"];
  input["files"] = summary.files;
  input["formats"] = summary.formats;
  input["queries"] = summary.queries;
  input["responses"] = summary.responses;
  input["lookups"] = summary.lookups;
  Json& skipped = input["skipped"] = Json::object();
  summary.skipped.for_each(
      [&](std::string_view reason, uint64_t count) { skipped[reason] = count; });
  input["side"] = has_lookups ? formats::side_name(summary.side) : Json();
  input["start_time"] = has_lookups ? in_seconds(summary.start_ns) : Json();
  input["span_seconds"] = summary.span_seconds;
  input["lookups_per_second"] = static_cast<double>(summary.lookups) / summary.span_seconds;
  input["digest"] = fmt::format("{:016x}", summary.digest);
  if (const replay::AssumedCounts& assumed = summary.assumed;
      assumed.learned + assumed.ttls + assumed.records > 0) {
    input["lookups_with_learned_answer"] = assumed.learned;
    input["lookups_with_assumed_ttl"] = assumed.ttls;
    input["lookups_with_assumed_records"] = assumed.records;
    if (assumed.ttls > 0) input["assumed_ttl"] = assumed.ttl_seconds;
  }
  if (summary.logged_hits + summary.logged_misses > 0) {
    input["logged_hits"] = summary.logged_hits;
    input["logged_misses"] = summary.logged_misses;
  }
  if (summary.socket) {
    input["senders"] = summary.socket->senders;
    input["connections"] = summary.socket->connections;
    input["dropped_frames"] = summary.socket->dropped_frames;
  }
  if (summary.dropped_packets) input["dropped_packets"] = summary.dropped_packets;
  report.warn_all(summary.warnings);
}

Facts input_facts(const Report& report) {
  return {"Input",
          value_at(report.data(), "input"),
          {{"formats", "Format"},
           "start_time",
           "span_seconds",
           "lookups_per_second",
           "queries",
           "responses",
           "lookups_with_learned_answer",
           "lookups_with_assumed_ttl",
           "lookups_with_assumed_records"}};
}

}  // namespace dnscachesim::cli
