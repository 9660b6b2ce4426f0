// Making and reading a result's data.
#pragma once

#include <cmath>
#include <concepts>
#include <nlohmann/json.hpp>
#include <optional>

#include "cli/report/json_fwd.h"

namespace dnscachesim::cli {

// Data holds what it would once saved and read back, so that reports show the same of both.
template <typename T, typename>
struct JsonConversion : nlohmann::adl_serializer<T> {};

/// Not-a-number and the infinities, as from a rate of nothing, are null.
template <std::floating_point T>
struct JsonConversion<T> : nlohmann::adl_serializer<T> {
  static void to_json(auto& json, T real) {
    if (std::isfinite(real)) nlohmann::to_json(json, real);
  }
};

/// A whole number is unsigned, and so a count, unless it is negative.
template <std::signed_integral T>
struct JsonConversion<T> : nlohmann::adl_serializer<T> {
  static void to_json(auto& json, T whole) {
    whole < 0 ? nlohmann::to_json(json, whole)
              : nlohmann::to_json(json, static_cast<uint64_t>(whole));
  }
};

template <typename T>
struct JsonConversion<std::optional<T>> {
  static void to_json(auto& json, const std::optional<T>& maybe) {
    if (maybe) json = *maybe;
  }
};

/// Follows keys with dots between them, such as `cache.hit_rate`. Null if there is none.
const Json& value_at(const Json& data, std::string_view path);

/// These throw `std::runtime_error`, naming `path`, if it leads to anything else.
double number_at(const Json& data, std::string_view path, double least = -HUGE_VAL);
uint64_t count_at(const Json& data, std::string_view path, uint64_t least = 0);
const std::string& text_at(const Json& data, std::string_view path);

/// Indented, with a final newline. Invalid UTF-8 becomes U+FFFD.
std::string json_text(const Json& data);

}  // namespace dnscachesim::cli
