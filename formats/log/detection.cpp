#include "formats/log/detection.h"

#include "formats/log/printouts.h"

namespace dnscachesim::formats::log {

namespace {

constexpr Envelope::Layers kAllLayers{true, true, true};

}  // namespace

Detector::Detector(const ReadOptions& options) : options_(options) {
  for (const LogFormat& format : log_formats())
    trials_.push_back(std::make_unique<Trial>(format, options));
  // `--columns` asks for a table, and those are the last two.
  if (!options.columns.empty()) std::rotate(trials_.begin(), trials_.end() - 2, trials_.end());
}

std::optional<Detector::Finding> Detector::detect(std::string_view text) {
  Envelope::Layers layers = kAllLayers;
  layers.escaped_tabs = contains(text, "#011");
  if (contains(text, '{')) {
    const Line inner = envelope_.open(text, layers);
    if (!text.ends_with(inner.text)) {
      if (auto formats = all_that_understand(inner); !formats.empty())
        return Finding{std::move(formats), layers};
    }
  }
  layers.json = false;
  const Line line = envelope_.open(text, layers);
  std::vector<const LogFormat*> formats = all_that_understand(line);
  if (formats.empty()) return std::nullopt;
  // A format that knows its message by a mark can pass over a container's bare time by itself.
  const std::string_view headers(line.text.data(), line.message.data());
  layers.headers =
      formats[0]->shares_files ? !line.host.empty() || contains(headers, ": ") : !headers.empty();
  return Finding{std::move(formats), layers};
}

std::vector<const LogFormat*> Detector::all_that_understand(const Line& line) {
  std::vector<const LogFormat*> formats;
  for (const std::unique_ptr<Trial>& trial : trials_) {
    if (trial->understands(line)) formats.push_back(&trial->format());
  }
  return formats;
}

const LogFormat* Detector::other_than(const LogFormat& format, const Line& line) {
  for (const std::unique_ptr<Trial>& trial : trials_) {
    const LogFormat& other = trial->format();
    if (other.shares_files && &other != &format && trial->understands(line)) return &other;
  }
  return nullptr;
}

std::string Detector::explain(std::string_view text) {
  const Line line = envelope_.open(text, kAllLayers);
  std::string cause = explain_printout(line.text);
  for (auto trial = trials_.begin(); cause.empty() && trial != trials_.end(); ++trial)
    cause = (*trial)->parser().explain(line, options_);
  return cause;
}

}  // namespace dnscachesim::formats::log
