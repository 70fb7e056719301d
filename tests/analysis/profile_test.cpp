#include <random>

#include "benched/analysis/hot_code.h"
#include "support/checks.h"

namespace benched::test {
namespace {

/// Twenty functions with 10% of noise, of which the first is slower in head by `factor`.
ProfileDifference noisy_difference(std::mt19937& random, double factor) {
  std::normal_distribution noise(1.0, 0.1);
  std::vector<ProfilePair> stretches(12);
  for (ProfilePair& stretch : stretches) {
    for (int i = 0; i < 20; ++i) {
      const std::string name = fmt::format("step{}()", i);
      for (Profile& profile : stretch) {
        profile.functions[name] = {};
        profile.stacks[{name}].own =
            noise(random) * (i == 0 && &profile == &stretch[1] ? factor : 1);
      }
    }
  }
  return compare_times(stretches);
}

TEST_CASE("a function is blamed only beyond its noise") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test is to repeat
  int false_blames = 0;
  for (int trial = 0; trial < 100; ++trial) {
    false_blames += noisy_difference(random, 1).functions.front().is_blamed ? 1 : 0;
    const FunctionChange first = noisy_difference(random, 2).functions.front();
    CHECK((first.name == "step0()" && first.is_blamed));
  }
  CHECK(false_blames <= 5);
}

TEST_CASE("a rename that the counts show holds for the times too") {
  const auto profile_of = [](const std::map<std::string, double>& callees) {
    Profile profile;
    profile.functions["main"] = {};
    for (const auto& [name, cost] : callees) {
      profile.functions[name] = {};
      profile.stacks[{"main", name}].own = cost;
    }
    return profile;
  };
  const Profile base = profile_of({{"parse()", 5}, {"helper()", 7}});
  const std::vector<ProfilePair> timed{{base, profile_of({{"decode()", 6.5}})}};
  CHECK(compare_times(timed).renames == NameMap{{"helper()", "decode()"}});
  const ProfileDifference counted = compare_counts({base, profile_of({{"decode()", 5}})});
  CHECK(compare_times(timed, counted.renames).renames == NameMap{{"parse()", "decode()"}});
}

TEST_CASE("equal instructions stand side by side") {
  const auto code_of = [](const Strings& texts) {
    std::vector<HotInstruction> code;
    for (const std::string& text : texts) code.push_back({text});
    return code;
  };
  Strings rows;
  for (const auto& [base, head] : align_code(code_of({"load", "mul a", "store", "jump"}),
                                             code_of({"test", "load", "mul b", "store"})))
    rows.push_back(base.value_or(HotInstruction()).text + "|" +
                   head.value_or(HotInstruction()).text);
  CHECK(rows == Strings{"|test", "load|load", "mul a|mul b", "store|store", "jump|"});
}

TEST_CASE("a function's short name has no types") {
  CHECK(short_function_name("int tree::Node<int>::find<char>(char) const") == "tree::Node::find");
  CHECK(short_function_name("void Sorter::operator()<int*>(int*) const") == "Sorter::operator()");
  CHECK(short_function_name("Stream& operator<< <char>(Stream&, char)") == "operator<<");
  CHECK(short_function_name("operator<(Key, Key)") == "operator<");
}

}  // namespace
}  // namespace benched::test
