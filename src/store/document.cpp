#include "benched/store/document.h"

#include <nlohmann/json.hpp>

#include "benched/base/error.h"
#include "benched/model/json.h"

namespace benched {
namespace {

constexpr std::string_view after_header = ",\n\"measurements\":[";

template <class Item>
std::string one_per_line(const std::vector<Item>& items) {
  Strings lines;
  for (const Item& item : items) lines.push_back(dump_json(to_json(item), Layout::one_line));
  return "\n" + join(lines, ",\n") + "\n]";
}

std::optional<ShardKey> parse_shard(const std::string& text) {
  const Strings parts = split(text, '-');
  if (parts.size() != 3) return std::nullopt;
  const ShardKey key{parts[0], parse_integer(parts[1]).value_or(0),
                     parse_integer(parts[2]).value_or(0)};
  return key.number >= 1 && key.number <= key.count ? std::optional(key) : std::nullopt;
}

}  // namespace

RunKey key_of(const RunHeader& header) {
  RunKey key{header.order_time(), header.run_id, header.kind, header.origin, header.status};
  if (const auto& batch = header.batch; batch && !batch->run_id.empty())
    key.shard = ShardKey{batch->run_id, batch->shard, batch->shard_count};
  return key;
}

std::string time_in_name(Timestamp time) { return replace_all(format_timestamp(time), ":", ""); }

/// Every command does this for every run, so it does not go through the general parser.
std::optional<Timestamp> parse_time_in_name(std::string_view text) {
  using namespace std::chrono;
  constexpr std::string_view form = "0000-00-00T000000.000000Z";
  const auto fits = [](char letter, char wanted) {
    return wanted == '0' ? letter >= '0' && letter <= '9' : letter == wanted;
  };
  if (!std::ranges::equal(text, form, fits)) return std::nullopt;
  const auto number = [&](std::size_t start, std::size_t digits) {
    return static_cast<int>(parse_integer(text.substr(start, digits)).value_or(0));
  };
  const year_month_day date = year(number(0, 4)) / number(5, 2) / number(8, 2);
  if (!date.ok()) return std::nullopt;
  return sys_days(date) + hours(number(11, 2)) + minutes(number(13, 2)) + seconds(number(15, 2)) +
         microseconds(number(18, 6));
}

std::string document_name(const RunKey& key) {
  const auto& shard = key.shard;
  return fmt::format(
      "{}_{}_{}_{}_{}{}.json", time_in_name(key.order_time), key.run_id, name_of(key.kind),
      name_of(key.origin), name_of(key.status),
      shard ? fmt::format("_{}-{}-{}", shard->run_id, shard->number, shard->count) : "");
}

std::optional<RunKey> parse_document_name(std::string_view name) {
  if (!name.ends_with(".json")) return std::nullopt;
  const Strings parts = split(name.substr(0, name.rfind('.')), '_');
  const auto shard = parts.size() == 6 ? parse_shard(parts[5]) : std::nullopt;
  if (parts.size() != 5 && !shard) return std::nullopt;
  const auto time = parse_time_in_name(parts[0]);
  const auto kind = find_enum<RunKind>(parts[2]);
  const auto origin = find_enum<Origin>(parts[3]);
  const auto status = find_enum<RunStatus>(parts[4]);
  if (!time || !kind || !origin || !status) return std::nullopt;
  return RunKey{*time, parts[1], *kind, *origin, *status, shard};
}

std::string document_text(const Run& run) {
  std::string text = dump_json(to_json(run.header), Layout::one_line);
  text.pop_back();
  text.append(after_header).append(one_per_line(run.measurements));
  if (!run.timelines.empty()) text += ",\n\"timelines\":[" + one_per_line(run.timelines);
  return fmt::format("{},\n\"checksum\":\"{}\"}}\n", text, checksum_of(text + "}"));
}

std::optional<std::string> leading_header(std::string_view start) {
  const std::size_t end = start.find('\n');
  if (end == 0 || end == std::string::npos || !start.substr(end - 1).starts_with(after_header))
    return std::nullopt;
  return std::string(start.substr(0, end - 1)) + "}";
}

}  // namespace benched
