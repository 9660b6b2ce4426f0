#include "formats/input/chunk_source.h"

#include <algorithm>
#include <thread>

#include "formats/input/channel.h"

namespace dnscachesim::formats {
namespace {

// Chunks start small, so that a glance at a file is cheap, and double up to the full size.
constexpr size_t kFirstChunkSize = size_t{16} << 10;
constexpr size_t kFullChunkSize = size_t{512} << 10;
constexpr size_t kFrugalChunkSize = size_t{32} << 10;
constexpr size_t kHeadroom = size_t{16} << 10;  // before each chunk, for the last one's unread tail
constexpr size_t kChunksAhead = 6;
constexpr size_t kSpareBuffers = 64;

// Full-sized buffers come back here when their last view is gone, already paged in.
class BufferPool : public std::enable_shared_from_this<BufferPool> {
 public:
  using Storage = uint8_t[];  // NOLINT(*-avoid-c-arrays): a vector would zero it

  std::shared_ptr<uint8_t> take(size_t size) {
    const bool pooled = size == kHeadroom + kFullChunkSize;
    std::unique_ptr<Storage> buffer;
    if (pooled) buffer = spare_.try_pop().value_or(nullptr);
    if (!buffer) buffer = std::make_unique_for_overwrite<Storage>(size);
    return {buffer.release(), [pooled, home = weak_from_this()](uint8_t* bytes) {
              std::unique_ptr<Storage> used(bytes);
              if (const auto pool = home.lock(); pool && pooled)
                pool->spare_.try_push(std::move(used));
            }};
  }

 private:
  Channel<std::unique_ptr<Storage>> spare_{kSpareBuffers, 1};
};

struct Chunk {
  std::shared_ptr<uint8_t> buffer;  // the headroom, then `size` bytes
  size_t size = 0;
  bool is_last = false;
};

class ChunkSource final : public BlockSource {
 public:
  ChunkSource(std::unique_ptr<Producer> producer, size_t most_size, bool read_ahead)
      : producer_(std::move(producer)), most_size_(most_size), read_ahead_(read_ahead) {}

  ~ChunkSource() override {
    if (!thread_.joinable()) return;
    ready_.close();
    producer_->cancel();
    thread_.join();
  }

  Block next(Bytes unread) override {
    if (ended_) return {};
    const Chunk chunk = next_chunk();
    ended_ = chunk.is_last;
    uint8_t* fresh = chunk.buffer.get() + kHeadroom;
    const size_t size = unread.size() + chunk.size;
    if (unread.size() <= kHeadroom) {
      put_bytes(fresh - unread.size(), unread);
      return {{fresh - unread.size(), size}, chunk.buffer};
    }
    const std::shared_ptr<uint8_t> joined = pool_->take(size);
    put_bytes(put_bytes(joined.get(), unread), {fresh, chunk.size});
    return {{joined.get(), size}, joined};
  }

  void cancel() override { producer_->cancel(); }
  std::string damage() const override { return ended_ ? producer_->damage() : std::string(); }

 private:
  Chunk next_chunk() {
    if (!read_ahead_ || chunk_size_ < kFullChunkSize) {
      Chunk chunk = produce();
      chunk_size_ = std::min(2 * chunk_size_, most_size_);
      return chunk;
    }
    if (!thread_.joinable()) thread_ = std::thread([this] { produce_all(); });
    std::optional<Chunk> chunk = ready_.pop();
    if (!chunk) std::rethrow_exception(failure_);
    return std::move(*chunk);
  }

  Chunk produce() {
    Chunk chunk{pool_->take(kHeadroom + chunk_size_)};
    chunk.size = producer_->fill({chunk.buffer.get() + kHeadroom, chunk_size_});
    chunk.is_last = chunk.size < chunk_size_;
    return chunk;
  }

  void produce_all() {
    try {
      for (bool more = true; more;) {
        Chunk chunk = produce();
        more = !chunk.is_last;
        if (!ready_.push(std::move(chunk))) break;
      }
    } catch (...) {
      failure_ = std::current_exception();
    }
    ready_.close();
  }

  std::unique_ptr<Producer> producer_;
  size_t most_size_;
  bool read_ahead_;
  std::shared_ptr<BufferPool> pool_ = std::make_shared<BufferPool>();
  size_t chunk_size_ = kFirstChunkSize;
  bool ended_ = false;
  Channel<Chunk> ready_{kChunksAhead, 2};
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace

ByteStream chunks_of(std::string name, std::unique_ptr<Producer> producer, Buffers buffers,
                     bool read_ahead) {
  const size_t size = buffers == Buffers::kAmple ? kFullChunkSize : kFrugalChunkSize;
  return {std::move(name), std::make_unique<ChunkSource>(std::move(producer), size, read_ahead),
          buffers};
}

}  // namespace dnscachesim::formats
