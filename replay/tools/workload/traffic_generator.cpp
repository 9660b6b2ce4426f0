#include "replay/tools/workload/traffic_generator.h"

#include <algorithm>
#include <stdexcept>

namespace dnscachesim::replay {
namespace {

constexpr int64_t kStartSeconds = 1'700'000'000;
constexpr double kLatencyNanos = 100'000;

constexpr uint32_t kServer = 0xC0000235;         // 192.0.2.53
constexpr uint32_t kClientNetwork = 0x0A000000;  // 10.0.0.0/8
constexpr uint32_t kClientsPerSubnet = 16;
constexpr uint8_t kSubnetBits = 24;
constexpr uint16_t kServerPort = 53, kFirstClientPort = 32768, kClientPorts = 28232;

void require(bool ok, const char* rule) {
  if (!ok) throw std::invalid_argument(rule);
}

const GeneratorSettings& checked(const GeneratorSettings& settings) {
  const MixSettings& mix = settings.mix;
  require(settings.responses <= kMaxSyntheticNames, "responses must be at most 2^40");
  require(settings.names >= 1 && settings.names <= kMaxSyntheticNames,
          "names must be from 1 to 2^40");
  require(mix.cname_targets >= 1 && mix.cname_targets <= UINT32_MAX,
          "CNAME targets must be from 1 to 2^32 - 1");
  require(settings.clients >= 1 && settings.clients <= GeneratorSettings::kMaxClients,
          "clients must be from 1 to 1,048,576");
  require(settings.zipf_skew >= 0 && settings.zipf_skew <= Zipf::kMaxSkew,
          "the Zipf skew must be from 0 to 10");
  require(settings.rate > 0, "the rate must be above 0");
  require(static_cast<double>(settings.responses) / settings.rate < UINT32_MAX - kStartSeconds,
          "at this rate the traffic would run past the year 2106");
  require(!mix.ttls.empty(), "at least one TTL is needed");
  require(mix.ecs_scope >= 1 && mix.ecs_scope <= kSubnetBits, "the ECS scope must be from 1 to 24");
  require(mix.cname_share + mix.negative_share <= 1 + 1e-9,
          "aliases and negative answers together must be at most 100% of names");
  return settings;
}

formats::Address ipv4(uint32_t address) {
  std::array<uint8_t, 4> octets{};
  put_be32(octets.data(), address);
  return formats::Address::from_bytes(octets);
}

void add_event(formats::Batch& batch, const formats::Event& event, Bytes message) {
  if (batch.events.emplace_back(event).message.parse(batch.keep(message)) !=
      wire::ParseError::kNone) {
    throw std::logic_error("a generated message is malformed");
  }
}

}  // namespace

TrafficGenerator::TrafficGenerator(const GeneratorSettings& settings)
    : settings_(checked(settings)),
      mix_(settings.mix),
      popularity_(settings.names, settings.zipf_skew),
      random_(mix_bits(settings.mix.seed)) {}

bool TrafficGenerator::fill(formats::Batch& batch) {
  batch.clear();
  for (; !batch.full() && responses_made_ < settings_.responses; ++responses_made_) {
    add_exchange(batch);
  }
  return !batch.events.empty();
}

void TrafficGenerator::add_exchange(formats::Batch& batch) {
  MixQuery asked{.kind = NameKind::kFlood, .number = responses_made_};
  if (random_.unit() >= settings_.flood_share) asked = {.number = popularity_.draw(random_)};
  asked.id = static_cast<uint16_t>(random_.next());

  const auto client = static_cast<uint32_t>(random_.below(settings_.clients));
  const uint32_t subnet = kClientNetwork | client / kClientsPerSubnet << 8;
  if (settings_.mix.ecs_share > 0) {
    asked.subnet = {.source_prefix = kSubnetBits};
    put_be32(asked.subnet->address.data(), subnet);
  }

  const double gap = formats::kNanosPerSecond / settings_.rate;
  formats::Event event{
      .time_ns = kStartSeconds * formats::kNanosPerSecond +
                 static_cast<int64_t>(static_cast<double>(responses_made_) * gap),
      .client = ipv4(subnet + 1 + client % kClientsPerSubnet),
      .server = ipv4(kServer),
      .client_port = static_cast<uint16_t>(kFirstClientPort + random_.below(kClientPorts)),
      .server_port = kServerPort,
      .transport = formats::Transport::kUdp,
      .side = formats::Side::kClient};
  const size_t first = batch.events.size();
  if (settings_.with_queries) add_event(batch, event, mix_.query(asked));
  event.time_ns += static_cast<int64_t>(std::min(kLatencyNanos, gap / 2));
  add_event(batch, event, mix_.response(asked));

  if (batch.events.back().message.bytes().size() > Mix::kUdpSize) {
    for (formats::Event& part : std::span(batch.events).subspan(first)) {
      part.transport = formats::Transport::kStream;
    }
  }
}

}  // namespace dnscachesim::replay
