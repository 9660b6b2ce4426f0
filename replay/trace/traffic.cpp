#include "replay/trace/traffic.h"

#include <thread>

#include "formats/capture/live.h"
#include "formats/input/channel.h"
#include "formats/merge/merger.h"
#include "replay/trace/diagnosis.h"

#include "replay/trace/relay.h"
#include "replay/trace/time_range.h"

namespace dnscachesim::replay {
namespace {

// A batch, and once it is prepared, the lookups in it.
struct Parcel {
  formats::Batch batch;
  LookupList demand;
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
  Pipeline(const TrafficOptions& options, TtlRecovery* ttls)
      : options_(options),
        files_(formats::find_input_files(options.inputs)),
        bytes_total_(total_size(files_)),
        filter_(options_, ttls) {
    if (files_.empty() && options.interface.empty())
      throw std::invalid_argument("there is no input");
    control_.interrupted = options.stop;
    thread_ = std::thread([this] { run(); });
  }
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline() { stop(); }

  LookupBatch next() {
    do {
      if (current_) spare_.try_push(std::move(*current_));
      current_ = ready_.pop();
    } while (current_ && current_->demand.all().empty());
    if (current_) return current_->demand.all();
    stop();
    rethrow_failure();
    return {};
  }

  std::optional<double> share_read() const {
    if (bytes_total_ == 0) return std::nullopt;
    return std::min(1.0,
                    static_cast<double>(control_.bytes_done) / static_cast<double>(bytes_total_));
  }

  void check_inputs() const {
    if (control_.input_shrank) throw std::runtime_error("an input shrank while it was being read");
  }

  TrafficSummary finish() {
    stop();
    rethrow_failure();
    TrafficSummary summary = filter_.summary();
    summary.files = merger_.inputs_read();
    summary.formats.assign(log_.formats.begin(), log_.formats.end());
    summary.skipped.add(log_.skipped);
    summary.partial = partial_;
    diagnose(options_, log_, filter_.evidence(), summary);
    return summary;
  }

 private:
  using Parcels = Relay<Parcel>;

  void stop() {
    control_.cancelled = true;
    ready_.close();
    if (thread_.joinable()) thread_.join();
  }

  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
    check_inputs();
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
    } catch (const std::runtime_error&) {
      // An input that is stopped in its first bytes looks empty, or of no known format.
      if (!control_.stopped()) failure_ = std::current_exception();
    } catch (...) {
      failure_ = std::current_exception();
    }
    partial_ = control_.was_interrupted();
    ready_.close();
  }

  void deliver_all() {
    for (formats::Batch& batch : survey()) {
      if (!deliver({std::move(batch)})) return;
    }
    for (;;) {
      Parcel parcel = spare_.try_pop().value_or(Parcel());
      if (warm_events_.capacity() > 0) parcel.batch.events = std::exchange(warm_events_, {});
      if (!read(parcel.batch) || !deliver(std::move(parcel))) return;
    }
  }

  // Copies what it reads, so that it holds neither the input nor what `--since` passes over.
  std::vector<formats::Batch> survey() {
    std::vector<formats::Batch> copies;
    SurveyExtent extent(options_);
    for (formats::Batch batch; !extent.is_reached() && read(batch);) {
      for (const formats::Event& event : batch.events) {
        if (copies.empty() || copies.back().full()) copies.emplace_back();
        copies.back().events.push_back(event);
        copies.back().detach();
        extent.add(event);
      }
    }
    std::vector<const formats::Event*> events;
    for (const formats::Batch& copy : copies) {
      for (const formats::Event& event : copy.events) events.push_back(&event);
    }
    events.resize(extent.messages());
    filter_.survey(events);
    return copies;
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
    return ready_.push(std::move(parcel)) && !(options_.limit && reached_limit_);
  }

  void prepare(Parcel& parcel, Parcels::Party party) {
    reached_limit_ = !filter_.select(parcel.batch, parcel.demand);
    // Demands hold copies of their events, so the next batch can reuse memory that is in the cache.
    if (party == Parcels::Party::kProducer) warm_events_.swap(parcel.batch.events);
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
  std::vector<formats::Event> warm_events_;
  bool in_range_ = true;
  size_t known_damage_ = 0;
  bool partial_ = false;
  std::exception_ptr failure_;

  // Of whichever thread prepares a parcel
  LookupFilter filter_;
  bool reached_limit_ = false;

  // With a limit, reading must end at the same place in every run, since its skips are reported.
  Parcels ready_{options_.limit ? Parcels::Sharing::kProducerAlone : Parcels::Sharing::kEitherSide,
                 [this](Parcel& parcel, Parcels::Party party) { prepare(parcel, party); }};
  formats::Channel<Parcel> spare_{2 * Parcels::kCapacity, 1};
  std::optional<Parcel> current_;
  std::thread thread_;
};

Traffic::Traffic(const TrafficOptions& options, TtlRecovery* ttls)
    : pipeline_(std::make_unique<Pipeline>(options, ttls)) {}

Traffic::~Traffic() = default;

LookupBatch Traffic::next() {
  return pipeline_->next();
}

void Traffic::check_inputs() const {
  pipeline_->check_inputs();
}

std::optional<double> Traffic::share_read() const {
  return pipeline_->share_read();
}

TrafficSummary Traffic::finish() {
  return pipeline_->finish();
}

TrafficSummary read_lookups(const TrafficOptions& options, const ProgressListener& progress,
                            const std::function<void(LookupBatch)>& consume, TtlRecovery* ttls) {
  Traffic traffic(options, ttls);
  uint64_t lookups = 0;
  for (LookupBatch demands = traffic.next(); !demands.empty(); demands = traffic.next()) {
    try {
      consume(demands);
    } catch (...) {
      traffic.check_inputs();
      throw;
    }
    lookups += demands.size();
    if (progress) progress(lookups, traffic.share_read());
  }
  return traffic.finish();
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
