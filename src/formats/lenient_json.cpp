#include "benched/formats/lenient_json.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <nlohmann/json.hpp>

#include "benched/base/error.h"
#include "benched/base/unicode.h"
#include "benched/model/json.h"

namespace benched {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Turns the text into JSON with the same lines, except that it may still stop early.
class Repairer {
 public:
  explicit Repairer(std::string_view text) : text_(text) {}

  std::string repair() {
    json_.reserve(text_.size());
    while (at_ < text_.size()) {
      if (text_[at_] == '"') {
        copy_string();
      } else if (!replace_non_finite()) {
        copy_structure();
      }
    }
    return std::move(json_);
  }

 private:
  void copy_string() {
    std::string content(1, text_[at_++]);
    for (bool open = true; open && at_ < text_.size();) {
      const char letter = text_[at_++];
      open = letter != '"';
      if (static_cast<unsigned char>(letter) < ' ') {
        content += fmt::format("\\u{:04x}", static_cast<int>(letter));
      } else {
        content += letter;
      }
      if (letter == '\\' && at_ < text_.size()) content += text_[at_++];
    }
    json_ += valid_utf8(content);
  }

  bool replace_non_finite() {
    static constexpr auto words = std::to_array<std::string_view>(
        {"NaN", "-NaN", "nan", "-nan", "Infinity", "-Infinity", "inf", "-inf"});
    // The text may end inside the word.
    const auto* found = std::ranges::find_if(words, [&](std::string_view word) {
      return text_[at_] == word[0] && word.starts_with(text_.substr(at_, word.size()));
    });
    if (found == words.end()) return false;
    json_ += "null";
    at_ += found->size();
    return true;
  }

  void copy_structure() {
    const char letter = text_[at_++];
    if (letter == '{' || letter == '[') open_ += letter;
    if ((letter == '}' || letter == ']') && !open_.empty()) open_.pop_back();
    if (std::ssize(open_) > nesting_limit) {
      throw input_error("it is nested deeper than the limit of {} levels", nesting_limit);
    }
    // A member of an object starts with a quote, so a digit here can only continue a number.
    const bool separates_digits = (letter == ',' || letter == '\'' || letter == ' ') &&
                                  !json_.empty() && is_digit(json_.back()) && at_ < text_.size() &&
                                  is_digit(text_[at_]);
    if (separates_digits && open_.ends_with('{')) {
      throw input_error(
          "line {} has a number written in the program's locale, which cannot be read safely; do "
          "not call std::locale::global in the benchmark, or run it with LC_ALL=C",
          std::ranges::count(json_, '\n') + 1);
    }
    json_ += letter;
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::string json_;
  /// The brackets that are not closed yet.
  std::string open_;
};

/// Receives the parser's events, which unlike its tree keep repeated keys.
class Collector {
 public:
  explicit Collector(std::size_t size) : size_(size) {}

  BenchmarkDocument take() { return std::move(document_); }

  bool null() { return add(static_cast<double>(NAN)); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(std::int64_t value) { return add(value); }
  bool number_unsigned(std::uint64_t value) {
    return value > INT64_MAX ? add(static_cast<double>(value))
                             : add(static_cast<std::int64_t>(value));
  }
  bool number_float(double value, const std::string& /*text*/) { return add(value); }
  bool string(const std::string& value) { return add(value); }
  static bool binary(const Json::binary_t& /*value*/) { return true; }
  bool key(const std::string& name) {
    key_ = name;
    return true;
  }
  bool start_object(std::size_t /*size*/) { return enter(); }
  bool start_array(std::size_t /*size*/) {
    enter();
    document_.has_benchmarks_key |= path_.size() == 2 && path_[1] == "benchmarks";
    return true;
  }
  bool end_object() {
    if (in_row()) document_.rows.push_back(std::exchange(item_, {}));
    if (in_cache()) document_.caches.push_back(std::exchange(item_, {}));
    return end_array();
  }
  bool end_array() {
    path_.pop_back();
    key_.clear();
    return true;
  }
  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const Json::exception& error) {
    document_.truncated = position > size_ && !path_.empty();
    if (document_.truncated) return false;
    throw input_error(
        "it is not JSON in UTF-8: {}. If it was redirected from stdout, write it with "
        "--benchmark_out=FILE instead",
        json_error_text(error));
  }

 private:
  [[nodiscard]] bool in_row() const { return path_.size() == 3 && path_[1] == "benchmarks"; }
  [[nodiscard]] bool in_cache() const { return path_.size() == 4 && path_[2] == "caches"; }

  bool enter() {
    path_.push_back(std::exchange(key_, ""));
    return true;
  }

  bool add(Value value) {
    if (in_row() || in_cache()) {
      item_.emplace_back(key_, std::move(value));
    } else if (path_.size() == 2 && path_[1] == "context") {
      document_.context.emplace_back(key_, std::move(value));
    }
    return true;
  }

  std::size_t size_;
  BenchmarkDocument document_;
  /// The key of each open object or array.
  Strings path_;
  std::string key_;
  Record item_;
};

}  // namespace

BenchmarkDocument parse_benchmark_document(std::string_view text) {
  const std::string json = Repairer(text).repair();
  Collector collector(json.size());
  if (!trim(json).empty()) Json::sax_parse(json, &collector);
  return collector.take();
}

}  // namespace benched
