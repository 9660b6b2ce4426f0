#include "cache/wire/message.h"

#include "cache/wire/answer.h"
#include "cache/wire/message_builder.h"
#include "support/catch.h"
#include "support/decoded.h"

using namespace dnscachesim;
using namespace dnscachesim::wire;
using namespace std::string_literals;

namespace {

std::vector<uint8_t> chain(const std::string& flags = "qr rd ra edns do") {
  return test::encode({.question = "WWW.Example.com. IN A",
                       .flags = flags,
                       .answer = {"www.example.com. 60 IN CNAME cdn.example.com.",
                                  "cdn.example.com. 20 IN A 192.0.2.1"},
                       .authority = {"example.com. 300 IN NS ns.example.com."}});
}

// A response to `a. A` with one record.
ParseError parse_with(const std::string& record) {
  const std::string bytes = "\0\0\x81\x80\0\1\0\1\0\0\0\0\1a\0\0\1\0\1"s + record;
  return Message().parse(as_bytes(bytes));
}

std::string record(const std::string& owner, char type, const std::string& data) {
  return owner + '\0' + type + "\0\1\0\0\0\x3c\0"s + static_cast<char>(data.size()) + data;
}

}  // namespace

TEST_CASE("a message gives up its question, flags and records") {
  const auto bytes = chain();
  Message message;
  REQUIRE(message.parse(bytes) == ParseError::kNone);
  CHECK(to_text(message.qname()) == "WWW.Example.com.");
  CHECK(message.qtype() == type::kA);
  CHECK(message.dnssec_ok());
  CHECK_FALSE(message.sole_rrset_ttl());

  NameBuffer folded;
  AnswerReader reader;
  const Answer answer = reader.read(message, fold_case(message.qname(), folded.data()));
  REQUIRE(answer.records.size() == 3);
  CHECK(to_text(answer.records[0].owner) == "www.example.com.");
  CHECK(to_text(Name(answer.records[0].data)) == "cdn.example.com.");
  CHECK(answer.records[1].ttl == 20);
  CHECK(answer.records[2].section == Section::kAuthority);
}

TEST_CASE("a message cut at any length is refused, unless it says that it is truncated") {
  const auto whole = chain();
  const auto truncated = chain("qr tc rd ra");
  const size_t question_end = kHeaderSize + 17 + 4;
  Message message;
  for (size_t size = 0; size < whole.size(); ++size) {
    CAPTURE(size);
    const std::vector<uint8_t> cut(whole.data(), whole.data() + size);
    CHECK(message.parse(cut) == ParseError::kCutShort);
  }
  for (size_t size = question_end; size < truncated.size(); ++size) {
    const std::vector<uint8_t> cut(truncated.data(), truncated.data() + size);
    REQUIRE(message.parse(cut) == ParseError::kNone);
    for (const RawRecord& kept : message.records())
      CHECK(kept.data.data() + kept.data.size() <= cut.data() + size);
  }
}

TEST_CASE("names and data are checked") {
  const std::string question = "\xc0\x0c";
  CHECK(parse_with(record(question, 1, "1234")) == ParseError::kNone);
  CHECK(parse_with(record(question, 1, "1234") + "padding") == ParseError::kNone);
  CHECK(parse_with(record(question, 5, "")) == ParseError::kNone);
  CHECK(parse_with(record(question, 1, "123")) == ParseError::kBadData);
  CHECK(parse_with(record(question, 5, "\1b")) == ParseError::kBadData);
  CHECK(parse_with(record(question, 5, question + "x")) == ParseError::kBadData);
  CHECK(parse_with(record(question, 6, question + question + "short")) == ParseError::kBadData);
  CHECK(parse_with(record("\xc0\x13", 1, "1234")) == ParseError::kBadName);  // points at itself
  CHECK(parse_with(record("\xc0\x15", 1, "1234")) == ParseError::kBadName);  // forwards
  CHECK(parse_with(record("\xc0\x02", 1, "1234")) == ParseError::kBadName);  // into the header
  CHECK(parse_with(record("\x41x"s + '\0', 1, "1234")) == ParseError::kBadName);

  const std::string label = '\x3f' + std::string(63, 'x');
  const std::string fills_255 = label + label + label + '\x3b' + std::string(59, 'x') + question;
  CHECK(parse_with(record(fills_255, 1, "1234")) == ParseError::kNone);
  CHECK(parse_with(record("\1x" + fills_255, 1, "1234")) == ParseError::kBadName);
}

TEST_CASE("a client subnet is masked, and a malformed one is ignored") {
  const auto subnet = ClientSubnet::parse(as_bytes("\0\1\x14\x10\xc6\x33\xff"s));
  REQUIRE(subnet);
  CHECK(as_text(subnet->significant_bytes()) == "\xc6\x33\xf0");
  CHECK(as_text(subnet->cut_to(12).significant_bytes()) == "\xc6\x30");
  CHECK_FALSE(ClientSubnet::parse(as_bytes("\0\1\x21\0\1\2\3\4"s)));
  CHECK_FALSE(ClientSubnet::parse(as_bytes("\0\1\x18\0\1"s)));
  CHECK_FALSE(ClientSubnet::parse(as_bytes("\0\3\0\0"s)));
}

TEST_CASE("a record that does not fit leaves no trace in the builder") {
  NameBuffer question;
  NameBuffer owner;
  const std::string large(600, '\0');
  MessageBuilder builder;
  builder.begin(1, flag::kResponse);
  builder.add_question(*name_from_text("example.com", question), type::kA);
  builder.set_size_limit(512);
  const Name other = *name_from_text("other.example.com", owner);
  CHECK_FALSE(builder.add({.owner = other, .type = 999, .data = as_bytes(large)}));
  CHECK(builder.add({.owner = other, .type = type::kA, .ttl = 5, .data = as_bytes("1234")}));

  const test::Decoded decoded = test::decode(builder.bytes());
  REQUIRE(decoded.records.size() == 1);
  CHECK(decoded.records[0].owner == "other.example.com.");
  CHECK(builder.bytes().size() == 12 + 17 + (6 + 2) + 14);
}

TEST_CASE("an OPT record gives its upper rcode and options, alone or after other records") {
  const uint16_t rcode = GENERATE(0, 3, 16, 23);
  const std::string option = GENERATE(""s, "cookie!!"s);
  const Section section = GENERATE(Section::kAnswer, Section::kAdditional);
  CAPTURE(rcode, option, section);
  MessageBuilder builder;
  builder.begin(1, flag::kResponse | (rcode & 0xF));
  builder.add_question(Name(), type::kTxt);
  builder.add_for_question(
      {.type = type::kTxt, .rclass = kClassIn, .section = section, .data = as_bytes("\1a")});
  builder.add_opt(1232, true, rcode);
  if (!option.empty()) builder.add_option(10, as_bytes(option));

  Message message;
  REQUIRE(message.parse(builder.bytes()) == ParseError::kNone);
  CHECK(message.rcode() == rcode);
  CHECK(message.dnssec_ok());
  CHECK(message.udp_size() == 1232);
  CHECK(as_text(message.options()) == (option.empty() ? ""s : "\0\x0a\0\x08"s + option));
}
