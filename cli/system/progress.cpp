#include "cli/system/progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>

#include "cli/base/text.h"
#include "cli/report/json.h"
#include "cli/report/unit.h"

namespace dnscachesim::cli {
namespace {

constexpr std::chrono::milliseconds kFirstDraw{500};
constexpr std::chrono::milliseconds kRedraw{200};
constexpr const char* kEraseLine = "\r\x1b[K";

}  // namespace

Progress::Progress(std::string activity, std::string noun)
    : activity_(std::move(activity)),
      noun_(std::move(noun)),
      terminal_(Terminal::of(STDERR_FILENO)),
      start_(Clock::now()),
      next_draw_(start_ + kFirstDraw) {}

Progress::~Progress() {
  if (drawn_) std::fputs(kEraseLine, stderr);
}

void Progress::update(uint64_t done, std::optional<double> fraction) {
  if (!terminal_.interactive) return;
  const Clock::time_point now = Clock::now();
  const std::lock_guard lock(mutex_);
  if (now < next_draw_) return;
  next_draw_ = now + kRedraw;

  const double seconds = std::chrono::duration<double>(now - start_).count();
  std::string line = fmt::format("{}: {} {}, {}", activity_, show(done), noun_,
                                 show(static_cast<double>(done) / seconds, Unit::kPerSecond));
  if (fraction && *fraction > 0 && *fraction <= 1) {
    const double left = std::ceil(seconds * (1 - *fraction) / *fraction);
    line += fmt::format(", {:.0f}%, {} left", 100 * *fraction, show(left, Unit::kSeconds));
  }
  // A line that wrapped could not be erased.
  std::fputs((kEraseLine + wrapped(printable(line), terminal_.width - 1).front()).c_str(), stderr);
  drawn_ = true;
}

}  // namespace dnscachesim::cli
