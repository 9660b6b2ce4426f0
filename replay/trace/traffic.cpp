#include "replay/trace/traffic.h"

#include <thread>

#include "formats/input/channel.h"
#include "formats/merge/merger.h"
#include "replay/trace/diagnosis.h"
#include "replay/trace/live_traffic.h"
#include "replay/trace/relay.h"
#include "replay/trace/survey.h"
#include "replay/trace/time_range.h"
#include "replay/trace/timing/query_order.h"

namespace dnscachesim::replay {
namespace {

// A batch, and once it is prepared, the lookups in it.
struct Parcel {
  formats::Batch batch;
  LookupList lookups;
};

uint64_t total_size(const std::vector<formats::InputFile>& files) {
  uint64_t total = 0;
  for (const formats::InputFile& file : files) {
    if (!file.size) return 0;
    total += *file.size;
  }
  return total;
}

// Throws if `answers_from` holds no answer to learn.
LearnedAnswers learn_answers(const TrafficOptions& options) {
  LearnedAnswers learned;
  if (options.answers_from.empty()) return learned;
  const TrafficOptions source{.inputs = options.answers_from,
                              .read = {.ports = options.read.ports},
                              .strict = options.strict,
                              .stop = options.stop};
  const TrafficSummary summary = read_lookups(source, {}, [&](LookupBatch batch) {
    for (const Lookup& lookup : batch) {
      const bool has_ttls = lookup.event.detail <= formats::Detail::kTtls;
      if (has_ttls && !lookup.ttl_is_assumed) learned.learn(lookup.event.message);
    }
  });
  if (summary.partial) return learned;
  summary.require_lookups();
  if (learned.empty()) {
    throw std::runtime_error(options.answers_from.front() +
                             ": it has no answers with TTLs; give --answers-from a capture");
  }
  return learned;
}

// Reads files, on a thread of its own.
class Pipeline {
 public:
  Pipeline(const TrafficOptions& options, TtlRecovery* ttls)
      : options_(options),
        files_(formats::find_input_files(options.inputs)),
        bytes_total_(total_size(files_)),
        filter_(options_, learn_answers(options), ttls) {
    if (files_.empty()) throw std::invalid_argument("there is no input");
    control_.interrupted = options.stop;
    thread_ = std::thread([this] { run(); });
  }
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline() { stop(); }

  // Empty at the end. Valid until the next call.
  LookupBatch next() {
    if (options_.query_use == QueryUse::kTimed) return next_by_query_time();
    if (!held_.empty()) release_oldest();
    return hold_another() ? held_.back().lookups.all() : LookupBatch();
  }

  // Of the inputs' bytes as stored. Empty if their size is unknown, as for a pipe.
  std::optional<double> share_read() const {
    if (bytes_total_ == 0) return std::nullopt;
    return std::min(1.0,
                    static_cast<double>(control_.bytes_done) / static_cast<double>(bytes_total_));
  }

  // The lost bytes of an input that has shrunk read as zeroes, which can make any work on them
  // fail.
  void check_inputs() const {
    if (control_.input_shrank) throw std::runtime_error("an input shrank while it was being read");
  }

  TrafficSummary finish() {
    stop();
    rethrow_failure();
    return summary_of(options_, log_, filter_, merger_.inputs_read(), partial_);
  }

 private:
  using Parcels = Relay<Parcel>;

  LookupBatch next_by_query_time() {
    for (;;) {
      while (held_.size() > order_.batches_held()) release_oldest();
      while (!order_.can_release() && hold_another()) order_.add(held_.back().lookups.all());
      if (held_.empty()) return {};
      if (const LookupBatch lookups = order_.release(); !lookups.empty()) return lookups;
    }
  }

  // False at the end of the input.
  bool hold_another() {
    while (std::optional<Parcel> parcel = ready_.pop()) {
      if (!parcel->lookups.sightings().empty()) options_.on_sightings(parcel->lookups.sightings());
      if (parcel->lookups.all().empty()) {
        spare_.try_push(std::move(*parcel));
        continue;
      }
      held_.push_back(std::move(*parcel));
      return true;
    }
    stop();
    rethrow_failure();
    return false;
  }

  void release_oldest() {
    spare_.try_push(std::move(held_.front()));
    held_.pop_front();
  }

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
      merger_.add_files(files_);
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

  std::vector<formats::Batch> survey() {
    Survey survey(options_.limit);
    for (formats::Batch batch; !survey.is_complete() && read(batch);) survey.add(batch);
    return survey.conclude(filter_);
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
    // A parcel that waits for late responses must not keep blocks of input alive.
    if (options_.query_use == QueryUse::kTimed) batch.detach();
    in_range_ = range_.apply(batch.events, log_.skipped);
    return more;
  }

  // False when no more is wanted.
  bool deliver(Parcel parcel) {
    return ready_.push(std::move(parcel)) && !(options_.limit && reached_limit_);
  }

  void prepare(Parcel& parcel, Parcels::Party party) {
    reached_limit_ = !filter_.select(parcel.batch, parcel.lookups);
    // Lookups hold copies of their events, so the next batch can reuse memory that is in the cache.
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

  // The caller's
  std::deque<Parcel> held_;
  QueryOrder order_;
  std::thread thread_;
};

}  // namespace

TrafficSummary read_lookups(const TrafficOptions& options, const ProgressListener& progress,
                            const std::function<void(LookupBatch)>& consume, TtlRecovery* ttls) {
  uint64_t lookups = 0;
  if (options.is_live()) {
    LookupFilter filter(options, learn_answers(options), ttls);
    return read_live(options, filter, [&](LookupBatch batch) {
      consume(batch);
      if (progress) progress(lookups += batch.size(), std::nullopt);
    });
  }
  Pipeline traffic(options, ttls);
  for (LookupBatch batch = traffic.next(); !batch.empty(); batch = traffic.next()) {
    try {
      consume(batch);
    } catch (...) {
      traffic.check_inputs();
      throw;
    }
    lookups += batch.size();
    if (progress) progress(lookups, traffic.share_read());
  }
  return traffic.finish();
}

std::vector<std::string> expand_inputs(const std::vector<std::string>& inputs) {
  std::vector<std::string> paths;
  for (formats::InputFile& file : formats::find_input_files(inputs))
    paths.push_back(std::move(file.path));
  return paths;
}

}  // namespace dnscachesim::replay
