#include "benched/pairing/loaded_sides.h"

#include "benched/measure/conditions.h"
#include "benched/pairing/side_suite.h"
#include "side_checks.h"

namespace benched {
namespace {

/// Takes the compiler and flags of restored programs from their stored run, since the build folder
/// beside them describes today's build.
void recall_toolchains(Suite& suite, const RunHeader& run) {
  for (Target& target : suite.targets) {
    Executable& facts = target.facts;
    const Executable* then = run.environment.find(facts.name);
    if (then == nullptr) continue;
    const auto toolchain = [](auto& one) {
      return std::tie(one.path, one.compiler, one.compiler_version, one.build_type, one.flags,
                      one.sanitizers, one.linked_flags);
    };
    toolchain(facts) = toolchain(*then);
  }
}

}  // namespace

LoadedSides::LoadedSides(const Config& config, const SuiteRequest& request, const Sides& sides,
                         os::Launcher& launcher, Plugins& plugins, Sink& sink)
    : reader(config), head_hooks_(plugins, "head"), base_hooks_(plugins, "base") {
  Toolchains toolchains;
  const Config& of_base = sides.base.variant ? *sides.base.variant : config;
  const Config& of_head = sides.head.variant ? *sides.head.variant : config;
  SuiteRequest wanted = suite_of_side(request, of_head, sides.head, sink);
  head = load_suite(of_head, wanted, toolchains, launcher, sink, &head_hooks_);
  wanted.role = SuiteRole::base;
  wanted.place_of = [&](const fs::path& file, std::size_t count) {
    for (const fs::path& other : head.files) {
      const bool are_both_alone = count == 1 && head.files.size() == 1;
      if (are_both_alone || other.filename() == file.filename())
        return place_in_project(other, sides.head);
    }
    return place_in_project(file, sides.base);
  };
  place_in_side(wanted, of_base, sides.base, sink);
  base = load_suite(of_base, wanted, toolchains, launcher, sink, &base_hooks_);
  base.prepare(toolchains, launcher);
  head.prepare(toolchains, launcher);
  if (sides.base.restored) {
    recall_toolchains(base, sides.base.restored->run());
    restore_inputs(KeptBuilds(config).changed_since_pin());
  }
  inspect_binaries(sides, config.checkout(), base.targets, head.targets, launcher, sink);
  warn_of_poor_conditions(head.targets, sink);
  matches = match_benchmarks(base.targets, head.targets, reader);
  if (std::vector<Measurement> old = base.benchmarks();
      request.selection.takes_everything() && !old.empty()) {
    for (Measurement& benchmark : old) reader.apply(benchmark);
    reader.aliases().warn_of_unused(sink, old);
  }
}

void LoadedSides::restore_inputs(ChangedInputs changed) {
  changed_inputs_ = std::move(changed.files);
  if (changed_inputs_.empty()) return;
  OldInputs& inputs = old_inputs_.emplace(std::move(changed.contents));
  for (Target& target : base.targets) {
    if (can_watch_inputs(target)) inputs.give_to_old(target);
  }
  for (Target& target : head.targets) {
    if (can_watch_inputs(target)) inputs.give_to_new(target);
  }
}

void LoadedSides::finish() {
  base_hooks_.end(base);
  head_hooks_.end(head);
  for (const Target& target : base.targets) {
    for (const fs::path& file : OldInputs::read_as_today(target)) {
      if (!changed_inputs_.contains(file)) continue;
      throw input_error(
          "{} has changed, and the pinned program cannot be given the old one; `benched ab "
          "REVISION` builds all of it, and `benched pin` starts from today's",
          os::display_path(file));
    }
  }
}

}  // namespace benched
