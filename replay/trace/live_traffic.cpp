#include "replay/trace/live_traffic.h"

#include "formats/capture/live.h"
#include "formats/merge/timed_input.h"
#include "formats/socket/socket_reader.h"
#include "replay/trace/diagnosis.h"
#include "replay/trace/survey.h"
#include "replay/trace/time_range.h"
#include "replay/trace/timing/query_order.h"

namespace dnscachesim::replay {
namespace {

using WallClock = std::chrono::steady_clock;

constexpr std::chrono::seconds kLongestSurvey{5};
// No response is still to come for a query of so long ago: a client's patience has run out, and a
// resolver has emptied its dnstap buffer.
constexpr auto kLongestHold = kClientPatience + std::chrono::seconds(2);

// An input that states a client side is replayed from that, whatever else it holds.
bool settles_side(const formats::Event& event) {
  return event.side == formats::Side::kClient && is_lookup(event);
}

class LiveTraffic {
 public:
  LiveTraffic(const TrafficOptions& options, LookupFilter& filter,
              const std::function<void(LookupBatch)>& consume)
      : options_(options), filter_(filter), consume_(consume) {}

  TrafficSummary run() {
    for (formats::Batch& batch : survey()) {
      if (reached_limit_) break;
      parcel_.batch = std::move(batch);
      pass_on();
    }
    while (!reached_limit_ && read(parcel_.batch)) pass_on();
    while (!held_.empty()) release_oldest();
    return summary();
  }

 private:
  // Lookups, and the batch that they borrow from.
  struct Parcel {
    formats::Batch batch;
    LookupList lookups;
    WallClock::time_point held_since;
  };

  std::unique_ptr<formats::Reader> open() {
    std::unique_ptr<formats::Reader> reader =
        options_.interface.empty()
            ? formats::open_socket(options_.socket, options_.duration_seconds, context_, control_)
            : formats::open_live(options_.interface, options_.duration_seconds, context_, control_);
    log_.formats.insert(reader->format());
    return reader;
  }

  std::vector<formats::Batch> survey() {
    Survey survey(options_.limit);
    auto deadline = WallClock::time_point::max();
    for (formats::Batch batch;
         !survey.is_complete() && WallClock::now() < deadline && read(batch);) {
      survey.add(batch);
      if (std::ranges::any_of(batch.events, settles_side)) break;
      if (!batch.events.empty()) deadline = std::min(deadline, WallClock::now() + kLongestSurvey);
    }
    return survey.conclude(filter_);
  }

  // False at the end. The batch is empty if nothing has come for a moment.
  bool read(formats::Batch& batch) {
    if (!in_range_ || input_.has_ended()) return false;
    report_if_due();
    input_.next(batch);
    if (options_.strict && !log_.damage.empty()) throw std::runtime_error(log_.damage.front());
    in_range_ = range_.apply(batch.events, log_.skipped);
    return true;
  }

  void report_if_due() {
    if (!options_.interim.report || WallClock::now() < next_report_) return;
    options_.interim.report(summary());
    next_report_ = WallClock::now() + options_.interim.interval;
  }

  void pass_on() {
    const bool is_idle = parcel_.batch.events.empty();
    if (!is_idle) select();
    while (order_.can_release() || (is_idle && has_held_too_long())) release_oldest();
  }

  void select() {
    LookupList& lookups = parcel_.lookups;
    reached_limit_ = !filter_.select(parcel_.batch, lookups);
    if (!lookups.sightings().empty()) options_.on_sightings(lookups.sightings());
    if (lookups.all().empty()) return;
    if (options_.query_use != QueryUse::kTimed) return consume_(lookups.all());
    parcel_.held_since = WallClock::now();
    order_.add(held_.emplace_back(std::exchange(parcel_, {})).lookups.all());
  }

  bool has_held_too_long() const {
    return !held_.empty() && WallClock::now() - held_.front().held_since > kLongestHold;
  }

  void release_oldest() {
    if (const LookupBatch lookups = order_.release(); !lookups.empty()) consume_(lookups);
    parcel_ = std::move(held_.front());  // for its memory
    held_.pop_front();
  }

  TrafficSummary summary() const {
    return summary_of(options_, log_, filter_, 1, control_.was_interrupted());
  }

  const TrafficOptions& options_;
  LookupFilter& filter_;
  const std::function<void(LookupBatch)>& consume_;

  formats::ReadControl control_{options_.stop};
  formats::ReadLog log_;
  formats::ReadContext context_{options_.read, log_};
  formats::TimedInput input_{open(), log_};
  TimeRange range_{options_};
  bool in_range_ = true;
  bool reached_limit_ = false;
  WallClock::time_point next_report_ = WallClock::time_point::min();

  Parcel parcel_;
  std::deque<Parcel> held_;  // by `order_`
  QueryOrder order_;
};

}  // namespace

TrafficSummary read_live(const TrafficOptions& options, LookupFilter& filter,
                         const std::function<void(LookupBatch)>& consume) {
  return LiveTraffic(options, filter, consume).run();
}

}  // namespace dnscachesim::replay
