export const views = ["overview", "trend", "comparison", "scaling"] as const;
export const runAxes = ["commit", "version", "time"] as const;

/** The attributes that say what is shown. The standalone page keeps them in its URL. */
export const settingNames = [
  "view",
  "metric",
  "benchmark",
  "x-axis",
  "machine",
  "toolchain",
  "compiler",
  "python",
  "variant",
  "memory",
  "scale",
  "base",
  "head",
  "parameter",
  "search",
  "sort",
  "run-search",
  "significant",
  "zoom",
  "range",
  "hide-lines",
] as const;

export type SettingName = (typeof settingNames)[number];

/** As a change, an empty value removes the setting. */
export type Settings = Partial<Record<SettingName, string>>;

/** A zoom and hidden lines are of the charts that they were made in. */
export const wholeCharts: Settings = { zoom: "", range: "", "hide-lines": "" };

export function settingsFrom(read: (name: SettingName) => string | null): Settings {
  return Object.fromEntries(settingNames.map((name) => [name, read(name) ?? ""]));
}

/** This page's address with these settings. Any other part of it stays. */
export function urlWith(settings: Settings): string {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(settings)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  return url.href;
}

export function listOf(text: string | null | undefined): string[] {
  return (text ?? "")
    .split(",")
    .map((word) => word.trim())
    .filter(Boolean);
}

/** How a list spells a value, which may have a comma of its own. */
export function wordFor(value: string): string {
  return value.replaceAll(",", "%2C");
}

/** A shell-style pattern, in which `*` crosses `/`. Text always matches itself. */
export function globTest(glob: string): (text: string) => boolean {
  const pattern = glob.replace(/\[!?\w[\w-]*\]|\W/gu, (part) => {
    if (part === "*" || part === "?") return part === "*" ? ".*" : ".";
    if (/^\[./.test(part)) return part.replace("!", "^");
    return `\\u{${(part.codePointAt(0) ?? 0).toString(16)}}`;
  });
  try {
    const expression = new RegExp(`^${pattern}$`, "su");
    return (text) => text === glob || expression.test(text);
  } catch {
    return (text) => text === glob;
  }
}
