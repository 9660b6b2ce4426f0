#include "formats/open.h"

#include "formats/capture/record_reader.h"
#include "formats/input/decompress.h"
#include "formats/log/open_log.h"
#include "formats/log/pihole_database.h"

namespace dnscachesim::formats {
namespace {

// A format that is recognised only so that the message can say what to do.
struct Foreign {
  size_t offset;
  std::string_view magic;
  std::string_view advice;
};

constexpr auto kForeignFormats = std::to_array<Foreign>({
    {1, "eC-DNS", "C-DNS is not supported; turn it into pcap with the compactor's inspector"},
    {257, "ustar", "it is a tar archive; unpack it and give the folder"},
    {0, "PK\x03\x04", "it is a zip archive; unpack it and give the folder"},
    {0, "snoop", "snoop captures are not supported; turn it into pcapng with editcap"},
    {0, "GMBU", "Network Monitor captures are not supported; turn it into pcapng with editcap"},
});

void refuse_foreign_format(ByteStream& stream) {
  for (const Foreign& format : kForeignFormats) {
    if (stream.ensure(format.offset + format.magic.size()) &&
        as_text(stream.available()).substr(format.offset).starts_with(format.magic)) {
      throw std::runtime_error(stream.name() + ": " + std::string(format.advice));
    }
  }
}

// Null if the format is unknown.
std::unique_ptr<Reader> reader_for(ByteStream& stream, ReadContext& context) {
  for (const auto open : {open_pcap, open_pcapng, open_dnstap}) {
    if (std::unique_ptr<Reader> reader = open(stream, context)) return reader;
  }
  refuse_foreign_format(stream);
  if (std::unique_ptr<Reader> reader = open_pihole_database(stream, context.options, context.log))
    return reader;
  return open_log(stream, context.options, context.log);
}

// Owns the stream that a format's reader borrows, and reports the stream's own damage.
class StreamReader final : public Reader {
 public:
  StreamReader(ByteStream stream, ReadContext& context)
      : stream_(decompressed(std::move(stream))), log_(context.log) {
    if (stream_.ensure(1)) reader_ = reader_for(stream_, context);
    if (!reader_) refuse();
  }

  bool read(Batch& batch) override {
    const size_t known = log_.damage.size();
    if (reader_->read(batch)) return true;
    if (const std::string damage = stream_.damage(); !damage.empty()) {
      log_.damage.resize(known);  // a record that is cut short is only its symptom
      log_.damage.push_back(stream_.name() + ": " + damage);
    }
    return false;
  }

  std::string format() const override { return reader_->format(); }

 private:
  [[noreturn]] void refuse() const {
    const std::string prefix = stream_.name() + ": ";
    if (const std::string damage = stream_.damage(); !damage.empty())
      throw std::runtime_error(prefix + damage);
    if (stream_.offset() + stream_.available().size() == 0)
      throw EmptyInput(prefix + "it is empty");
    throw std::runtime_error(prefix +
                             "it is not pcap, pcapng, dnstap or a known kind of query log");
  }

  ByteStream stream_;
  ReadLog& log_;
  std::unique_ptr<Reader> reader_;
};

}  // namespace

std::unique_ptr<Reader> open_reader(ByteStream stream, ReadContext& context) {
  return std::make_unique<StreamReader>(std::move(stream), context);
}

}  // namespace dnscachesim::formats
