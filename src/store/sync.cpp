#include "benched/store/maintenance.h"

namespace benched {
namespace {

/// Bounds what waits on the local disk, and what an interruption leaves to do again.
constexpr std::size_t runs_per_step = 200;

/// What is wrong with the target's copy. Nothing for an intact one.
std::optional<Error> damage_to(Store& target, const RunKey& key) {
  try {
    target.text(key);
    return std::nullopt;
  } catch (const Error& error) {
    rethrow_unless_damage(error);
    return error;
  }
}

void copy_runs(Store& source, Store& target, const std::vector<const RunKey*>& keys,
               Transfer& result) {
  source.prefetch(keys, Store::Part::whole);
  for (const RunKey* key : keys) {
    try {
      const bool is_new = target.add(*key, source.text(*key));
      const auto damage =
          is_new || !target.has_file_of(*key) ? std::nullopt : damage_to(target, *key);
      if (damage) throw input_error("{}; move that file away, and sync again", damage->what());
      ++(is_new ? result.copied : result.present);
    } catch (const Error& error) {
      rethrow_unless_damage(error);
      result.unreadable.push_back(error);
    }
  }
}

}  // namespace

Transfer sync(const Config& config, const Location& from, const Location& to, Sink& sink) {
  if (from.is_folder() && !os::is_folder(from.path))
    throw input_error("there is no folder {} to copy from", from.title());
  Store source(config, from, Store::Use::read, sink);
  Store target(config, to, Store::Use::write, sink);
  const std::vector<RunKey> offered = source.list();
  if (offered.empty()) sink.warn(from.title() + " has no runs");
  target.list();
  Transfer result;
  std::vector<const RunKey*> step;
  for (const RunKey& key : offered) {
    // Checking a remote copy would mean downloading it.
    if (target.has_file_of(key) && !(to.is_folder() && damage_to(target, key))) {
      ++result.present;
      continue;
    }
    step.push_back(&key);
    if (step.size() < runs_per_step) continue;
    copy_runs(source, target, std::exchange(step, {}), result);
    target.flush();
    sink.progress({result.copied + result.present, offered.size(), "copying"});
  }
  copy_runs(source, target, step, result);
  target.flush();
  return result;
}

}  // namespace benched
