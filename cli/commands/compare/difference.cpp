#include "cli/commands/compare/difference.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "cli/base/text.h"

namespace dnscachesim::cli {
namespace {

constexpr std::string_view kComparedCommands[] = {"replay", "layouts", "size"};
/// These describe a run, not its outcome.
constexpr std::string_view kSkippedSections[] = {"settings", "warnings", "input"};

bool contains(std::span<const std::string_view> words, std::string_view word) {
  return std::ranges::find(words, word) != words.end();
}

std::string extended(const std::string& text, std::string_view separator, std::string_view step) {
  return text.empty() ? std::string(step) : fmt::format("{}{}{}", text, separator, step);
}

/// What tells a list's item from the others. Items with none, such as a timeline's, are left out.
struct Identity {
  explicit Identity(const Json& item) {
    for (const std::string_view name_key : {"name", "policy", "variant"}) {
      if (value_at(item, name_key).is_string()) name = extended(name, " ", text_at(item, name_key));
    }
    words = name;
    for (const std::string_view size_key : {"memory_limit", "capacity"}) {
      if (!name.empty() || !value_at(item, size_key).is_number()) continue;
      key = size_key;
      name = fmt::format("{:.0f}", number_at(item, key));
      words = "at " + show(value_at(item, key), unit_of(key));
    }
  }

  std::string name;
  std::string words;
  std::string_view key;  ///< set if the identity is a size, which is then no metric
};

/// Where the walk over both results has come to.
struct TreePlace {
  std::string keys;  ///< the path without the names of list items, as the table of metrics has it
  std::string path;
  std::string subject;
  int depth = 0;  ///< of objects, list items aside
  std::string_view identity_key;
};

replay::Reading reading_of(const Json& owner, const std::string& key, bool is_part) {
  replay::Reading reading;
  if (value_at(owner, key).is_number()) {
    reading.value = number_at(owner, key);
  } else if (is_part && owner.is_object()) {
    reading.value = 0;  // a breakdown need not list its empty parts
  }
  for (const Json& sample : value_at(owner, key + "_samples")) {
    if (sample.is_number()) reading.samples.push_back(sample.get<double>());
  }
  return reading;
}

const Json& item_named(const Json& list, const std::string& name) {
  static const Json null;
  for (const Json& item : list) {
    if (Identity(item).name == name) return item;
  }
  return null;
}

class Walker {
 public:
  void objects(const Json& base, const Json& latest, const TreePlace& place) {
    for (const auto& [key, value] : base.items()) member(base, latest, key, place);
    for (const auto& [key, value] : latest.items()) {
      if (!base.contains(key)) member(base, latest, key, place);
    }
  }

  std::vector<Difference> differences;

 private:
  void member(const Json& base, const Json& latest, const std::string& key,
              const TreePlace& outer) {
    if (key == outer.identity_key || (outer.depth == 0 && contains(kSkippedSections, key))) return;
    const Json& present =
        value_at(base, key).is_null() ? value_at(latest, key) : value_at(base, key);
    TreePlace place{extended(outer.keys, ".", key), extended(outer.path, ".", key), outer.subject,
                    outer.depth};
    if (present.is_array()) {
      place.depth = std::max(place.depth, 1);
      lists(value_at(base, key), value_at(latest, key), place);
    } else if (present.is_object()) {
      const bool is_plain_section = outer.depth == 0 && (key == "cache" || key == "memory");
      if (!is_plain_section) place.subject = extended(place.subject, " ", in_words(key));
      ++place.depth;
      objects(value_at(base, key), value_at(latest, key), place);
    } else if (const Metric* metric = find_metric(place.keys); metric && present.is_number()) {
      const bool is_part = !metric->key.ends_with(key);
      const bool is_main = !is_part && place.depth <= 1;
      const bool is_context = is_main && metric->accuracy == Accuracy::kExact;
      if (metric->better == Better::kNeither && !is_context) return;
      differences.push_back({{metric->better, metric->accuracy, reading_of(base, key, is_part),
                              reading_of(latest, key, is_part)},
                             place.path,
                             place.subject,
                             is_part ? in_words(key) : std::string(metric->label),
                             metric,
                             is_main});
    }
  }

  void lists(const Json& base, const Json& latest, const TreePlace& place) {
    if (pairs_unlike_names(base, latest, place)) return;
    for (const Json& item : base) {
      const Identity identity(item);
      items(item, item_named(latest, identity.name), identity, place);
    }
    for (const Json& item : latest) {
      const Identity identity(item);
      if (item_named(base, identity.name).is_null()) items({}, item, identity, place);
    }
  }

  /// One layout or policy against one other is a comparison of two settings.
  bool pairs_unlike_names(const Json& base, const Json& latest, const TreePlace& place) {
    if (base.size() != 1 || latest.size() != 1 || place.depth > 1) return false;
    const Identity before(base.front());
    Identity after(latest.front());
    if (before.name == after.name || !after.key.empty()) return false;
    after.words = before.words + " → " + after.words;
    items(base.front(), latest.front(), after, place);
    return true;
  }

  void items(const Json& base, const Json& latest, const Identity& identity, TreePlace place) {
    if (identity.name.empty()) return;
    place.path = extended(place.path, ".", identity.name);
    place.subject = extended(place.subject, " ", identity.words);
    place.identity_key = identity.key;
    objects(base, latest, place);
  }
};

void check_whole(const Json& result, const std::string& name) {
  const std::string& command = text_at(result, "command");
  if (!contains(kComparedCommands, command)) {
    throw std::runtime_error(fmt::format(
        "{}: is a result of {}; compare takes those of replay, layouts and size", name, command));
  }
  if (value_at(result, "partial") == true) {
    throw std::runtime_error(name + ": is the partial result of a run that did not finish");
  }
  if (!value_at(result, "input.digest").is_string()) {
    throw std::runtime_error(name + ": has no input.digest to say which traffic it is from");
  }
}

void check_comparable(const Json& base, const std::string& base_name, const Json& latest,
                      const std::string& latest_name) {
  if (value_at(base, "command") != value_at(latest, "command")) {
    throw std::runtime_error(fmt::format("{} is a result of {}, and {} of {}", base_name,
                                         text_at(base, "command"), latest_name,
                                         text_at(latest, "command")));
  }
  check_whole(base, base_name);
  check_whole(latest, latest_name);
  if (value_at(base, "input.digest") != value_at(latest, "input.digest")) {
    throw std::runtime_error(fmt::format(
        "{} and {} are from different traffic (digests {} and {}); run both on the same input",
        base_name, latest_name, text_at(base, "input.digest"), text_at(latest, "input.digest")));
  }
}

}  // namespace

Pairing pair_results(Json base, const std::string& base_name, Json latest,
                     const std::string& latest_name) {
  check_comparable(base, base_name, latest, latest_name);
  Walker walker;
  walker.objects(base, latest, {});
  return {std::move(base), std::move(latest), std::move(walker.differences)};
}

}  // namespace dnscachesim::cli
