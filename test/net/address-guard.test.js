import { describe, expect, it } from "vitest";
import { guardAddress, reachOf } from "../../src/net/address-guard";
import { checkTarget, mayReachPrivate } from "../../src/net/targets";

const reach = (host) => reachOf(new URL(`http://${host}/`).hostname);

describe("the address guard", () => {
  it.each(["example.com", "localhost.example.com", "8.8.8.8", "[2606:4700::1111]"])("takes %s for public", (host) => {
    expect(reach(host)).toBe("public");
  });

  it.each([
    ...["localhost", "LOCALHOST.", "shop.localhost", "printer.local", "db.internal", "intranet"],
    ...["127.0.0.1", "127.1", "2130706433", "0x7f.1", "017700000001", "0.0.0.0", "[::1]", "[::ffff:127.0.0.1]"],
    ...["10.1.2.3", "172.16.0.1", "192.168.0.1", "100.64.0.1", "[fd12::1]"],
  ])("takes %s for private", (host) => {
    expect(reach(host)).toBe("private");
  });

  it.each([
    "169.254.169.254",
    "0xa9fea9fe",
    "[::ffff:169.254.169.254]",
    "[fe80::1]",
    "[fd00:ec2::254]",
    "metadata.google.internal",
    "224.0.0.1",
  ])("never lets %s through", (host) => expect(guardAddress(new URL(`http://${host}/`), true)).toMatch(/never/));

  it("lets only what the user aimed at a private host reach one", () => {
    const [on, off] = [{ allowPrivateTargets: true }, { allowPrivateTargets: false }];
    expect(mayReachPrivate(on, "http://localhost:3000")).toBe(true);
    expect(mayReachPrivate(on, "https://example.com")).toBe(false);
    expect(mayReachPrivate(off, "http://localhost:3000")).toBe(false);
  });

  it("refuses a bare public address as a target, which Cloudflare cannot fetch", () => {
    expect(() => checkTarget({ allowPrivateTargets: false }, "url", "http://8.8.8.8/")).toThrow(/^url: .*bare IP/);
  });
});
