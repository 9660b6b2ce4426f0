#include "cache/layout/ladder/parsed_data.h"

#include <concepts>

namespace dnscachesim::cache::ladder {
namespace {

template <typename Field>
constexpr bool kIsOctets = std::derived_from<Field, Octets>;

template <typename Form, typename Visitor>
void for_each_field(Form& form, Visitor visit) {
  std::apply([&](auto&... fields) { (visit(fields), ...); }, Form::fields(form));
}

// How much of `rest` the field takes. More than there is, if it does not fit.
template <typename Field>
size_t wire_size(const Field& /*field*/, Bytes rest) {
  if constexpr (std::same_as<Field, RestField>) return rest.size();
  if constexpr (!kIsOctets<Field>) return sizeof(Field);
  if (rest.empty()) return 1;
  if constexpr (std::same_as<Field, StringField>) return 1 + rest[0];
  return wire::Name::at(rest.data()).size();  // validation has seen to it that a name is whole
}

template <typename Form>
bool fits(const Form& form, Bytes rest) {
  bool whole = true;
  for_each_field(form, [&](const auto& field) {
    const size_t size = whole ? wire_size(field, rest) : 0;
    whole = whole && size <= rest.size();
    if (whole) rest = rest.subspan(size);
  });
  return whole && rest.empty();
}

template <typename Field>
void read_field(CountingHeap& heap, Field& field, Bytes bytes) {
  if constexpr (kIsOctets<Field>) {
    field.assign(heap, bytes);
  } else if constexpr (std::integral<Field>) {
    for (const uint8_t byte : bytes) field = static_cast<Field>(field << 8 | byte);
  } else {
    put_bytes(field.data(), bytes);
  }
}

template <typename Field>
uint8_t* put_field(uint8_t* out, const Field& field) {
  if constexpr (kIsOctets<Field>) {
    return put_bytes(out, field.bytes());
  } else {
    for (size_t left = sizeof field; left-- > 0;) *out++ = static_cast<uint8_t>(field >> 8 * left);
    return out;
  }
}

template <typename Form>
Bytes wire_form(const Form& form, uint8_t* scratch) {
  const auto fields = Form::fields(form);
  if constexpr (std::same_as<Form, A> || std::same_as<Form, Aaaa>) {
    return form.address;
  } else if constexpr (std::tuple_size_v<decltype(fields)> == 1) {
    return std::get<0>(fields).bytes();
  } else {
    uint8_t* out = scratch;
    std::apply([&](const auto&... each) { ((out = put_field(out, each)), ...); }, fields);
    return {scratch, out};
  }
}

}  // namespace

template <template <typename> typename Large>
ParsedData<Large>::ParsedData(CountingHeap& heap, uint16_t type, Bytes data)
    : variant_(parse(heap, type, data)) {}

template <template <typename> typename Large>
auto ParsedData<Large>::parse(CountingHeap& heap, uint16_t type, Bytes data) -> Variant {
  using namespace wire::type;
  // clang-format off
  switch (type) {
    case kA:      return parse_as<A, Inline>(heap, data);
    case kAaaa:   return parse_as<Aaaa, Inline>(heap, data);
    case kTxt:    return parse_as<Txt>(heap, data);
    case kCname:
    case kDname:
    case kNs:
    case kPtr:    return parse_as<Target>(heap, data);
    case kMx:     return parse_as<Mx>(heap, data);
    case kSoa:    return parse_as<Soa>(heap, data);
    case kSrv:    return parse_as<Srv>(heap, data);
    case kNaptr:  return parse_as<Naptr>(heap, data);
    case kSvcb:
    case kHttps:  return parse_as<Svcb>(heap, data);
    case kDs:     return parse_as<Ds>(heap, data);
    case kDnskey: return parse_as<Dnskey>(heap, data);
    case kRrsig:  return parse_as<Rrsig>(heap, data);
    case kNsec:   return parse_as<Nsec>(heap, data);
    case kNsec3:  return parse_as<Nsec3>(heap, data);
    default:      return parse_as<Opaque>(heap, data);
  }
  // clang-format on
}

template <template <typename> typename Large>
template <typename Form, template <typename> typename Holder>
auto ParsedData<Large>::parse_as(CountingHeap& heap, Bytes data) -> Variant {
  Form form{};
  if constexpr (!std::same_as<Form, Opaque>) {
    if (!fits(form, data)) return parse_as<Opaque>(heap, data);
  }
  for_each_field(form, [&](auto& field) {
    const size_t size = wire_size(field, data);
    read_field(heap, field, data.first(size));
    data = data.subspan(size);
  });
  return Variant(std::in_place_type<Holder<Form>>, heap, form);
}

template <template <typename> typename Large>
Bytes ParsedData<Large>::to_wire(uint8_t* scratch) const {
  return std::visit([&](const auto& held) { return wire_form(held.get(), scratch); }, variant_);
}

template <template <typename> typename Large>
void ParsedData<Large>::visit_blocks(BlockVisitor& visit) const {
  const auto visit_field = [&]<typename Field>(const Field& field) {
    if constexpr (kIsOctets<Field>) field.visit_blocks(visit);
  };
  std::visit(
      [&](const auto& held) {
        for_each_field(held.get(), visit_field);
        held.visit_blocks(visit);
      },
      variant_);
}

template class ParsedData<Inline>;
template class ParsedData<Boxed>;

}  // namespace dnscachesim::cache::ladder
