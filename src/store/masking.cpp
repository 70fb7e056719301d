#include "benched/store/masking.h"

#include <fmt/format.h>

namespace benched {
namespace {

struct Masker {
  const os::Secrets* secrets;
  /// Whether the texts decide which series a benchmark is in.
  bool are_names = false;

  void operator()(std::string& text) const {
    if (secrets->any() || has_substring(text, "://"))
      text = os::without_password(are_names ? secrets->mask_name(std::move(text))
                                            : secrets->mask(std::move(text)));
  }
  void operator()(Strings& texts) const { std::ranges::for_each(texts, *this); }
  void operator()(std::map<std::string, std::string>& labels) const {
    for (auto& [key, text] : labels) (*this)(text);
  }
  void each(auto&... parts) const { ((*this)(parts), ...); }
};

void mask_environment(Environment& environment, const Masker& mask) {
  for (Executable& executable : environment.executables) {
    Masker{mask.secrets, true}.each(executable.name, executable.filter);
    mask(executable.linked_flags);
    if (executable.flags) mask(*executable.flags);
  }
}

}  // namespace

void mask_secrets(Run& run, const os::Secrets& secrets) {
  mask_secrets(run.header, secrets);
  bool lost_name = false;
  for (Measurement& measurement : run.measurements) {
    const std::size_t size = measurement.id.size();
    mask_secrets(measurement, secrets);
    lost_name = lost_name || measurement.id.size() != size;
  }
  // Two that differed only in a secret must stay two.
  std::map<std::string, int> seen;
  for (Measurement& measurement : run.measurements) {
    if (const int count = lost_name ? ++seen[measurement.id] : 1; count > 1)
      measurement.id += fmt::format("#{}", count);
  }
  for (Timeline& timeline : run.timelines)
    Masker{&secrets, true}.each(timeline.measurement, timeline.name);
}

void mask_secrets(RunHeader& header, const os::Secrets& secrets) {
  const Masker mask{&secrets};
  Selection& selection = header.selection;
  const Masker mask_names{&secrets, true};
  mask.each(header.problems, header.suite.labels, header.subject.labels, header.provenance.context,
            header.provenance.notes, header.provenance.source);
  mask_names.each(header.left_out_executables, selection.ids, selection.globs, selection.substrings,
                  selection.excluded_globs, selection.parameters);
  mask_environment(header.environment, mask);
  for (Shard& shard : header.shards) mask_environment(shard.environment, mask);
  if (header.retraction) mask(header.retraction->reason);
  if (header.accepted) mask(header.accepted->reason);
  if (header.accepted) mask_names(header.accepted->benchmarks);
}

void mask_secrets(Measurement& measurement, const os::Secrets& secrets) {
  Masker{&secrets}.each(measurement.message, measurement.label, measurement.uncounted,
                        measurement.unplaced);
  const Masker mask{&secrets, true};
  mask.each(measurement.id, measurement.name, measurement.family, measurement.executable);
  if (secrets.any()) {
    for (const auto& [path, digest] : std::exchange(measurement.inputs, {}))
      measurement.inputs[secrets.mask_name(path)] = digest;
  }
  for (auto& [key, value] : measurement.parameters) {
    if (auto* text = std::get_if<std::string>(&value)) mask(*text);
  }
}

}  // namespace benched
