#include "support/stores.h"

namespace benched::test {
namespace {

std::size_t downloaded(Project& project, const std::string& pattern) {
  return split_lines(
             project.shell("find \"$HOME/.cache\" -path '*/stores/*' -name '" + pattern + "'").out)
      .size();
}

void empty_cache(Project& project) { project.shell("rm -rf \"$HOME/.cache/benched\""); }

}  // namespace

TEST_CASE("every command works on a remote store") {
  Project project;
  const std::string protocol = GENERATE("s3", "sftp");
  if (!can_serve(project, protocol)) return;
  const Server server(project, protocol);
  project.record({"a time 100"});
  project.record({"a time 150"});
  import_results(project, 1, 3);
  CHECK(files_like(project, "server/bucket/history/*.json").size() == 5);
  CHECK(files_like(project, ".benched/unsent/*/*").empty());
  empty_cache(project);
  CHECK(verdicts(project.json("compare --fail-if 10%", 1)) == "a regressed!");
  project.benched("compact --keep 1");
  CHECK(files_like(project, "server/bucket/history/*").size() == 3);
  empty_cache(project);
  CHECK(project.json("report")["runs"].size() == 5);
  CHECK_THAT(project.benched("import in").out, has("0 imported, 3 skipped"));
  CHECK_THAT(project.benched("store verify").out, has("5 sound runs in 1 document and 1 archive"));
}

TEST_CASE("the system's own rclone writes to a store, however old it is") {
  Project project;
  if (!os::find_program("rclone", project.variables) && !skip_for_lack_of("rclone on the PATH"))
    return;
  project.write("benched.toml",
                "results_dir = 'rclone:disk:far'\n[storage_options]\ntype = 'local'");
  project.record({"a time 100"});
  project.record({"a time 150"});
  CHECK(files_like(project, "far/*.json").size() == 2);
  CHECK(files_like(project, ".benched/unsent/*/*").empty());
}

TEST_CASE("an SFTP server must have a known key") {
  Project project;
  if (!can_serve(project, "sftp")) return;
  const Server server(project, "sftp");
  project.record({"a time 100"});
  for (const char* change : {"sed -i s/127.0.0.1/127.0.0.2/ ~/.ssh/known_hosts", "rm -r ~/.ssh"}) {
    project.shell(change);
    CHECK_THAT(project.benched("history", 5).err, has("ssh-keyscan"));
  }
  project.write("benched.toml", project.read("benched.toml") + "known_hosts_file = ''\n");
  CHECK(project.json("history").size() == 1);
}

TEST_CASE("a remote query downloads only what it needs, and once", "[slow]") {
  Project project;
  if (!can_serve(project, "s3")) return;
  const Server server(project, "s3");
  import_results(project, 1, 40, "--results-dir local");
  CHECK(project.json("store sync local s3://bucket/history")["copied"] == 40);
  project.benched("compact --keep 10");
  empty_cache(project);
  project.benched("show latest");
  CHECK(downloaded(project, "*.json.*") == 1);
  CHECK(project.json("history --all").size() == 40);
  CHECK(downloaded(project, "*.gz.*") == 0);

  project.write("bin/rclone",
                fmt::format("#!/bin/sh\necho \"$@\" >>calls\nexec '{}' \"$@\"\n",
                            os::find_program("rclone", project.variables).value_or("").string()));
  const Result result =
      project.shell("chmod +x bin/rclone && PATH=$PWD/bin:$PATH benched history --all");
  CHECK_THAT(project.read("calls"), has("lsf") && !has("copy"));
  CHECK_THAT(project.read("calls"), !has(Server::key) && !has(Server::secret) && !has("127.0.0.1"));
  for (const std::string gate : {"compare --benchmark '*'", "changes"}) {
    project.shell("rm calls && PATH=$PWD/bin:$PATH benched " + gate + " --fail-if 10000%");
    CHECK(count(project.read("calls"), "lsf") == 1);
  }
  CHECK(stored_numbers(project) == numbers(1, 40));
}

TEST_CASE("a run outlives an S3 server that stops in mid-upload", "[slow]") {
  Project project;
  if (!can_serve(project, "s3")) return;
  Server server(project, "s3");
  import_results(project, 1, 1);
  write_results(project, "large", 2, 1, 3000);
  const std::string is_under_way =
      "until find server -newer large/2.json -type f -size +0 | grep -q .; do sleep 0.05; done";
  project.shell("(RCLONE_BWLIMIT=100k benched import large; echo code $?) >log 2>&1 & " +
                is_under_way);
  server.kill();
  CHECK(project.await_line("log", "code ") == "5");
  CHECK_THAT(project.read("log"), has("kept locally") && has("benched store push"));

  CHECK_THAT(project.benched("history", 5).err, has("cannot list s3://bucket/history"));
  project.benched("compare --fail-if 5% --if-no-baseline pass", 5);
  project.script({"BM_0 time 3"});
  const Result offline = project.benched("run --quick", 5);
  CHECK_THAT(offline.out, has("3.00 ns"));
  CHECK_THAT(offline.err, has("2 runs for s3://bucket/history are kept locally"));
  CHECK_THAT(offline.err, !has("127.0.0.1"));

  server.start();
  CHECK_THAT(project.benched("store verify --results-dir server/bucket/history").out,
             has("1 sound run"));
  CHECK_THAT(project.benched("history").err, has("kept locally"));
  CHECK(project.benched("store push").out == "sent 2 runs to s3://bucket/history\n");
  CHECK(stored_numbers(project, "--results-dir server/bucket/history") == numbers(1, 3));
  CHECK(files_like(project, ".benched/unsent/*/*").empty());
}

TEST_CASE("an upload mends its own broken start, and replaces nothing else") {
  Project project;
  if (!provide(project, "rclone")) return;
  project.write("benched.toml",
                "results_dir = 'rclone:disk:far'\n[storage_options]\ntype = 'local'");
  import_results(project, 1, 1);
  const fs::path stored = files_like(project, "far/*.json").at(0);
  const std::string whole = os::read_file(stored);
  const fs::path unsent = files_like(project, ".benched/unsent/*").at(0) / stored.filename();
  os::write_file(unsent, whole);
  os::write_file(stored, "someone else's");
  CHECK_THAT(project.benched("store push", 5).err, has("holds something else"));
  CHECK(os::read_file(stored) == "someone else's");
  CHECK(os::exists(unsent));
  os::write_file(stored, whole.substr(0, 200));
  project.benched("store push");
  CHECK(os::read_file(stored) == whole);
}

TEST_CASE("a remote store that is set up wrongly says so, and tells no secret") {
  Project project;
  if (!can_serve(project, "s3")) return;
  const Server server(project, "s3");
  const std::string config = project.read("benched.toml");
  CHECK_THAT(project.benched("history").err, has("no runs in s3://bucket/history"));
  CHECK_THAT(project.benched("history --results-dir s3://typo/x", 5).err, has("does not exist"));
  project.variables["RCLONE_VERBOSE"] = "2";
  project.write("benched.toml", replace_all(config, Server::secret, "a-wrong-secret"));
  CHECK_THAT(project.benched("history", 5).err, has("403") && !has("a-wrong-secret"));
  project.write("benched.toml", config + "regoin = 'north'");
  CHECK_THAT(project.benched("history", 2).err, has("did you mean 'region'"));
  project.write("benched.toml", config);
  CHECK_THAT(project.shell("B=$(command -v benched); PATH=/nowhere $B history", 5).err,
             has("needs the rclone program"));
}

TEST_CASE("a location that is no store is refused before anything is started") {
  Project project;
  for (const char* location :
       {"sftp://me:hunter2@127.0.0.1/x", "s3://key:hunter2@bucket", "rclone::local,x=hunter2:a",
        "https://me:hunter2@127.0.0.1", "s3://", "s3:bucket", "git:", "rclone:name"}) {
    CHECK_THAT(project.benched(fmt::format("history --results-dir {}", location), 2).err,
               has("--results-dir") && !has("hunter2"));
  }
}

}  // namespace benched::test
