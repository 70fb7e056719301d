#include "benched/base/unicode.h"
#include "benched/render/json_text.h"
#include "options.h"

namespace benched::cli {
namespace {

enum class Action { verify, push, pull, sync };
constexpr auto names_of(Action /*unused*/) { return std::array{"verify", "push", "pull", "sync"}; }

class StoreCommand final : public Command {
 public:
  Usage own_usage() override {
    return {"store",
            "Check a history, exchange it with a remote, or copy it",
            "benched store sync .benched/results git:benchmarks\n\n"
            "Actions:\n"
            "  verify        Read every document and archive, and name what is damaged\n"
            "  push          Send the runs that wait for an upload, or a git store's branch\n"
            "  pull          Merge the remote's branch into a git store\n"
            "  sync FROM TO  Copy the runs that TO lacks",
            {{"Options",
              {{"ACTION", " ", "verify, push, pull or sync", &action_, all_names<Action>()},
               {"FROM", " ", "For sync: a store, as results_dir would name it", &from_},
               {"TO", " ", "For sync: another", &to_},
               {"--remote", "NAME", "For push and pull: the git remote (origin)", &remote_}}},
             common_.group()}};
  }

  std::vector<Error> run(Console& console) override {
    const Action action = checked_action();
    const bool as_json = common_.format() == Format::json;
    const Config config = common_.config();
    if (action == Action::verify) return run_verify(config, as_json, console);
    if (action == Action::sync) return run_sync(config, as_json, console);
    if (remote_ && config.results.scheme != "git")
      throw input_error("--remote is for a git store, and this one is {}", config.results.title());
    Store store(config, Store::Use::read, console);
    const std::string remote = remote_.value_or("");
    const std::string outcome = action == Action::push ? store.push(remote) : store.pull(remote);
    console.print(as_json ? render_message_json(outcome) : printable(outcome) + "\n");
    return {};
  }

 private:
  [[nodiscard]] Action checked_action() const {
    const auto action = parsed("store", action_, parse_enum<Action>);
    if (!action) throw input_error("say what to do: benched store verify, push, pull or sync");
    if (action == Action::sync && !to_) throw input_error("write benched store sync FROM TO");
    if (action != Action::sync && from_) {
      throw input_error("unexpected argument '{}'; --results-dir names a store, --remote a remote",
                        *from_);
    }
    if (remote_ && action != Action::push && action != Action::pull)
      throw input_error("--remote is for push and pull");
    return *action;
  }

  static std::vector<Error> run_verify(const Config& config, bool as_json, Console& console) {
    if (config.results.is_folder() && !os::is_folder(config.results.path))
      throw input_error("there is no folder {} to verify", config.results.title());
    const Verification result = verify(config, console);
    console.print(as_json ? render_json(result)
                          : fmt::format("{} in {} and {}; {}\n", count_of(result.runs, "sound run"),
                                        count_of(result.documents, "document"),
                                        count_of(result.archives, "archive"),
                                        result.damage.empty()
                                            ? "nothing is damaged"
                                            : count_of(result.damage.size(), "fault")));
    std::vector<Error> failures;
    failures.reserve(result.damage.size());
    for (const Damage& damage : result.damage)
      failures.push_back(input_error("{}: {}", damage.file, damage.problem));
    return failures;
  }

  std::vector<Error> run_sync(const Config& config, bool as_json, Console& console) const {
    const auto location = [](const char* role, const Text& text) {
      return at_place(role, [&] { return parse_location(text.value_or(""), fs::current_path()); });
    };
    const Transfer result = sync(config, location("FROM", from_), location("TO", to_), console);
    console.print(as_json ? render_json(result)
                          : fmt::format("copied {}; {} there already\n",
                                        count_of(result.copied, "run"), result.present));
    return result.unreadable;
  }

  CommonOptions common_;
  Text action_;
  Text from_;
  Text to_;
  Text remote_;
};

}  // namespace

std::unique_ptr<Command> store_command() { return std::make_unique<StoreCommand>(); }

}  // namespace benched::cli
