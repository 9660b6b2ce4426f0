#include <fmt/compile.h>
#include <fmt/format.h>

#include "cli/commands/commands.h"
#include "cli/commands/common/input_flags.h"
#include "cli/commands/inspect/report.h"

namespace dnscachesim::cli {
namespace {

std::string address_text(const formats::Address& address) {
  return address == formats::Address() ? "-" : address.to_text();
}

std::string_view transport_text(formats::Transport transport) {
  if (transport == formats::Transport::kUnknown) return "-";
  return transport == formats::Transport::kUdp ? "udp" : "tcp";
}

std::string flags_text(const wire::Message& message) {
  using Flag = std::pair<uint16_t, const char*>;
  constexpr std::array kFlags{
      Flag{wire::flag::kAuthoritative, ",aa"},    Flag{wire::flag::kTruncated, ",tc"},
      Flag{wire::flag::kRecursionDesired, ",rd"}, Flag{wire::flag::kRecursionAvailable, ",ra"},
      Flag{wire::flag::kAuthenticData, ",ad"},    Flag{wire::flag::kCheckingDisabled, ",cd"}};
  std::string text;
  for (const auto& [bit, name] : kFlags) text += message.has_flag(bit) ? name : "";
  if (message.dnssec_ok()) text += ",do";
  return text.empty() ? "-" : text.substr(1);
}

// Names are in presentation form, so a line holds only printable ASCII and its tabs.
std::string dump_line(const formats::Event& event) {
  const wire::Message& message = event.message;
  const std::optional<uint32_t> ttl = replay::least_ttl(message);
  return fmt::format(FMT_COMPILE("{}.{:06}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\n"),
                     event.time_ns / formats::kNanosPerSecond,
                     event.time_ns % formats::kNanosPerSecond / 1000, address_text(event.client),
                     address_text(event.server), transport_text(event.transport),
                     wire::to_text(message.qname()), wire::class_to_text(message.qclass()),
                     wire::type_to_text(message.qtype()), wire::rcode_to_text(message.rcode()),
                     flags_text(message), message.count(wire::Section::kAnswer),
                     ttl ? std::to_string(*ttl) : "-", message.bytes().size());
}

class InspectCommand final : public Command {
 public:
  Description describe() const override {
    return {"inspect",
            "Show what a capture or query log holds",
            "Reports the time span and rate, the sides and servers, query types, response codes, "
            "TTLs, sizes and the most frequent questions, with what was skipped and why. It "
            "succeeds on any input whose format it knows, so it is the place to start when a "
            "replay finds less than you expect.",
            {{"Check a capture before replaying it", "capture.pcap"},
             {"List the first hundred lookups", "capture.pcap --dump --limit 100"}}};
  }

  void declare(Options& options) override {
    options.flag("--dump", dump_,
                 "Print a tab-separated line for each lookup in place of the report: time, client, "
                 "server, transport, name, class, type, rcode, flags, answers, least TTL, size");
    input_.declare(options);
  }

  void run(Session& session) override {
    replay::TrafficOptions traffic = input_.resolve(session);
    const std::unique_ptr<OutputFile> dump = dump_ ? session.open_output("-") : nullptr;
    replay::ResponseCensus responses;
    replay::LookupCensus lookups;
    traffic.observer = [&](std::span<const formats::Event> events) { responses.add(events); };
    const char* activity = dump && dump->is_terminal() ? "" : "Inspecting";
    const replay::TrafficSummary summary =
        read_traffic(traffic, activity, [&](replay::LookupBatch batch) {
          lookups.add(batch);
          if (!dump) return;
          for (const replay::Lookup& lookup : batch) dump->write(dump_line(lookup.event));
        });
    if (dump) dump->commit();
    report_inspection(summary, responses, lookups, session.report());
  }

 private:
  InputFlags input_;
  bool dump_ = false;
};

}  // namespace

std::unique_ptr<Command> make_inspect_command() {
  return std::make_unique<InspectCommand>();
}

}  // namespace dnscachesim::cli
