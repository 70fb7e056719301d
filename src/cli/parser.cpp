#include "parser.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <ranges>
#include <sstream>

#include "benched/base/version.h"

namespace benched::cli {
namespace {

Strings flag_names(const Usage& usage) {
  Strings names{"--help"};
  for (const Option& option : usage.options()) {
    std::ranges::copy_if(split(option.names, ','), std::back_inserter(names),
                         [](const std::string& name) { return name.starts_with("--"); });
  }
  return names;
}

/// No value, or another option in its place, is usually an unset variable.
void require_values(const Usage& usage, const Strings& words) {
  const Strings flags = flag_names(usage);
  for (const Option& option : usage.options()) {
    if (option.is_positional() || option.value_name.empty()) continue;
    for (const std::string& name : split(option.names, ',')) {
      const auto lacks_value = [&](const std::string& word, const std::string& next) {
        return word == name + "=" ||
               (word == name && (next.empty() || contains(flags, split(next, '=').front())));
      };
      if (std::ranges::adjacent_find(words, lacks_value) != words.end() ||
          (!words.empty() && lacks_value(words.back(), "")))
        throw input_error("{} needs a value: {}", name, option.value_name);
    }
  }
}

void store(const Option& option, const Strings& values) {
  if (Text* const* text = std::get_if<Text*>(&option.target)) **text = values.back();
  if (Strings* const* list = std::get_if<Strings*>(&option.target))
    (*list)->insert((*list)->end(), values.begin(), values.end());
}

CLI::Option* add_option(CLI::App& app, const Option& option) {
  if (bool* const* flag = std::get_if<bool*>(&option.target))
    return app.add_flag(option.names, **flag, option.help);
  // Without a callback: CLI11's conversions would split "[ab]" into a list, and its newer releases
  // skip callbacks for --help, which may need the values.
  return app.add_option(option.names, CLI::callback_t(), option.help)
      ->type_name(option.value_name)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

/// To the first positional argument that has room.
void add_positional(const Usage& usage, const std::string& word) {
  for (const Option& option : usage.options()) {
    Text* const* text = std::get_if<Text*>(&option.target);
    if (!option.is_positional() || (text != nullptr && **text)) continue;
    store(option, {word});
    return;
  }
  throw input_error("unexpected argument '{}'; see `benched {} --help`", word, usage.name);
}

/// For a word that CLI11 had no place for.
void add_extra(const Usage& usage, const std::string& word) {
  if (!word.starts_with('-') || word == "-") {
    add_positional(usage, word);
  } else if (usage.forwarded != nullptr && word.starts_with("--benchmark_")) {
    usage.forwarded->push_back(word);
  } else {
    const std::string typed = split(word, '=').front();
    const std::string hint = did_you_mean(typed, flag_names(usage));
    throw input_error("`benched {}` has no option {}{}", usage.name, typed,
                      hint.empty() ? fmt::format("; see `benched {} --help`", usage.name) : hint);
  }
}

std::string version_line() {
  const std::string_view commit = source_commit();
  return "benched " + program_version() + (commit.empty() ? "" : fmt::format(" ({})", commit));
}

/// Newer releases of CLI11 would reflow the examples as prose.
void keep_footers_as_written([[maybe_unused]] auto& formatter) {
  if constexpr (requires { formatter.enable_footer_formatting(false); })
    formatter.enable_footer_formatting(false);
}

/// Returns the help or the version, where that is all that the words ask for.
std::optional<std::string> parse_words(CLI::App& app, const std::string& footer, Strings words) {
  app.footer("Example:\n  " + footer);
  app.get_formatter()->column_width(32);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  keep_footers_as_written(*app.get_formatter());
  try {
    std::ranges::reverse(words);
    app.parse(words);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text, text);
    return text.str();
  } catch (const CLI::ParseError& error) {
    throw input_error("{}", error.what());
  }
  return std::nullopt;
}

Command* parse_command(Command& command, const Strings& arguments, Console& console) {
  const Usage usage = command.usage();
  CLI::App app(usage.summary, "benched " + usage.name);
  app.allow_extras();
  app.get_help_ptr()->group("Options");
  std::vector<std::pair<const Option*, const CLI::Option*>> added;
  for (const OptionGroup& group : usage.groups) {
    for (const Option& option : group.options)
      added.emplace_back(&option, add_option(app, option)->group(group.title));
  }
  const auto dashes = std::ranges::find(arguments, "--");
  const Strings own(arguments.begin(), dashes);
  require_values(usage, own);
  const auto help = parse_words(app, usage.example, own);
  for (const auto& [option, parsed] : added) {
    if (!parsed->empty()) store(*option, parsed->results());
  }
  for (const std::string& word : app.remaining()) add_extra(usage, word);
  for (const std::string& word :
       std::ranges::subrange(dashes, arguments.end()) | std::views::drop(1)) {
    if (usage.forwarded != nullptr)
      usage.forwarded->push_back(word);
    else
      add_positional(usage, word);
  }
  if (help) console.print(*help + command.more_help());
  return help ? nullptr : &command;
}

/// The options that all commands share may stand in front of it.
Strings::iterator find_command_name(Strings& arguments) {
  auto word = arguments.begin();
  const auto is_one_of = [&](const Strings& names) {
    return contains(names, split(*word, '=').front());
  };
  while (arguments.end() - word > 1 &&
         is_one_of({"--config", "--results-dir", "-v", "--verbose", "-q", "--quiet"}))
    word += contains(Strings{"--config", "--results-dir"}, *word) ? 2 : 1;
  return word;
}

}  // namespace

Command* parse_arguments(Strings arguments, const CommandTable& table, Console& console) {
  const auto name = find_command_name(arguments);
  CLI::App app(program_summary, "benched");
  app.allow_extras();
  app.set_version_flag("--version", version_line());
  Strings names{"--help", "--version"};
  for (const CommandSection& section : table) {
    for (const auto& command : section.commands) {
      const Usage usage = command->usage();
      if (name != arguments.end() && *name == usage.name) {
        arguments.erase(name);
        return parse_command(*command, arguments, console);
      }
      names.push_back(usage.name);
      app.add_subcommand(usage.name, usage.summary)->group(section.title);
    }
  }
  if (name != arguments.end() && !contains(names, *name) && *name != "-h") {
    const std::string hint = did_you_mean(*name, names);
    throw input_error("unknown command '{}'{}", *name,
                      hint.empty() ? "; see `benched --help`" : hint);
  }
  const auto help = parse_words(app,
                                "benched init && benched run --build --quick\n\n"
                                "`benched COMMAND --help` has a command's options and an example.",
                                arguments);
  if (!help) throw input_error("a command is needed\n{}", trim(app.help()));
  console.print(*help);
  return nullptr;
}

}  // namespace benched::cli
