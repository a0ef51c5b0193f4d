import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** The browser that `CHROMIUM` names, or the first on `PATH`. */
export function launch() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error("Install Chromium, or set CHROMIUM to a browser's path.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
