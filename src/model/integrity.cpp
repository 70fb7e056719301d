#include "integrity.h"

#include <endian.h>

#include <bit>
#include <cmath>
#include <cstring>

#include "benched/base/error.h"

namespace benched {
namespace {

constexpr std::string_view checksum_key = "checksum";

/// One to one in each argument, so that no change of a single value goes unseen.
std::uint64_t mix(std::uint64_t state, std::uint64_t value) {
  state = (state ^ value) * 0x9E3779B97F4A7C15;
  return state ^ (state >> 29U);
}

/// Only for text from simdjson, whose padding lets the last word be read whole.
std::uint64_t hash_of_text(std::string_view text) {
  const auto first_word = [&] {
    std::uint64_t word = 0;
    std::memcpy(&word, text.data(), sizeof word);
    return be64toh(word);
  };
  std::uint64_t state = mix(1, text.size());
  for (; text.size() >= 8; text.remove_prefix(8)) state = mix(state, first_word());
  return text.empty() ? state : mix(state, first_word() >> (64 - 8 * text.size()));
}

std::uint64_t hash_of_object(simdjson::dom::object object, bool is_top);
std::uint64_t hash_of_array(simdjson::dom::array array);

std::uint64_t hash_of_value(simdjson::dom::element value, bool is_top = false) {
  if (double number = 0; value.get(number) == simdjson::SUCCESS) {
    // Adding zero turns -0 into 0.
    return mix(7, std::bit_cast<std::uint64_t>(number + 0.0));
  }
  if (value.is_string()) return hash_of_text(std::string_view(value));
  if (value.is_object()) return hash_of_object(value, is_top);
  if (value.is_array()) return hash_of_array(value);
  return value.is_null() ? mix(6, 0) : mix(5, static_cast<bool>(value) ? 1 : 0);
}

// The unit is too large for GCC to inline simdjson's accessors by itself.
[[gnu::flatten, gnu::noinline]] std::uint64_t hash_of_object(simdjson::dom::object object,
                                                             bool is_top) {
  std::uint64_t state = 0;
  for (const auto& [key, member] : object) {
    if (!is_top || key != checksum_key)
      state += mix(mix(hash_of_text(key), 2), hash_of_value(member));
  }
  return mix(3, state);
}

[[gnu::flatten, gnu::noinline]] std::uint64_t hash_of_array(simdjson::dom::array array) {
  std::uint64_t state = 0;
  for (const simdjson::dom::element item : array) state = mix(state + 1, hash_of_value(item));
  return mix(4, state);
}

void require_own_statistics(const Measure& measure, bool has_own_median, const std::string& place) {
  Measure fresh{.samples = measure.samples};
  summarize(fresh);
  for (const auto& [name, value] : fresh.stats) {
    const auto stored = measure.stats.find(name);
    if (!stored || (name == "median" && has_own_median)) continue;
    const double scale = std::max(std::abs(value), std::abs(fresh.stats["max"]) * 1e-6);
    if (std::abs(*stored - value) > 1e-6 * scale)
      throw input_error("it is damaged: the {} of {} is {}, and its samples give {}", name, place,
                        *stored, value);
  }
}

}  // namespace

std::string content_checksum(simdjson::dom::element document) {
  return fmt::format("{:016x}", hash_of_value(document, true));
}

void require_intact(simdjson::dom::element document, const Run& run) {
  if (std::string_view stored; document[checksum_key].get(stored) == simdjson::SUCCESS) {
    if (stored == content_checksum(document)) return;
    throw input_error(
        "it does not match its checksum, so it is damaged or was edited; after an intended edit, "
        "delete the key 'checksum'");
  }
  // asv gives its own median beside the samples.
  const bool has_own_median = run.header.provenance.source_format == "asv";
  for (const Measurement& measurement : run.measurements) {
    for (const auto& [name, measure] : measurement.measures) {
      if (!measure.samples.empty()) require_own_statistics(measure, has_own_median, measurement.id);
    }
  }
}

}  // namespace benched
