#include "support/stores.h"

#include <csignal>
#include <numeric>

#include "benched/base/time.h"

namespace benched::test {

void write_results(const Project& project, const std::string& folder, int first, int count,
                   int benchmarks) {
  for (int number = first; number < first + count; ++number) {
    Json rows;
    for (int row = 0; row < benchmarks; ++row) {
      rows.push_back({{"name", fmt::format("BM_{}", row)},
                      {"iterations", 1},
                      {"real_time", number + row},
                      {"cpu_time", number},
                      {"time_unit", "ns"}});
    }
    const Timestamp date(std::chrono::minutes(29'000'000 + number));
    project.write(
        fmt::format("{}/{}.json", folder, number),
        Json{{"context", {{"date", format_timestamp(date)}}}, {"benchmarks", rows}}.dump());
  }
}

void import_results(Project& project, int first, int count, const std::string& arguments) {
  const std::string folder = fmt::format("in/{}", first);
  write_results(project, folder, first, count);
  project.benched(fmt::format("import {} {}", folder, arguments));
}

std::vector<int> stored_numbers(Project& project, const std::string& arguments) {
  std::vector<int> found;
  for (const std::string& line :
       split_lines(project.benched("export --format jsonl --benchmark BM_0 " + arguments).out))
    found.push_back(static_cast<int>(std::lround(Json::parse(line)["time"].get<double>() * 1e9)));
  return found;
}

std::vector<int> numbers(int first, int count) {
  std::vector<int> all(count);
  std::iota(all.begin(), all.end(), first);
  return all;
}

std::vector<fs::path> files_like(const Project& project, const std::string& pattern) {
  return os::expand_glob(project.path(pattern));
}

std::string with_faults(const std::string& settings) {
  return fmt::format(
      "exec env ASAN_OPTIONS=verify_asan_link_order=0 "
      "LD_PRELOAD='{}/tests/fixtures/libfaults.so' {} ",
      BENCHED_BUILD_DIR, settings);
}

bool can_serve(Project& project, const std::string& protocol) {
  return provide(project, "rclone") &&
         (has_substring(project.shell("rclone serve --help").out, "\n  " + protocol + " ") ||
          skip_for_lack_of("an rclone that serves " + protocol));
}

Server::Server(Project& project, std::string protocol)
    : project_(&project), protocol_(std::move(protocol)) {
  os::create_folders(project.path("server/bucket"));
  start();
}

void Server::start() {
  Project& project = *project_;
  const bool is_s3 = protocol_ == "s3";
  const std::string login =
      fmt::format(fmt::runtime(is_s3 ? "--auth-key {},{}" : "--user {} --pass {}"), key, secret);
  project.write("server.log", "");
  process_ =
      std::stoi(project
                    .shell(fmt::format(
                        "rclone serve {} server --addr 127.0.0.1:0 {} >server.log 2>&1 & echo $!",
                        protocol_, login))
                    .out);
  const std::string port = trim(
      project
          .shell("for i in $(seq 600); do grep -o '127.0.0.1:[1-9][0-9]*' server.log && break; "
                 "sleep 0.05; done | head -1 | cut -d: -f2")
          .out);
  REQUIRE(!port.empty());
  if (!is_s3)
    project.shell(fmt::format(
        "cd; mkdir -p .ssh; awk '{{ print \"[127.0.0.1]:{}\", $1, $2 }}' $(find . -name "
        "'id_*.pub') >.ssh/known_hosts",
        port));
  project.write(
      "benched.toml",
      is_s3 ? fmt::format("results_dir = 's3://bucket/history'\n[storage_options]\n"
                          "endpoint = 'http://127.0.0.1:{}'\n"
                          "access_key_id = '{}'\nsecret_access_key = '{}'\n",
                          port, key, secret)
            : fmt::format("results_dir = 'sftp://{}@127.0.0.1:{}/bucket/history'\n"
                          "[storage_options]\nshell_type = 'none'\npass = '{}'\n",
                          key, port,
                          trim(project.shell(fmt::format("rclone obscure {}", secret)).out)));
}

void Server::kill() {
  if (process_ != 0) ::kill(std::exchange(process_, 0), SIGKILL);
}

}  // namespace benched::test
