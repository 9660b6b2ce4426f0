#include "replay/traffic/traffic.h"

#include <thread>

#include "formats/capture/live.h"
#include "formats/input/channel.h"
#include "formats/merge/merger.h"
#include "replay/traffic/diagnosis.h"
#include "replay/traffic/time_range.h"

namespace dnscachesim::replay {
namespace {

// The start of the stream that is looked over before a side is chosen ends at either of these.
constexpr size_t kSurveyMessages = 32768;
constexpr size_t kSurveyBytes = size_t{32} << 20;

constexpr size_t kParcelsAhead = 24;
constexpr size_t kParcelsPerWakeUp = 8;

// A batch, and the lookups in it.
struct Parcel {
  formats::Batch batch;
  std::vector<Demand> demand;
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
      Parcel parcel = spare_.try_pop().value_or(Parcel());
      if (!read(parcel.batch) || !deliver(std::move(parcel))) return;
    }
  }

  std::vector<Parcel> survey() {
    std::vector<Parcel> parcels;
    std::vector<const formats::Event*> events;
    size_t bytes = 0;
    const auto wants_more = [&] { return events.size() < kSurveyMessages && bytes < kSurveyBytes; };
    while (wants_more() && read(parcels.emplace_back().batch)) {
      formats::Batch& batch = parcels.back().batch;
      batch.detach();
      for (size_t i = 0; i < batch.events.size() && wants_more(); ++i) {
        events.push_back(&batch.events[i]);
        bytes += batch.events[i].message.bytes().size();
      }
    }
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
