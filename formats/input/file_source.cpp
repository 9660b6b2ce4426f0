#include "formats/input/file_source.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "formats/input/chunk_source.h"
#include "formats/input/mapping.h"

namespace dnscachesim::formats {
namespace {

constexpr uint64_t kWindowSize = uint64_t{8} << 20;
constexpr uint64_t kWindowAlignment = uint64_t{64} << 10;  // the largest page size in use
constexpr uint64_t kSmallestMappedFile = uint64_t{1} << 20;
constexpr int kPipeSize = 1 << 20;

class File {
 public:
  explicit File(const std::string& path)
      : name_(path == "-" ? "standard input" : path),
        descriptor_(path == "-" ? dup(STDIN_FILENO)
                                : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (descriptor_ < 0) fail();
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { close(descriptor_); }

  const std::string& name() const { return name_; }
  int descriptor() const { return descriptor_; }

  /// 0 for anything but a regular file.
  uint64_t size() const {
    struct stat status {};
    if (fstat(descriptor_, &status) != 0) fail();
    return S_ISREG(status.st_mode) ? static_cast<uint64_t>(status.st_size) : 0;
  }

  void require_size(uint64_t least) const {
    if (size() < least)
      throw std::runtime_error(name_ + ": the file shrank while it was being read");
  }

  [[noreturn]] void fail() const { throw std::system_error(errno, std::generic_category(), name_); }

 private:
  std::string name_;
  int descriptor_;
};

class MappedSource final : public BlockSource {
 public:
  MappedSource(std::unique_ptr<File> file, ReadControl& control)
      : file_(std::move(file)), control_(control), size_(file_->size()) {}

  Block next(Bytes unread) override {
    file_->require_size(size_);
    if (end_ == size_ || control_.stopped()) return {};
    const uint64_t begin = end_ - unread.size();
    const uint64_t aligned = begin - begin % kWindowAlignment;
    // The first window is small, so that a glance at a file is cheap.
    const uint64_t end =
        std::min(size_, end_ == 0 ? kSmallestMappedFile : end_ - end_ % kWindowSize + kWindowSize);
    const auto window =
        Mapping::map(file_->descriptor(), aligned, end - aligned, control_.input_shrank);
    if (!window) throw std::system_error(ENOMEM, std::generic_category(), file_->name());
    control_.bytes_done += end - end_;
    end_ = end;
    return {window->bytes().subspan(begin - aligned), window};
  }

  // What looks like damage in a file that shrank is its missing part, read as zeroes.
  std::string damage() const override {
    file_->require_size(size_);
    return {};
  }

 private:
  std::unique_ptr<File> file_;
  ReadControl& control_;
  uint64_t size_;
  uint64_t end_ = 0;  // of the last window
};

class CopyingProducer final : public Producer {
 public:
  CopyingProducer(std::unique_ptr<File> file, ReadControl& control)
      : file_(std::move(file)), control_(control), size_(file_->size()) {}

  size_t fill(std::span<uint8_t> out) override {
    size_t filled = 0;
    while (filled < out.size() && wait_for_bytes()) {
      const ssize_t got = read(file_->descriptor(), &out[filled], out.size() - filled);
      if (got == 0) break;
      if (got < 0 && errno != EINTR && errno != EAGAIN) file_->fail();
      if (got > 0) filled += static_cast<size_t>(got);
    }
    if (filled < out.size()) file_->require_size(size_);
    control_.bytes_done += filled;
    return filled;
  }

  void cancel() override { cancelled_ = true; }

 private:
  bool wait_for_bytes() const {
    pollfd request{.fd = file_->descriptor(), .events = POLLIN};
    while (!cancelled_ && !control_.stopped()) {
      if (poll(&request, 1, kStopCheckMilliseconds) > 0) return true;
    }
    return false;
  }

  std::unique_ptr<File> file_;
  ReadControl& control_;
  uint64_t size_;
  std::atomic<bool> cancelled_ = false;
};

bool is_worth_mapping(const File& file, ReadControl& control) {
  return file.size() >= kSmallestMappedFile && lseek(file.descriptor(), 0, SEEK_CUR) == 0 &&
         Mapping::map(file.descriptor(), 0, 1, control.input_shrank) != nullptr;
}

}  // namespace

ByteStream open_file(const std::string& path, ReadControl& control, Buffers buffers) {
  auto file = std::make_unique<File>(path);
  const std::string name = file->name();
  // Both are hints, and each fails harmlessly on the other kind of input.
  posix_fadvise(file->descriptor(), 0, 0, POSIX_FADV_SEQUENTIAL);
  fcntl(file->descriptor(), F_SETPIPE_SZ, kPipeSize);
  if (buffers == Buffers::kAmple && is_worth_mapping(*file, control)) {
    return {name, std::make_unique<MappedSource>(std::move(file), control)};
  }
  return chunks_of(name, std::make_unique<CopyingProducer>(std::move(file), control), buffers,
                   false);
}

}  // namespace dnscachesim::formats
