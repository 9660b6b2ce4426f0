// The worked example of docs/layouts.md: each answer is kept as a compressed DNS message.
//
//   | key | message size: 2 | message |
#include "cache/layout/layout.h"

namespace dnscachesim::cache {
namespace {

class WholeMessage final : public Layout {
 public:
  EntrySize stage(const Key& key, const wire::Answer& answer, uint32_t /*expiry*/) override {
    uint32_t least_ttl = UINT32_MAX;
    for (const wire::Record& record : answer.records) least_ttl = std::min(least_ttl, record.ttl);

    builder_.begin(0,
                   (answer.rcode & 0xF) | (answer.authentic_data ? wire::flag::kAuthenticData : 0));
    builder_.add_question(key.name(), key.fields().type);
    for (wire::Record record : answer.records) {
      record.ttl -= least_ttl;
      builder_.add(record);
    }
    builder_.add_opt(0, false, answer.rcode);
    for (const wire::ExtendedError& error : answer.errors) builder_.add_extended_error(error);
    key_.assign(key.bytes().begin(), key.bytes().end());
    return {.body = static_cast<uint32_t>(key_.size() + 2 + builder_.bytes().size())};
  }

  void commit(uint8_t* body) override {
    const Bytes message = builder_.bytes();
    put_bytes(put_be16(put_bytes(body, key_), static_cast<uint16_t>(message.size())), message);
  }

  bool holds(const uint8_t* body, const Key& key) const override {
    return same_bytes({body, decode_key(body).end}, key.bytes());
  }

  Key key(const uint8_t* body, KeyBuffer& /*scratch*/) const override { return Key::at(body); }

  void write(uint8_t* body, uint32_t seconds_left, ResponseWriter& out) override {
    const wire::Answer answer = answer_in(body);
    out.start(answer.rcode, answer.authentic_data);
    for (wire::Record record : answer.records) {
      record.ttl += seconds_left;
      out.add(record);
    }
    for (const wire::ExtendedError& error : answer.errors) out.add_error(error);
  }

  EntryAccount account(const uint8_t* body) const override {
    const Key key = Key::at(body);
    EntryAccount account{.type = key.fields().type, .payload_bytes = key.name().size()};
    for (const wire::Record& record : answer_in(body).records) {
      account.payload_bytes += record.data.size();
    }
    account.parts = {
        .keys = key.bytes().size(), .record_data = message_in(body).size(), .entry_overhead = 2};
    account.body_bytes = account.parts.total();
    return account;
  }

 private:
  static Bytes message_in(const uint8_t* body) {
    const uint8_t* size = decode_key(body).end;
    return {size + 2, load_be16(size)};
  }

  wire::Answer answer_in(const uint8_t* body) const {
    wire::Message message;
    if (message.parse(message_in(body)) != wire::ParseError::kNone) std::abort();
    return reader_.read(message, message.qname());
  }

  wire::MessageBuilder builder_;
  std::vector<uint8_t> key_;
  mutable wire::AnswerReader reader_;
};

}  // namespace

std::unique_ptr<Layout> make_whole_message() {
  return std::make_unique<WholeMessage>();
}

}  // namespace dnscachesim::cache
