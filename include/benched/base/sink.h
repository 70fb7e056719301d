#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>

#include "benched/base/text.h"

/// How the core tells the user of warnings, notes and progress without printing.
namespace benched {

struct Progress {
  std::size_t done = 0;
  /// 0 while it is not known.
  std::size_t total = 0;
  std::string current;
  std::optional<double> seconds_left;
  /// What changes all the time within one step.
  std::string detail;
  /// Whether the steps are too many for a line each in a log.
  bool is_frequent = false;
};

/// Where the core reports what is not a result. It never prints.
class Sink {
 public:
  Sink() = default;
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;
  virtual ~Sink() = default;

  /// Repeats of the same text are shown once.
  virtual void warn(const std::string& message) = 0;
  virtual void note(const std::string& message) = 0;
  /// May be called many times for one step.
  virtual void progress(const Progress& progress) = 0;
};

/// For work whose warnings would repeat, or concern something the user did not ask about.
class SilentSink final : public Sink {
 public:
  void warn(const std::string& /*message*/) override {}
  void note(const std::string& /*message*/) override {}
  void progress(const Progress& /*progress*/) override {}
};

/// Passes everything on, and keeps the warnings for a result that must show them too.
class RecordingSink final : public Sink {
 public:
  explicit RecordingSink(Sink& next) : next_(&next) {}

  void warn(const std::string& message) override {
    if (seen_.insert(message).second) warnings_.push_back(message);
    next_->warn(message);
  }
  void note(const std::string& message) override { next_->note(notes_.emplace_back(message)); }
  void progress(const Progress& progress) override { next_->progress(progress); }
  [[nodiscard]] const Strings& warnings() const { return warnings_; }
  [[nodiscard]] const Strings& notes() const { return notes_; }

 private:
  Sink* next_;
  std::set<std::string> seen_;
  Strings warnings_;
  Strings notes_;
};

}  // namespace benched
