// What the measurements of a gate's answers share.
import { spawn } from "node:child_process";
import os from "node:os";

/** Takes a CPU for 20 to 300 ms, then rests as long. */
const competitor = `const length = () => 20 + 280 * Math.random();
  (function burst() { for (const end = Date.now() + length(); Date.now() < end; ); setTimeout(burst, length()); })();`;

/** With the word `busy`, each CPU has a competitor meanwhile. With `crowded`, it has four that never rest. */
export function withCompetitors(words, measure) {
  const competitors = os.cpus().flatMap(() => {
    if (words.includes("crowded"))
      return Array.from({ length: 4 }, () => spawn("sh", ["-c", "while :; do :; done"]));
    return words.includes("busy") ? [spawn(process.execPath, ["-e", competitor])] : [];
  });
  try {
    measure();
  } finally {
    for (const one of competitors) one.kill();
  }
}

/** Calls `trial(name, number)` for each word CASE:TRIALS, and prints the totals. */
export function runCases(words, trial) {
  for (const [name, count] of words
    .filter((word) => word.includes(":"))
    .map((word) => word.split(":"))) {
    const results = Array.from({ length: count }, (_, number) => trial(name, number));
    const sum = (key) => results.reduce((total, one) => total + one[key], 0);
    const longest = Math.max(...results.map((one) => one.seconds));
    console.log(
      `${name}: ${count} trials of ${(sum("seconds") / count).toFixed(1)} s (at most ${longest.toFixed(1)}), ${sum("isCaught")} caught, ${sum("isFalse")} with a false alarm`,
    );
  }
}
