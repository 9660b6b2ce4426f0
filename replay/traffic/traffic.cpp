#include "replay/traffic/traffic.h"

#include <thread>

#include "formats/capture/live.h"
#include "formats/input/channel.h"
#include "formats/merge/merger.h"
#include "replay/traffic/diagnosis.h"
#include "replay/traffic/plain_answers.h"
#include "replay/traffic/time_range.h"

namespace dnscachesim::replay {
namespace {

constexpr size_t kParcelsAhead = 24;
constexpr size_t kParcelsPerWakeUp = 8;

// A batch, and the lookups in it.
struct Parcel {
  formats::Batch batch;
  std::vector<Demand> demand;
  PlainAnswers plain_answers;
};

// How much of the stream's start is looked over before a side is chosen. A short run on a slow pipe
// or interface must not wait long for traffic that it will not use.
class SurveyExtent {
 public:
  explicit SurveyExtent(const TrafficOptions& options)
      : most_messages_(std::clamp(
            std::min(options.limit.value_or(kMostMessages), kMostMessages) * kMessagesPerLookup,
            kFewestMessages, kMostMessages)),
        longest_ns_(options.interface.empty() ? INT64_MAX : kLongestLiveNs) {}

  void add(const formats::Event& event) {
    if (is_reached()) return;
    if (messages_++ == 0) start_ns_ = event.time_ns;
    span_ns_ = event.time_ns - start_ns_;
    bytes_ += event.message.bytes().size();
  }

  bool is_reached() const {
    return messages_ == most_messages_ || bytes_ >= kMostBytes || span_ns_ >= longest_ns_;
  }
  uint64_t messages() const { return messages_; }

 private:
  static constexpr uint64_t kFewestMessages = 2048;
  static constexpr uint64_t kMostMessages = 32768;
  static constexpr uint64_t kMessagesPerLookup = 8;
  static constexpr uint64_t kMostBytes = uint64_t{32} << 20;
  static constexpr int64_t kLongestLiveNs = 5 * formats::kNanosPerSecond;

  uint64_t most_messages_;
  int64_t longest_ns_;
  uint64_t messages_ = 0;
  uint64_t bytes_ = 0;
  int64_t start_ns_ = 0;
  int64_t span_ns_ = 0;
};

uint64_t total_size(const std::vector<formats::InputFile>& files) {
  uint64_t total = 0;
  for (const formats::InputFile& file : files) {
    if (!file.size) return 0;
    total += *file.size;
  }
  return total;
}

}  // namespace

class Traffic::Pipeline {
 public:
  explicit Pipeline(const TrafficOptions& options)
      : options_(options),
        files_(formats::find_input_files(options.inputs)),
        bytes_total_(total_size(files_)) {
    if (files_.empty() && options.interface.empty())
      throw std::invalid_argument("there is no input");
    control_.interrupted = options.stop;
    thread_ = std::thread([this] { run(); });
  }
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline() { stop(); }

  DemandBatch next() {
    if (current_) spare_.try_push(std::move(*current_));
    current_ = ready_.pop();
    if (current_) return current_->demand;
    stop();
    rethrow_failure();
    return {};
  }

  TrafficProgress progress() const { return {control_.bytes_done, bytes_total_}; }

  TrafficSummary finish() {
    stop();
    rethrow_failure();
    TrafficSummary summary = filter_.summary();
    summary.files = merger_.inputs_read();
    summary.formats.assign(log_.formats.begin(), log_.formats.end());
    summary.skipped = log_.skipped;
    summary.partial = partial_;
    diagnose(options_, log_, filter_.evidence(), summary);
    return summary;
  }

 private:
  void stop() {
    control_.cancelled = true;
    ready_.close();
    if (thread_.joinable()) thread_.join();
  }

  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
    if (control_.input_shrank) throw std::runtime_error("an input shrank while it was being read");
  }

  void run() {
    try {
      if (options_.interface.empty()) {
        merger_.add_files(files_);
      } else {
        merger_.add_reader(
            formats::open_live(options_.interface, options_.duration_seconds, context_, control_));
      }
      deliver_all();
    } catch (...) {
      // An input that is stopped in its first bytes looks empty, or of no known format.
      if (!control_.stopped()) failure_ = std::current_exception();
    }
    partial_ = control_.was_interrupted();
    ready_.close();
  }

  void deliver_all() {
    for (Parcel& parcel : survey()) {
      if (!deliver(std::move(parcel))) return;
    }
    for (;;) {
      std::optional<Parcel> spare = spare_.try_pop();
      Parcel parcel = spare ? std::move(*spare) : Parcel();
      if (!read(parcel.batch) || !deliver(std::move(parcel))) return;
    }
  }

  // Copies what it reads, so that it holds neither the input nor what `--since` passes over.
  std::vector<Parcel> survey() {
    std::vector<Parcel> parcels;
    SurveyExtent extent(options_);
    for (formats::Batch batch; !extent.is_reached() && read(batch);) {
      for (const formats::Event& event : batch.events) {
        if (parcels.empty() || parcels.back().batch.full()) parcels.emplace_back();
        parcels.back().batch.events.push_back(event);
        parcels.back().batch.detach();
        extent.add(event);
      }
    }
    std::vector<const formats::Event*> events;
    for (const Parcel& parcel : parcels) {
      for (const formats::Event& event : parcel.batch.events) events.push_back(&event);
    }
    events.resize(extent.messages());
    filter_.survey(events);
    return parcels;
  }

  bool read(formats::Batch& batch) {
    if (!in_range_) return false;
    const bool more = merger_.next(batch);
    if (control_.stopped()) {
      log_.damage.resize(known_damage_);  // stopping cuts a record short
    } else if (options_.strict && !log_.damage.empty()) {
      throw std::runtime_error(log_.damage.front());
    }
    known_damage_ = log_.damage.size();
    in_range_ = range_.apply(batch.events, log_.skipped);
    return more;
  }

  // False when no more is wanted.
  bool deliver(Parcel parcel) {
    const bool below_limit = filter_.select(parcel.batch, parcel.demand);
    if (parcel.demand.empty()) {
      spare_.try_push(std::move(parcel));
      return below_limit;
    }
    parcel.plain_answers.mark(parcel.demand);
    return ready_.push(std::move(parcel)) && below_limit;
  }

  const TrafficOptions options_;
  const std::vector<formats::InputFile> files_;
  const uint64_t bytes_total_;
  formats::ReadControl control_;

  // The reading thread's, until it is joined
  formats::ReadLog log_;
  formats::ReadContext context_{options_.read, log_};
  formats::Merger merger_{context_, control_};
  TimeRange range_{options_};
  DemandFilter filter_{options_, log_.skipped};
  bool in_range_ = true;
  size_t known_damage_ = 0;
  bool partial_ = false;
  std::exception_ptr failure_;

  formats::Channel<Parcel> ready_{kParcelsAhead, kParcelsPerWakeUp};
  formats::Channel<Parcel> spare_{2 * kParcelsAhead, 1};
  std::optional<Parcel> current_;
  std::thread thread_;
};

Traffic::Traffic(const TrafficOptions& options) : pipeline_(std::make_unique<Pipeline>(options)) {}

Traffic::~Traffic() = default;

DemandBatch Traffic::next() {
  return pipeline_->next();
}

TrafficProgress Traffic::progress() const {
  return pipeline_->progress();
}

TrafficSummary Traffic::finish() {
  return pipeline_->finish();
}

void TrafficSummary::require_lookups() const {
  if (lookups == 0) throw std::runtime_error(why_empty);
}

std::vector<std::string> expand_inputs(const std::vector<std::string>& inputs) {
  std::vector<std::string> paths;
  for (formats::InputFile& file : formats::find_input_files(inputs))
    paths.push_back(std::move(file.path));
  return paths;
}

}  // namespace dnscachesim::replay
