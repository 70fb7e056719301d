#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

/// The stored summary of a measure's samples.
namespace benched {

/// A measure's few statistics by name, in the order in which they were set. A history has millions,
/// and a std::map would allocate for each.
class Statistics {
 public:
  using value_type = std::pair<std::string, double>;

  Statistics() = default;
  Statistics(std::initializer_list<value_type> entries) : entries_(entries) {}

  [[nodiscard]] auto begin() const { return entries_.begin(); }
  [[nodiscard]] auto end() const { return entries_.end(); }

  [[nodiscard]] std::optional<double> find(std::string_view name) const {
    for (const auto& [known, value] : entries_) {
      if (known == name) return value;
    }
    return std::nullopt;
  }
  [[nodiscard]] bool contains(std::string_view name) const { return find(name).has_value(); }

  /// A new one is 0. The reference lasts until the next is added.
  double& operator[](std::string_view name) {
    for (auto& [known, value] : entries_) {
      if (known == name) return value;
    }
    return entries_.emplace_back(name, 0).second;
  }
  void erase(std::string_view name) {
    std::erase_if(entries_, [&](const value_type& entry) { return entry.first == name; });
  }
  void clear() { entries_.clear(); }
  void reserve(std::size_t count) { entries_.reserve(count); }

 private:
  std::vector<value_type> entries_;
};

}  // namespace benched
