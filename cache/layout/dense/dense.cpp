// The format of runs/format.h, with names in the code of label_code.h and data in those of
// data_code.h. A name's ending numbers an earlier suffix of the entry, from 1.
#include "cache/layout/dense/data_code.h"
#include "cache/layout/dense/label_code.h"
#include "cache/layout/runs/run_layout.h"
#include "cache/layout/runs/suffixes.h"

namespace dnscachesim::cache {
namespace {

using dense::Ending;
using runs::Cursor;
namespace type = wire::type;

static_assert(sizeof(KeyBuffer) >= wire::kMaxNameSize + dense::kOverrun);

// `out` is a `KeyBuffer`, or as large.
wire::Name take_question(const uint8_t*& in, uint8_t* out) {
  const size_t size = dense::take_labels(in, out).size;
  out[size] = 0;
  return wire::Name({out, size + 1});
}

// A lookup reads a key's name to find its entry, and needs it again to write the response.
class LastQuestion {
 public:
  wire::Name take(const uint8_t*& in) {
    const uint8_t* first = in;
    name_ = take_question(in, buffer_.data());
    coded_.assign(first, in);
    return name_;
  }

  // No coded name is a prefix of another.
  wire::Name take_again(const uint8_t*& in) {
    if (coded_.empty() || !same_bytes({in, coded_.size()}, coded_)) return take(in);
    in += coded_.size();
    return name_;
  }

 private:
  std::vector<uint8_t> coded_;
  KeyBuffer buffer_{};
  wire::Name name_;
};

class DenseWriter {
 public:
  uint8_t* put_key(uint8_t* out, const Key& key) {
    question_ = key.name();
    suffixes_.clear();
    out = dense::put_labels(out, question_.bytes().first(question_.size() - 1), dense::kRoot);
    return put_bytes(out, key.after_name());
  }

  uint8_t* put_name(uint8_t* out, wire::Name name) {
    if (suffixes_.size() == 0) suffixes_.add(question_, question_.size() - 1);
    const auto [labels, suffix] = suffixes_.split(name);
    suffixes_.add(name, labels.size());
    return dense::put_labels(out, labels, suffix ? static_cast<Ending>(*suffix + 1) : dense::kRoot);
  }

  static uint8_t* put_data(uint8_t* out, uint16_t type, Bytes data) {
    if (type == type::kA) return put_bytes(out, data);
    if (type == type::kAaaa) return dense::put_ipv6(out, data);
    return type == type::kTxt ? dense::put_text(out, data) : runs::put_sized(out, data);
  }
  static uint8_t* put_tail(uint8_t* out, uint16_t type, Bytes tail) {
    return type == type::kSoa ? dense::put_soa_numbers(out, tail)
                              : runs::put_tail(out, wire::shape_of(type), tail);
  }

 private:
  wire::Name question_;
  runs::Suffixes suffixes_{dense::kLastEnding};
};

class DenseReader {
 public:
  // No key is a prefix of another, and the arena lets this read past a shorter entry.
  bool starts_with(const uint8_t* in, const Key& key) {
    const wire::Name name = last_question_.take(in);
    return name == key.name() && same_bytes({in, key.after_name().size()}, key.after_name());
  }

  KeyFields take_key(Cursor& in) {
    question_ = last_question_.take_again(in.at);
    free_ = names_->data();
    suffixes_.clear();
    const DecodedKey key = decode_key(question_, in.at);
    in.at = key.end;
    return key.fields;
  }

  uint8_t* take_name(Cursor& in, uint8_t* out) {
    if (suffixes_.size() == 0) suffixes_.add(question_, question_.size() - 1);
    const auto [size, ending] = dense::take_labels(in.at, free_);
    const Bytes suffix = (ending == dense::kRoot ? wire::Name() : suffixes_[ending - 1]).bytes();
    if (size == 0) return put_bytes(out, suffix);
    const wire::Name name({free_, put_bytes(free_ + size, suffix)});
    if (suffixes_.size() < dense::kLastEnding) free_ += name.size();
    suffixes_.add(name, size);
    return put_bytes(out, name.bytes());
  }

  static Bytes take_data(Cursor& in, uint16_t type, uint8_t* scratch) {
    if (type == type::kA) return in.take(wire::address_size(type::kA));
    if (type == type::kAaaa) return {scratch, dense::take_ipv6(in, scratch)};
    return type == type::kTxt ? Bytes(scratch, dense::take_text(in, scratch))
                              : in.take(in.take_length());
  }
  static uint8_t* take_tail(Cursor& in, uint16_t type, uint8_t* out) {
    return type == type::kSoa ? dense::take_soa_numbers(in, out)
                              : put_bytes(out, in.take_tail(wire::shape_of(type)));
  }

 private:
  // For the names that have added a suffix, and the one that is being read.
  using Names = std::array<uint8_t, (dense::kLastEnding + 1) * sizeof(KeyBuffer)>;

  std::unique_ptr<Names> names_ = std::make_unique_for_overwrite<Names>();
  uint8_t* free_ = nullptr;
  LastQuestion last_question_;
  wire::Name question_;
  runs::Suffixes suffixes_{dense::kLastEnding};
};

class Dense final : public runs::RunLayout<DenseWriter, DenseReader> {
 public:
  Key key(const uint8_t* body, KeyBuffer& scratch) const override {
    const wire::Name name = take_question(body, scratch.data());
    const uint8_t* end = put_bytes(&scratch[name.size()], {body, decode_key(name, body).end});
    return {{scratch.data(), end}, name.size()};
  }
};

}  // namespace

std::unique_ptr<Layout> make_dense() {
  return std::make_unique<Dense>();
}

}  // namespace dnscachesim::cache
