#include "benched/base/time.h"
#include "benched/base/unicode.h"
#include "benched/base/units.h"
#include "benched/base/version.h"
#include "support/checks.h"

namespace benched::test {

TEST_CASE("quantities print with three digits in a readable unit") {
  CHECK(format_quantity(1.2e-7, "s") == "120 ns");
  CHECK(format_quantity(2.5e-10, "s") == "0.25 ns");
  CHECK(format_quantity(9.996e-7, "s") == "1.00 µs");
  CHECK(format_quantity(4321, "s") == "4321 s");
  CHECK(format_quantity(0, "s") == "0 s");
  CHECK(format_quantity(4.5 * 1024 * 1024, "B") == "4.50 MiB");
  CHECK(format_quantity(-64, "B") == "-64 B");
  CHECK(format_quantity(2e6, "items/s") == "2.00M items/s");
  CHECK(format_quantity(7, "") == "7");
  CHECK(format_quantity(1e-6, "") == "1.00e-06");
  CHECK(format_change(0.031) == "+3.1%");
  CHECK(format_change(-1e-12) == "0.0%");
}

TEST_CASE("durations take units and refuse nonsense") {
  CHECK(parse_duration("0.5") == near(0.5));
  CHECK(parse_duration("100ms") == near(0.1));
  CHECK(parse_duration("5 m") == near(300));
  for (const char* text : {"", "0", "-1s", "abc", "5MiB", "inf", "nan", "0,5"}) {
    CHECK_THROWS_WITH(parse_duration(text), has("not a positive length of time"));
  }
}

TEST_CASE("timestamps survive a round trip and honour zones") {
  const auto in_utc = [](const char* text) {
    const auto time = parse_timestamp(text);
    return time ? format_timestamp(*time) : "invalid";
  };
  CHECK(in_utc("2026-01-05T10:00:00.123456Z") == "2026-01-05T10:00:00.123456Z");
  CHECK(in_utc("2026-12-25T22:05:06+05:30") == "2026-12-25T16:35:06.000000Z");
  CHECK(in_utc("2018-03-04 05:06:07") == "2018-03-04T05:06:07.000000Z");
  CHECK(in_utc("2026-02-03") == "2026-02-03T00:00:00.000000Z");
  for (const char* text :
       {"2026-02-30", "01-02-24", "01/02/2024", "yesterday", "2026-01-05 late"}) {
    CHECK(in_utc(text) == "invalid");
  }
}

TEST_CASE("foreign text cannot steer a terminal") {
  CHECK(printable("a\x1b[2Jb\nc\xc2\x9b") == "a\\x1b[2Jb\\nc\\x9b");
  CHECK(valid_utf8("caf\xc3\xa9 \xe9!") == "café \uFFFD!");
  CHECK(display_width("日本µ") == 5);
  CHECK(shorten("abcdefghij", 7) == "abc…hij");
  CHECK(display_width(shorten("日本語日本語", 6)) <= 6);
}

TEST_CASE("words split as in a shell") {
  CHECK(split_words(R"( -O2  -DA=\"b\" "c d" 'e\f' "")") ==
        Strings{"-O2", "-DA=\"b\"", "c d", "e\\f", ""});
}

TEST_CASE("suggestions are near or absent") {
  CHECK_THAT(did_you_mean("result_dir", {"env", "results_dir"}), has("'results_dir'"));
  CHECK(did_you_mean("colour", {"env", "results_dir"}).empty());
}

TEST_CASE("library versions order by number") {
  CHECK(version_before("", 1, 8, 4));
  CHECK(version_before("v1.9.4-39-g16144154", 1, 9, 5));
  CHECK_FALSE(version_before("1.10.0", 1, 9, 5));
  CHECK_FALSE(version_before("v1.9.5", 1, 9, 5));
}

}  // namespace benched::test
