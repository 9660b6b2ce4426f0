// Any number of inputs as one stream of events in time order.
#pragma once

#include "formats/capture/link.h"
#include "formats/input/control.h"
#include "formats/merge/input_files.h"
#include "formats/merge/repeats.h"
#include "formats/merge/timed_input.h"

namespace dnscachesim::formats {

/// A file is open only while the stream is inside its span of time. Events of one input keep their
/// order. Batches must be cleared before `control` goes away.
class Merger {
 public:
  Merger(ReadContext& context, ReadControl& control) : context_(context), control_(control) {}

  /// With several files, looks into each to learn when it starts.
  void add_files(const std::vector<InputFile>& files);
  void add_reader(std::unique_ptr<Reader> reader, std::string name);

  /// Replaces the contents of `batch` with at least one event. False at the end.
  bool next(Batch& batch);

  /// Inputs that have been opened for reading.
  size_t inputs_read() const { return inputs_read_; }

 private:
  struct Waiting {
    std::string path;
    int64_t start_ns = 0;
  };

  struct Cursor {
    TimedInput input;
    size_t rank = 0;  // breaks ties in time
    Batch batch;
    size_t index = 0;

    std::pair<int64_t, size_t> key() const { return {batch.events[index].time_ns, rank}; }
  };

  static bool is_later(const std::unique_ptr<Cursor>& a, const std::unique_ptr<Cursor>& b) {
    return a->key() > b->key();
  }

  std::optional<int64_t> start_of(const InputFile& file);
  void open_due_files();
  bool may_pass_whole_batch() const;
  void advance(size_t events);

  ReadContext& context_;
  ReadControl& control_;
  std::deque<Waiting> waiting_;                // by start
  std::vector<std::unique_ptr<Cursor>> open_;  // a heap, with the earliest event on top
  Repeats repeats_{context_.log};
  size_t inputs_read_ = 0;
  bool passed_whole_batch_ = false;
};

}  // namespace dnscachesim::formats
