#include "formats/merge/merger.h"

#include <limits>
#include <system_error>
#include <utility>

#include "formats/input/file_source.h"
#include "formats/open.h"

namespace dnscachesim::formats {
namespace {

constexpr int64_t kAtOnce = std::numeric_limits<int64_t>::min();
constexpr size_t kMostAmple = 8;  // inputs that are open at once, with up to 10 MiB each

}  // namespace

void Merger::add_files(const std::vector<InputFile>& files) {
  for (const InputFile& file : files) {
    if (control_.stopped()) return;
    const bool needs_look = file.size && (files.size() > 1 || file.found);
    if (const std::optional<int64_t> start = needs_look ? start_of(file) : kAtOnce) {
      waiting_.push_back({file.path, *start});
    }
  }
  if (waiting_.empty() && !context_.log.strays.empty())
    throw std::runtime_error(context_.log.strays.front());
  std::ranges::stable_sort(waiting_, {}, &Waiting::start_ns);
}

// Empty for a file that is to be left out.
std::optional<int64_t> Merger::start_of(const InputFile& file) {
  ReadControl control;
  control.interrupted = control_.interrupted;
  ReadLog log{.year_anchor = context_.log.year_anchor};
  ReadContext context(context_.options, log);
  std::unique_ptr<Reader> reader;
  try {
    reader = open_reader(open_file(file.path, control), context);
  } catch (const std::system_error&) {
    throw;
  } catch (const std::runtime_error& error) {
    if (!file.found && dynamic_cast<const EmptyInput*>(&error) == nullptr) throw;
    context_.log.strays.emplace_back(error.what());
    control_.bytes_done += file.size.value_or(0);
    return std::nullopt;
  }
  Batch batch;
  // A file with no message of its own may still continue a TCP stream.
  if (!TimedInput(std::move(reader), log).next(batch)) return context.decoder.time_ns();
  context_.log.year_anchor = log.year_anchor;
  return batch.events.front().time_ns;
}

void Merger::add_reader(std::unique_ptr<Reader> reader, std::string name) {
  repeats_.add_input(std::move(name));
  context_.log.formats.insert(reader->format());
  auto cursor = std::make_unique<Cursor>(Cursor{{std::move(reader), context_.log}, inputs_read_++});
  if (!cursor->input.next(cursor->batch)) return;
  open_.push_back(std::move(cursor));
  std::ranges::push_heap(open_, is_later);
}

bool Merger::next(Batch& batch) {
  batch.clear();
  if (std::exchange(passed_whole_batch_, false)) advance(0);
  while (!batch.full()) {
    open_due_files();
    if (open_.empty()) {
      context_.decoder.finish(batch);
      break;
    }
    std::ranges::pop_heap(open_, is_later);
    Cursor& earliest = *open_.back();
    if (may_pass_whole_batch()) {
      if (!batch.events.empty()) break;
      std::swap(batch, earliest.batch);
      passed_whole_batch_ = true;  // reading on now would push this batch out of the cache
      break;
    }
    if (const Event& event = earliest.batch.events[earliest.index];
        !repeats_.is_copy(event, earliest.rank)) {
      batch.events.emplace_back(event).message =
          event.message.moved_to(batch.keep(event.message.bytes()).data());
    }
    advance(1);
  }
  return !batch.events.empty();
}

void Merger::open_due_files() {
  while (!waiting_.empty() && !control_.stopped() &&
         (open_.empty() || waiting_.front().start_ns < open_.front()->key().first)) {
    ByteStream stream = open_file(waiting_.front().path, control_,
                                  open_.size() < kMostAmple ? Buffers::kAmple : Buffers::kFrugal);
    std::string name = stream.name();
    add_reader(open_reader(std::move(stream), context_), std::move(name));
    waiting_.pop_front();
  }
}

// While inputs do not overlap, their batches pass through with no copying.
bool Merger::may_pass_whole_batch() const {
  if (open_.size() != 1 || open_[0]->index != 0) return false;
  return waiting_.empty() || std::ranges::all_of(open_[0]->batch.events, [&](const Event& event) {
           return event.time_ns < waiting_.front().start_ns;
         });
}

// Moves on the cursor at the back, and returns it to the heap unless its input has ended.
void Merger::advance(size_t events) {
  Cursor& cursor = *open_.back();
  cursor.index += events;
  if (cursor.index == cursor.batch.events.size()) {
    cursor.index = 0;
    if (!cursor.input.next(cursor.batch)) {
      open_.pop_back();
      return;
    }
  }
  std::ranges::push_heap(open_, is_later);
}

}  // namespace dnscachesim::formats
