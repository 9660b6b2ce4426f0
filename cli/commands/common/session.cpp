#include "cli/commands/common/session.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "cli/base/text.h"
#include "cli/system/interrupt.h"
#include "cli/system/paths.h"

namespace dnscachesim::cli {
namespace {

void check_not_overwritten(const std::string& output, const std::string& input) {
  if (!overwrites(output, input)) return;
  throw std::runtime_error(fmt::format("{}: will not overwrite the input {}",
                                       output == "-" ? "standard output" : output,
                                       input == "-" ? "on standard input" : input));
}

}  // namespace

struct Session::Export {
  std::string path;
  const Format* format = nullptr;
  std::unique_ptr<OutputFile> file;  // null once it has been written
  bool is_failing = false;

  bool can_be_rewritten() const { return !file || file->appears_whole(); }
};

Session::Session(std::string_view command, std::vector<Format> formats, Options& options)
    : options_(options), report_(command), formats_(std::move(formats)), format_(formats_.data()) {
  std::vector<std::string> names;
  std::vector<std::string> extensions;
  for (const Format& format : formats_) {
    names.push_back(format.name);
    if (!format.extensions.empty()) extensions.push_back(format.extensions.front());
  }
  options.group("Output");
  Type<size_t> format_type = types::enumeration<size_t>(names);
  format_type.form.name = "FORMAT";
  options.on("--format", format_type, "What to print (default: table)",
             [this](size_t index) { format_ = &formats_[index]; });
  const Type<Export> export_type{types::output_path().form,
                                 [this](std::string_view text) { return parse_export(text); }};
  options.repeated("--export", exports_, export_type,
                   fmt::format("Also write the report to a file, in the format that its extension "
                               "names ({}), or as FORMAT:FILE",
                               joined(extensions, ", ")));
  options.flag("--details", details_, "Print every part of the table, not only the first screen");
}

Session::~Session() = default;

Session::Export Session::parse_export(std::string_view text) const {
  std::vector<std::string> extensions;
  for (const Format& format : formats_) {
    if (text.starts_with(format.name + ":") && text.size() > format.name.size() + 1) {
      return {std::string(text.substr(format.name.size() + 1)), &format};
    }
  }
  for (const Format& format : formats_) {
    for (const std::string& extension : format.extensions) {
      if (lower_case(text).ends_with(extension)) return {std::string(text), &format};
      extensions.push_back(extension);
    }
  }
  throw UsageError(fmt::format("'{}' ends in none of {}; or name the format, as in json:{}", text,
                               joined(extensions, ", "), text));
}

void Session::protect_inputs(const std::vector<std::string>& paths) {
  for (const std::string& input : paths) {
    check_not_overwritten("-", input);
    for (const std::string& output : outputs_) check_not_overwritten(output, input);
    inputs_.push_back(input);
  }
}

std::unique_ptr<OutputFile> Session::open_output(const std::string& path) {
  for (const std::string& input : inputs_) check_not_overwritten(path, input);
  for (const std::string& other : outputs_) {
    if (same_destination(path, other)) {
      throw std::runtime_error(fmt::format("{}: two outputs would go to this one file", path));
    }
  }
  auto file = std::make_unique<OutputFile>(path);
  outputs_.push_back(path);
  standard_output_taken_ |= file->is_standard_output();
  return file;
}

void Session::start() {
  const std::vector<std::string> what_ifs =
      options_.as_typed({"What if", "Front", "--nodes", "--routing", "--vary", "--process-memory"});
  if (!what_ifs.empty()) report_["what_ifs"] = what_ifs;
  protect_inputs(options_.input_paths());
  for (Export& target : exports_) target.file = open_output(target.path);
}

void Session::write(Export& target, const Report& report) const {
  const std::unique_ptr<OutputFile> file =
      target.file ? std::move(target.file) : std::make_unique<OutputFile>(target.path);
  const RenderOptions how{target.path == "-" ? Terminal::of(STDOUT_FILENO) : Terminal(), details_};
  file->write(target.format->render(report, how));
  file->commit();
}

bool Session::has_exports_to_rewrite() const {
  return std::ranges::any_of(exports_, &Export::can_be_rewritten);
}

void Session::rewrite_exports(const Report& so_far) {
  for (Export& target : exports_) {
    if (!target.can_be_rewritten()) continue;
    try {
      write(target, so_far);
      target.is_failing = false;
    } catch (const std::runtime_error& error) {
      if (std::exchange(target.is_failing, true)) continue;
      print_diagnostic("warning", Style::kYellow,
                       fmt::format("{}; it is tried again with each report", error.what()));
    }
  }
}

ExitCode Session::finish() {
  const bool interrupted = stop_flag() && !awaits_signal_;
  if (interrupted) {
    report_.mark_partial();
    report_.warn({"interrupted", "interrupted: the report covers only the work done until then"});
  }
  if (!standard_output_taken_) exports_.push_back({"-", format_, open_output("-")});

  // One output that cannot be written does not cost a long run its others.
  bool failed = false;
  for (Export& target : exports_) {
    try {
      write(target, report_);
    } catch (const std::runtime_error& error) {
      print_failure(error.what());
      failed = true;
    }
  }
  for (const std::string& message : report_.warning_messages()) {
    print_diagnostic("warning", Style::kYellow, message);
  }
  if (failed) return stop_flag() && !awaits_signal_ ? ExitCode::kInterrupted : ExitCode::kFailed;
  return interrupted ? ExitCode::kInterrupted : exit_code_;
}

}  // namespace dnscachesim::cli
