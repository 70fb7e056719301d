#include "benched/formats/benchmark_name.h"

#include "support/checks.h"

namespace benched::test {
namespace {

/// "family key=number key='text'"
std::string parts(const std::string& name, std::optional<std::int64_t> threads = 1) {
  const BenchmarkName parsed = parse_benchmark_name(name, threads);
  std::string text = parsed.family;
  for (const auto& [key, value] : parsed.parameters) {
    const char* quote = std::holds_alternative<std::string>(value) ? "'" : "";
    text += fmt::format(" {}={}{}{}", key, quote, to_text(value), quote);
  }
  return text;
}

}  // namespace

TEST_CASE("names give typed parameters") {
  CHECK(parts("BM_parse/size:100") == "BM_parse size=100");
  CHECK(parts("BM_sort/algo=fast/ratio=0.5/8") == "BM_sort algo='fast' ratio=0.5 arg0=8");
  CHECK(parts("BM_sort/order:random/8") == "BM_sort order='random' arg0=8");
  CHECK(parts("BM_Cap/std::sort/4") == "BM_Cap variant='std::sort' arg0=4");
  CHECK(parts("BM_less/a<b/3") == "BM_less variant='a<b' arg0=3");
  CHECK(parts("BM_x/real_time/4") == "BM_x variant='real_time' arg0=4");
  CHECK(parts("BM_x/threads:8/threads:2", 2) == "BM_x threads#2=8 threads=2");
  CHECK(parts("BM_x/threads:2", std::nullopt) == "BM_x threads=2");
  CHECK(parts("real_time") == "real_time");
  CHECK(parts("").empty());
}

}  // namespace benched::test
