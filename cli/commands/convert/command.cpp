#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "cli/commands/commands.h"
#include "cli/commands/common/capture_output.h"
#include "cli/commands/common/input_flags.h"
#include "replay/tools/convert/converter.h"

namespace dnscachesim::cli {
namespace {

using replay::ConvertedFormat;

const std::vector<std::string> kConvertedFormats{"dnstap", "pcap", "oracle-general"};

class ConvertCommand final : public Command {
 public:
  Description describe() const override {
    return {"convert",
            "Write the client side as a smaller or anonymized capture",
            "Reads any input that `replay` does, and writes its lookups as dnstap, pcap or "
            "libCacheSim's oracleGeneral trace. --anonymize replaces names, addresses and record "
            "data one to one, and keeps their lengths, shared suffixes and subnets, so hits and "
            "memory figures stay the same, except in the dense layout. It does not hide times, "
            "sizes or popularity.",
            {{"Keep only the client side, compressed", "capture.pcap -o clients.dnstap.zst"},
             {"Make a small, anonymized capture for CI",
              "capture.pcap -o ci.dnstap.zst --until 10m --sample 10% --anonymize secret.key"},
             {"Write a trace for libCacheSim", "capture.pcap -o dns.oracleGeneral.zst"}}};
  }

  void declare(Options& options) override {
    options
        .add("-o,--output", path_, types::output_path(),
             "The .dnstap, .pcap or .oracleGeneral file to write, or - for standard output; a "
             "further .zst, .gz, .xz, .lz4 or .bz2 compresses it")
        ->required();
    options.add("--output-format", format_, types::enumeration<ConvertedFormat>(kConvertedFormats),
                "The file's format (default: by its extension, and dnstap for -)");
    options.add("--sample", settings_.sample, types::share(),
                "Keep this share of the names, each with all of its lookups (default: 100%)");
    options
        .add("--anonymize", settings_.key_file, types::input_path(),
             "Hide names, addresses and record data with the secret in this file")
        ->type_name("KEYFILE");
    input_.declare(options);
  }

  void run(Session& session) override {
    if (settings_.sample <= 0) throw UsageError("--sample must be above 0%");
    settings_.format = choose_format();
    replay::TrafficOptions traffic = input_.resolve(session);
    traffic.query_use = replay::QueryUse::kMatched;
    CaptureOutput file(session, path_, kConvertedFormats[static_cast<size_t>(settings_.format)]);
    replay::Converter converter(settings_, file.sink());
    const replay::TrafficSummary summary = read_traffic(
        traffic, "Converting", [&](replay::LookupBatch batch) { converter.add(batch); });
    Report& report = session.report();
    report["settings"]["sample"] = settings_.sample;
    report["settings"]["anonymize"] = settings_.key_file.has_value();
    report_input(summary, report);
    // Ctrl-C is the ordinary end of a live capture.
    if (summary.partial && !traffic.is_live()) {
      file.abandon();
      return;
    }
    summary.require_lookups();
    const replay::ConvertResult result = converter.finish();
    report_output(result, file.commit(), report);
  }

 private:
  ConvertedFormat choose_format() const {
    if (format_) return *format_;
    if (path_ == "-") return ConvertedFormat::kDnstap;
    if (const auto format = replay::converted_format_of(path_)) return *format;
    throw UsageError(fmt::format(
        "'{}' does not end in .dnstap, .pcap or .oracleGeneral; rename it or give --output-format",
        path_));
  }

  void report_output(const replay::ConvertResult& result, Json& output, Report& report) const {
    report.warn_all(result.warnings);
    output["lookups"] = result.written;
    output["sampled_out"] = result.sampled_out;
    output["not_anonymized"] = result.not_anonymized;
    report.add(Headline{fmt::format(
        "Wrote {} of {} to {} ({}, {}{}).", show(value_at(output, "lookups"), Unit::kCount),
        counted(value_at(report.data(), "input.lookups"), "lookup"), path_,
        text_at(output, "format"), settings_.key_file ? "anonymized, " : "",
        show(value_at(output, "file_bytes"), Unit::kBytes))});
    report.add(input_facts(report), Shown::kInDetail);
  }

  InputFlags input_;
  std::string path_;
  std::optional<ConvertedFormat> format_;
  replay::ConvertSettings settings_;
};

}  // namespace

std::unique_ptr<Command> make_convert_command() {
  return std::make_unique<ConvertCommand>();
}

}  // namespace dnscachesim::cli
