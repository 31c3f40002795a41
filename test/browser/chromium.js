import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

function findChromium() {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const path = process.env.CHROMIUM || onPath.find((each) => existsSync(each));
  if (!path) throw new Error("No Chromium is on PATH. Install one, or set CHROMIUM to its path.");
  return path;
}

/** No name resolves, so the browser can reach only the servers that a test starts on 127.0.0.1. */
export const launchChromium = () =>
  chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
