// A repository whose one benchmark is a script, and reports the number that a shell line prints.
import { Project } from "./project.js";

export class Tool extends Project {
  constructor(cost = "cat cost", build = "true") {
    super();
    Object.assign(this.env, {
      GIT_AUTHOR_NAME: "test",
      GIT_AUTHOR_EMAIL: "test@example.invalid",
      GIT_COMMITTER_NAME: "test",
      GIT_COMMITTER_EMAIL: "test@example.invalid",
      GIT_CONFIG_GLOBAL: this.outside("gitconfig"),
    });
    this.shell(`mkdir -p "$XDG_CACHE_HOME"; git config --global init.defaultBranch main
      git config --global protocol.file.allow always`);
    this.write("tool.sh", `echo "{\\"cost\\": $(${cost})}" > "$BENCHED_RESULTS"\n`);
    this.write("cost", "1\n");
    this.write(
      "benched.toml",
      `build.command = '''${build}'''
      measures.cost.better = "lower"
      commands = [{ name = "tool", command = "sh tool.sh" }]\n`,
    );
  }

  /** A path that is in no repository, and goes with the project. */
  outside(name) {
    return `${this.env.XDG_CACHE_HOME}/${name}`;
  }

  /** Makes another repository with one file, `cost`, and returns its path. */
  library(name, cost) {
    this.shell(`git init -q ${this.outside(name)}; cd ${this.outside(name)}
      echo ${cost} > cost; git add cost; git commit -qm One`);
    return this.outside(name);
  }

  /** What base and head report in `ab`. */
  costs(...sides) {
    const [row] = this.ask("ab", ...sides, "--metric", "cost", "--no-save").rows;
    return [row.base, row.head];
  }

  /** Changes with any file of the repository itself. */
  fingerprint() {
    return this.shell("find .git -type f -exec sha256sum {} + | sort").stdout;
  }
}
