#include "benched/model/fingerprint.h"

#include "support/checks.h"

namespace benched::test {

TEST_CASE("equal runners have one machine fingerprint") {
  constexpr std::int64_t gibibyte = 1 << 30;
  const Machine usual{.id = "a",
                      .cpu_model = "cpu",
                      .cores = 4,
                      .architecture = "x86_64",
                      .os = "Linux",
                      .distribution = "ubuntu 24.04",
                      .kernel = "6.8.0-1017-azure",
                      .memory_bytes = 16 * gibibyte};
  const auto differs = [&](const auto& change) {
    Machine other = usual;
    change(other);
    return fingerprint(traits_of(other)) != fingerprint(traits_of(usual));
  };
  CHECK_FALSE(differs([](Machine& other) { other.id = "b"; }));
  CHECK_FALSE(differs([](Machine& other) { other.kernel = "6.8.12-1021-azure"; }));
  CHECK_FALSE(differs([&](Machine& other) { other.memory_bytes = 16 * gibibyte - 90'000'000; }));
  CHECK(differs([&](Machine& other) { other.memory_bytes = 31 * gibibyte / 2; }));
  CHECK(differs([](Machine& other) { other.cpu_model = "another"; }));
  CHECK(differs([](Machine& other) { other.cores = 2; }));
  CHECK(differs([](Machine& other) { other.cpu_limit = 2; }));
  CHECK(differs([&](Machine& other) { other.memory_limit_bytes = gibibyte; }));
}

TEST_CASE("only what changes generated code restarts a history") {
  const auto print = [](const std::string& version, const std::string& flags) {
    return fingerprint(traits_of(Executable{.compiler = "gcc",
                                            .compiler_version = version,
                                            .build_type = "Release",
                                            .flags = split_words(flags)}));
  };
  const std::string usual = print("12.2.0", "-O3 -DNDEBUG -fPIC");
  CHECK(print("12.3.1", "-O3 -DNDEBUG -fPIC") == usual);
  CHECK(print("12.2.0",
              "-fPIC -O2 -DVERSION=1.2 -Wall -g -I/x -DNDEBUG -O3 -ffile-prefix-map=/a=. "
              "-fdiagnostics-color=always") == usual);
  CHECK(print("13.1.0", "-O3 -DNDEBUG -fPIC") != usual);
  CHECK(print("12.2.0", "-O2 -DNDEBUG -fPIC") != usual);
  CHECK(print("12.2.0", "-O3 -DNDEBUG -fPIC -UNDEBUG") != usual);
  CHECK(print("12.2.0", "-O3 -DNDEBUG -fPIC -march=native") != usual);
}

}  // namespace benched::test
