#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <filesystem>

#include "cli/commands/commands.h"
#include "cli/commands/common/capture_output.h"
#include "cli/system/interrupt.h"
#include "cli/system/progress.h"
#include "formats/write/event_writer.h"
#include "replay/tools/workload/traffic_generator.h"

namespace dnscachesim::cli {
namespace {

using formats::WrittenFormat;

const std::vector<std::string> kWrittenFormats{"pcap", "dnstap"};

void record_settings(const replay::GeneratorSettings& settings, Json& out) {
  out["responses"] = settings.responses;
  out["seed"] = settings.mix.seed;
  out["names"] = settings.names;
  out["zipf"] = settings.zipf_skew;
  out["rate"] = settings.rate;
  out["clients"] = settings.clients;
  out["ttls"] = settings.mix.ttls;
  out["cname"] = settings.mix.cname_share;
  out["cname_targets"] = settings.mix.cname_targets;
  out["negative"] = settings.mix.negative_share;
  out["dnssec"] = settings.mix.dnssec_share;
  out["ecs"] = settings.mix.ecs_share;
  out["ecs_scope"] = settings.mix.ecs_scope;
  out["flood"] = settings.flood_share;
  out["queries"] = settings.with_queries;
}

replay::TrafficGenerator generator_for(const replay::GeneratorSettings& settings) {
  try {
    return replay::TrafficGenerator(settings);
  } catch (const std::invalid_argument& error) {
    throw UsageError(error.what());
  }
}

// False if the user stopped it.
bool write_all(replay::TrafficGenerator& generator, uint64_t total, formats::EventWriter& writer) {
  Progress progress("Generating", "responses");
  formats::Batch batch;
  while (!stop_flag() && generator.fill(batch)) {
    for (const formats::Event& event : batch.events) writer.write(event);
    const uint64_t done = generator.responses_made();
    progress.update(done, static_cast<double>(done) / static_cast<double>(total));
  }
  if (stop_flag()) return false;
  writer.finish();
  return true;
}

class GenerateCommand final : public Command {
 public:
  Description describe() const override {
    return {"generate",
            "Write seeded synthetic traffic as pcap or dnstap",
            "Writes the traffic between a made-up resolver and its clients. By default the answers "
            "are the standard mix: 56% A, 25% AAAA and 19% TXT, of one to four records each. The "
            "same options give the same traffic on every machine, and memory use is constant.",
            {{"Write 100,000 responses", "-o traffic.pcap --responses 100k"},
             {"Add aliases, denials and signatures, and compress",
              "-o mixed.dnstap.zst --responses 100k --cname 30% --negative 10% --dnssec 20%"},
             {"Make half of the traffic a random-subdomain flood",
              "-o flood.pcap --responses 100k --flood 50%"}}};
  }

  void declare(Options& options) override {
    options
        .add("-o,--output", path_, types::output_path(),
             "The capture to write, or - for standard output; a further .zst, .gz, .xz, .lz4 or "
             ".bz2 compresses it")
        ->required();
    options.add("--output-format", format_, types::enumeration<WrittenFormat>(kWrittenFormats),
                "The capture's format (default: by its extension, or else pcap)");
    options.flag("--no-queries", no_queries_, "Write the responses only");
    declare_traffic(options);
    declare_answers(options);
  }

  void run(Session& session) override {
    if (!ttls_.empty()) settings_.mix.ttls = ttls_;
    settings_.with_queries = !no_queries_;
    replay::TrafficGenerator generator = generator_for(settings_);
    Report& report = session.report();
    record_settings(settings_, report["settings"]);
    const WrittenFormat format = choose_format(report);
    CaptureOutput file(session, path_, kWrittenFormats[static_cast<size_t>(format)]);
    if (!write_all(generator, settings_.responses, *make_event_writer(format, file.sink()))) {
      file.abandon();
      return;
    }

    Json& output = file.commit();
    output["queries"] = settings_.with_queries ? settings_.responses : 0;
    output["responses"] = settings_.responses;
    output["span_seconds"] = static_cast<double>(settings_.responses) / settings_.rate;
    report.add(Headline{fmt::format(
        "Wrote {} over {} to {} ({}, {}).", counted(value_at(output, "responses"), "response"),
        show(value_at(output, "span_seconds"), Unit::kSeconds), path_, text_at(output, "format"),
        show(value_at(output, "file_bytes"), Unit::kBytes))});
  }

 private:
  WrittenFormat choose_format(Report& report) const {
    if (format_) return *format_;
    if (const auto format = formats::written_format_of(path_)) return *format;
    if (std::filesystem::path(formats::without_compression_extension(path_)).has_extension()) {
      report.warn({"unknown_extension",
                   fmt::format("{} is written as pcap; a name ends in .pcap or .dnstap, and then "
                               "perhaps in .zst, .gz, .xz, .lz4 or .bz2",
                               path_)});
    }
    return WrittenFormat::kPcap;
  }

  void declare_traffic(Options& options) {
    options.group("Traffic");
    options.add("--responses", settings_.responses, types::count(1),
                "Responses to write (default: 1M)");
    options.add("--names", settings_.names, types::count(1), "Names to draw from (default: 1M)");
    options.add("--zipf", settings_.zipf_skew, types::number(),
                "Skew of the names' popularity; 0 is uniform (default: 0.9)");
    options.on("--rate", types::count(1), "Responses a second (default: 1000)",
               [this](uint64_t rate) { settings_.rate = static_cast<double>(rate); });
    options.add("--clients", settings_.clients, types::count(1),
                "Clients, sixteen to a /24 (default: 10k)");
    options.add("--flood", settings_.flood_share, types::share(),
                "Share of responses that deny a random subdomain of one zone (default: 0%)");
    options.add("--seed", settings_.mix.seed, types::count(), "The random seed (default: 1)");
  }

  void declare_answers(Options& options) {
    replay::MixSettings& mix = settings_.mix;
    options.group("Answers");
    options.list("--ttl", ttls_, types::duration(),
                 "TTLs, of which each RRset has one (default: 20s,1m,5m,1h,1d)");
    options.add("--cname", mix.cname_share, types::share(),
                "Share of names that lead through one to three aliases (default: 0%)");
    options.add("--cname-targets", mix.cname_targets, types::count(1),
                "Alias chains that those names share (default: 1000)");
    options.add("--negative", mix.negative_share, types::share(),
                "Share of names that get NXDOMAIN or NODATA (default: 0%)");
    options.add("--dnssec", mix.dnssec_share, types::share(),
                "Share of names that are asked for with DO and come signed (default: 0%)");
    options.add("--ecs", mix.ecs_share, types::share(),
                "Share of names whose answers depend on the client's subnet (default: 0%)");
    options.add("--ecs-scope", mix.ecs_scope, types::count(1, 24),
                "Bits of the subnet that they depend on (default: 24)");
  }

  std::string path_;
  std::optional<WrittenFormat> format_;
  bool no_queries_ = false;
  std::vector<uint32_t> ttls_;
  replay::GeneratorSettings settings_;
};

}  // namespace

std::unique_ptr<Command> make_generate_command() {
  return std::make_unique<GenerateCommand>();
}

}  // namespace dnscachesim::cli
