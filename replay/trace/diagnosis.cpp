#include "replay/trace/diagnosis.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "formats/packet/fragments.h"
#include "formats/packet/tcp.h"
#include "replay/trace/assumed/assumption_warnings.h"

namespace dnscachesim::replay {
namespace {

using formats::kNanosPerSecond;
using formats::Side;
using formats::Skip;

// Names from a capture may hold anything.
std::string printable(std::string_view text) {
  constexpr size_t kLongest = 300;
  std::string out;
  for (const char c : text.substr(0, kLongest)) {
    out += c >= ' ' && c <= '~' ? std::string(1, c)
                                : fmt::format("\\x{:02x}", static_cast<uint8_t>(c));
  }
  return out;
}

std::string list_of(const std::set<std::string>& names) {
  std::string list;
  for (const std::string& name : names) list += (list.empty() ? "" : ", ") + printable(name);
  return list;
}

std::string first_lines(const std::vector<std::string>& lines) {
  constexpr size_t kShown = 10;
  std::string text;
  for (size_t i = 0; i < std::min(kShown, lines.size()); ++i)
    text += (i == 0 ? "" : "; ") + lines[i];
  return lines.size() > kShown ? fmt::format("{}; and {} more", text, lines.size() - kShown) : text;
}

std::string counted(uint64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

class Diagnosis {
 public:
  Diagnosis(const TrafficOptions& options, const formats::ReadLog& log,
            const LookupEvidence& evidence, TrafficSummary& summary)
      : options_(options), log_(log), evidence_(evidence), summary_(summary) {}

  void run() {
    check_files();
    check_unread_traffic();
    check_losses();
    check_side();
    check_unanswered();
    check_logged_outcomes();
    check_identities();
    check_time();
    warn_of_assumptions(options_, summary_);
    summary_.warnings.insert(summary_.warnings.end(), log_.warnings.begin(), log_.warnings.end());
    if (summary_.lookups == 0)
      summary_.why_empty = input_name() + ": nothing to replay: " + why_empty();
  }

 private:
  void warn(std::string code, std::string message) {
    summary_.warnings.push_back({std::move(code), std::move(message)});
  }

  // A warning that also explains a lack of lookups.
  void blame(std::string code, const std::string& message) {
    if (cause_.empty()) cause_ = message;
    warn(std::move(code), message);
  }

  // Whether `count` is over `percent` of the responses.
  bool matters(uint64_t count, uint64_t percent) const {
    return count * 100 > summary_.responses * percent;
  }

  void check_files() {
    if (!log_.damage.empty()) {
      warn("damaged_input", first_lines(log_.damage) +
                                ". What could be read is used; --strict makes this a failure");
    }
    if (!log_.strays.empty()) warn("skipped_files", "left out: " + first_lines(log_.strays));
    const bool has_packets = std::ranges::any_of(log_.formats, [](const std::string& format) {
      return format.starts_with("pcap") || format == "live capture";
    });
    if (!options_.read.filter.empty() && !has_packets) {
      warn("option_ignored",
           "--filter applies only to packet captures; use --server to choose a server");
    }
    if (!options_.read.identity.empty() && !log_.formats.contains("dnstap") &&
        log_.identities.empty()) {
      warn("option_ignored",
           "--identity applies only to dnstap and to logs that name their host; use --server to "
           "choose a server");
    }
    if (!options_.read.columns.empty() && !log_.formats.contains("table"))
      warn("option_ignored", "--columns applies only to tables, and fits none of the inputs");
  }

  void check_unread_traffic() {
    if (const uint64_t packets = log_.skipped[Skip::kUnknownLinkType]; packets > 0) {
      blame("unknown_link_type",
            fmt::format("link type {} is not supported, which leaves out {}; capture on an "
                        "Ethernet interface or with `tcpdump -i any`",
                        list_of(log_.unknown_link_types), counted(packets, "packet", "packets")));
    }
    const auto busiest = std::ranges::max_element(log_.dns_on_other_ports, {},
                                                  [](const auto& port) { return port.second; });
    if (busiest != log_.dns_on_other_ports.end() && matters(busiest->second, 10)) {
      blame("dns_on_other_port",
            fmt::format("port {0} sent {1}; if the server listens there, give --port {0}",
                        busiest->first, counted(busiest->second, "DNS response", "DNS responses")));
    }
    if (const uint64_t frames = log_.skipped[Skip::kNoDnsMessage]; matters(frames, 1)) {
      blame("no_dns_messages",
            fmt::format("{} no DNS message; have the server log whole messages (in CoreDNS, add "
                        "`full` to the dnstap line)",
                        counted(frames, "dnstap frame holds", "dnstap frames hold")));
    }
  }

  void check_losses() {
    if (const uint64_t packets = log_.skipped[Skip::kCutBySnapLength]; packets > 0) {
      blame(
          "cut_by_snap_length",
          fmt::format("the snap length cut {}, so large responses are missing; capture with `-s 0`",
                      counted(packets, "packet", "packets")));
    }
    if (log_.dropped_packets > 0) {
      warn("dropped_packets", fmt::format("the capture dropped {}, which lowers the hit rate; "
                                          "narrow its filter or enlarge its buffer",
                                          counted(log_.dropped_packets, "packet", "packets")));
    }
    if (log_.socket.dropped_frames > 0) {
      warn("dropped_frames",
           fmt::format("{} came faster than could be replayed, and dropping those lowers the hit "
                       "rate; simulate fewer caches, or for bursts raise --listen-buffer",
                       counted(log_.socket.dropped_frames, "dnstap frame", "dnstap frames")));
    }
    if (const uint64_t fragments = log_.skipped[Skip::kIncompleteFragments];
        matters(fragments, 1)) {
      blame("incomplete_fragments",
            fmt::format("{} never completed; a filter such as `port 53` keeps only first "
                        "fragments, so add `or ip[6:2] & 0x1fff != 0 or ip6[6] == 44`. Or over {} "
                        "datagrams were open at once",
                        counted(fragments, "IP fragment was", "IP fragments were"),
                        formats::FragmentReassembler::kMaxDatagrams));
    }
    if (const uint64_t streams = log_.lost_to_tcp_limits; streams > 0) {
      blame("too_many_tcp_streams",
            fmt::format("{} lost part-way, since over {} TCP streams or {} MiB were open at once; "
                        "replay fewer clients at a time with --filter, or record dnstap",
                        counted(streams, "message was", "messages were"),
                        formats::TcpReassembler::kMaxStreams,
                        formats::TcpReassembler::kMaxBytes >> 20));
    } else if (const uint64_t gaps = log_.skipped[Skip::kTcpIncomplete];
               gaps > 10 && matters(gaps, 1)) {
      blame(
          "incomplete_tcp",
          fmt::format("TCP streams lack a part in {} places, and the messages there are lost; the "
                      "capture may have dropped packets, or over {} streams were open at once",
                      gaps, formats::TcpReassembler::kMaxStreams));
    }
    if (const uint64_t messages = log_.skipped[Skip::kMalformedDns]; matters(messages, 5)) {
      blame("malformed_messages",
            fmt::format("{} not valid DNS; the port may carry another protocol, or encrypted DNS, "
                        "which only dnstap can show",
                        counted(messages, "message is", "messages are")));
    }
  }

  void check_side() {
    if (summary_.lookups == 0) return;
    if (summary_.side == Side::kUpstream) {
      warn("upstream_only",
           "this is upstream traffic, which holds only a resolver's misses, so the hit rate is far "
           "below the real one; "
           "record the client side (in dnstap, client responses), or name the resolver with "
           "--server");
    } else if (summary_.side == Side::kAuthoritative ||
               evidence_.logged_without_rd * 2 > summary_.lookups) {
      warn("authoritative_only",
           "this is an authoritative server's traffic, which other caches have already thinned, so "
           "the hit rate says "
           "little about a resolver; record a resolver's client side");
    }
    if (evidence_.clients_left_out * 20 > summary_.lookups) {
      warn(
          "clients_left_out",
          fmt::format(
              "{} left out, as the input starts with next to none; name the resolver with --server",
              counted(evidence_.clients_left_out, "response to a client was",
                      "responses to clients were")));
    }
  }

  void check_unanswered() {
    constexpr uint64_t kInFlight = 10;  // at the end of any capture
    const uint64_t unanswered =
        evidence_.queries - std::min(evidence_.queries, evidence_.responses);
    if (unanswered <= kInFlight || unanswered * 20 <= evidence_.queries) return;
    warn("unanswered_queries",
         fmt::format("{} of {} queries have no response, and only responses are replayed; if those "
                     "were cache hits, the hit rate "
                     "is too low (dnsdist logs them only with addCacheHitResponseAction)",
                     unanswered, evidence_.queries));
  }

  void check_logged_outcomes() {
    const uint64_t stated = summary_.logged_hits + summary_.logged_misses;
    if (stated == 0 || stated * 100 >= summary_.lookups * 99) return;
    warn("partly_logged_outcomes",
         fmt::format("the log says hit or miss for only {} of {} lookups, so its own hit rate "
                     "covers fewer than the simulated one",
                     stated, summary_.lookups));
  }

  void check_identities() {
    if (!options_.read.identity.empty() || log_.identities.size() < 2) return;
    warn(log_.identities_are_hosts ? "mixed_logs" : "mixed_identities",
         fmt::format("{} of several servers ({}) are replayed through one cache; choose one with "
                     "--identity",
                     log_.identities_are_hosts ? "lines" : "frames", list_of(log_.identities)));
  }

  void check_time() {
    constexpr int64_t kShortestGapNs = 10 * kNanosPerSecond;
    constexpr int64_t kLookupsMissed = 500;  // had the rest's rate held during the gap
    const Clock& clock = evidence_.clock;
    const Clock::Gap gap = clock.longest_gap();
    if (gap.length_ns >= kShortestGapNs && summary_.lookups > 2 &&
        gap.length_ns / kLookupsMissed >
            (clock.span_ns() - gap.length_ns) / static_cast<int64_t>(summary_.lookups - 2)) {
      warn("time_gap", fmt::format("there are no lookups for {} s from {:%F %T} UTC, and entries "
                                   "expire meanwhile; a file may be "
                                   "missing, and --since or --until selects one stretch",
                                   gap.length_ns / kNanosPerSecond,
                                   fmt::gmtime(gap.from_ns / kNanosPerSecond)));
    }
    if (clock.late() * 100 > summary_.lookups) {
      warn("time_runs_backwards",
           fmt::format("{} over {} s behind the clock, which waits for them, so too little "
                       "expires; give joined files separately, sort a capture with reordercap, or "
                       "give a log in local time --timezone",
                       counted(clock.late(), "lookup is", "lookups are"), clock.slack().count()));
    }
    if (log_.wild_times > 0) {
      warn("wild_timestamps", fmt::format("the messages around contradict {}, so their time is "
                                          "used; check the recording host's clock",
                                          counted(log_.wild_times, "timestamp", "timestamps")));
    }
    if (options_.query_use == QueryUse::kTimed && !log_.doubtful_wait.empty()) {
      warn("doubtful_response_time",
           log_.doubtful_wait + "; write times with no unit and no grouping of digits");
    }
    if (matters(log_.untimed, 1)) {
      warn("missing_timestamps",
           fmt::format("{} no time and took that of the one before, so too little may expire; "
                       "record with timestamps",
                       counted(log_.untimed, "message has", "messages have")));
    }
  }

  std::string input_name() const {
    if (!options_.interface.empty()) return "interface " + options_.interface;
    if (!options_.socket.path.empty()) return options_.socket.path;
    const std::string& first = options_.inputs.front();
    const std::string name = first == "-" ? "standard input" : first;
    return options_.inputs.size() == 1
               ? name
               : fmt::format("{} and {} more", name, options_.inputs.size() - 1);
  }

  std::string why_empty() const {
    const formats::SkipCounts& skipped = log_.skipped;
    if (summary_.socket && summary_.socket->connections == 0) {
      return "no sender has connected; check the resolver's dnstap path, and that its user may "
             "write to the socket (see --listen-group)";
    }
    if (summary_.partial && !options_.interim.report)
      return "it was interrupted before the first lookup";
    if (options_.limit == 0) return "--limit is 0";
    if (summary_.responses > 0 && !options_.servers.empty() && evidence_.responses == 0) {
      return "no response comes from an address given with --server; `inspect` lists the servers";
    }
    if (summary_.responses > 0)
      return "its responses are all zone transfers, or have no question or another opcode than "
             "QUERY";
    if (skipped[Skip::kOutsideTimeRange] > 0) return "no response lies between --since and --until";
    if (skipped[Skip::kOtherIdentity] > 0) {
      return fmt::format("no response has the identity given with --identity (seen: {})",
                         log_.identities.empty() ? "none" : list_of(log_.identities));
    }
    if (!cause_.empty()) return cause_;
    if (skipped[Skip::kHiddenName] > 0)
      return "its names are hidden, as by Pi-hole's privacy level or PowerDNS's classic log";
    if (skipped[Skip::kLocalAnswer] > 0 && log_.damage.empty()) {
      return fmt::format("it holds only {}, which never reached a cache",
                         counted(skipped[Skip::kLocalAnswer], "blocked or local answer",
                                 "blocked or local answers"));
    }
    if (skipped[Skip::kFiltered] > 0) return "no response passes --filter";
    if (!log_.damage.empty()) return first_lines(log_.damage);
    if (summary_.queries > 0)
      return "it holds queries but no responses; record both directions, or replay the queries "
             "with --assume-ttl or --answers-from";
    std::string reasons;
    skipped.for_each([&](std::string_view name, uint64_t count) {
      reasons += fmt::format("{}{} {}", reasons.empty() ? " (skipped: " : ", ", count, name);
    });
    return "it holds no DNS messages" + (reasons.empty() ? reasons : reasons + ")");
  }

  const TrafficOptions& options_;
  const formats::ReadLog& log_;
  const LookupEvidence& evidence_;
  TrafficSummary& summary_;
  std::string cause_;
};

}  // namespace

TrafficSummary summary_of(const TrafficOptions& options, const formats::ReadLog& log,
                          const LookupFilter& filter, uint64_t files, bool is_partial) {
  TrafficSummary summary = filter.summary();
  summary.files = files;
  summary.formats.assign(log.formats.begin(), log.formats.end());
  summary.skipped.add(log.skipped);
  summary.partial = is_partial;
  if (!options.socket.path.empty()) summary.socket = log.socket;
  if (!options.interface.empty()) summary.dropped_packets = log.dropped_packets;
  Diagnosis(options, log, filter.evidence(), summary).run();
  return summary;
}

}  // namespace dnscachesim::replay
