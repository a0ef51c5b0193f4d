// The Control Tower, in a real browser.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launch } from "./chromium.js";
import { serve } from "./server.js";

/** @typedef {import("playwright-core").Page} Page */

const RETRIES = "docs/adr/0005-payment-retries-with-backoff.md";

/** @type {import("playwright-core").Browser} */
let browser;
before(async () => {
  browser = await launch();
});
after(() => browser.close());

/**
 * A server, and a page on it that must throw nothing, break no policy and ask no other origin for anything.
 * @param {import("node:test").TestContext} t
 * @param {{ sample: boolean, width?: number, colorScheme?: "light" | "dark" }} options
 */
async function open(t, { sample, width = 1280, colorScheme }) {
  const server = await serve({ sample });
  const page = await browser.newPage({ viewport: { width, height: 800 }, colorScheme });
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "console",
    (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()),
  );
  page.on("request", (request) => request.url().startsWith(server.url) || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    await server.stop();
    assert.deepEqual(faults, []);
  });
  /** @type {(id: string, text: string, ...flags: string[]) => unknown} */
  const submit = (id, text, ...flags) => server.run(["--agent", "codex", "submit", "-", "--id", id, ...flags], text);
  return { ...server, page, submit };
}

/**
 * @param {Page} page
 * @param {string | RegExp} text
 */
function sees(page, text) {
  return page.locator("main:not([aria-busy])").getByText(text).first().waitFor();
}

/**
 * @param {Page} page
 * @param {string} tab
 */
async function visit(page, tab) {
  await page.getByRole("navigation", { name: "Views" }).getByRole("link", { name: tab }).click();
  await page.locator("#bar [aria-current]", { hasText: tab }).waitFor();
}

/**
 * Searches, and gives the hits of the first column.
 * @param {Page} page
 * @param {string} query
 */
async function search(page, query) {
  await visit(page, "Search");
  await page.getByRole("searchbox").fill(query);
  await page.keyboard.press("Enter");
  await page.locator(`main:not([aria-busy]) input[value="${query}"]`).waitFor();
  return page.locator("section").first().locator(".hit").allInnerTexts();
}

/**
 * Presses Tab until the focus is on `name`, and then Enter.
 * @param {Page} page
 * @param {string} name
 */
async function pressByKeyboard(page, name) {
  for (let presses = 0; presses < 60; presses += 1) {
    await page.keyboard.press("Tab");
    if ((await page.evaluate("document.activeElement.textContent")) === name) return page.keyboard.press("Enter");
  }
  assert.fail(`Tab never reaches ${name}`);
}

test("an operator signs in, searches, promotes a draft and sees it answer", async (t) => {
  const { page, link, submit } = await open(t, { sample: true });
  submit(
    "vouchers",
    "# Vouchers\n\nA voucher lasts two years.\n\nA card that the bank declines is never retried.",
    "--cite",
    RETRIES,
  );
  await page.goto(link);
  await sees(page, "Trust states");
  assert.equal(await page.locator(".chart li").count(), 7);
  assert.doesNotMatch(page.url(), /sign-in/);

  const [best] = await search(page, "how are failed payments retried");
  assert.match(best, /Retry failed payments with backoff[^]*In brief[^]*relevance[^]*0002-retry-failed-payments/);
  assert.doesNotMatch(await page.locator("section").last().innerText(), /In brief/);
  await sees(page, "Known to be false");
  assert.deepEqual(await search(page, "voucher"), []);

  await visit(page, "Review");
  assert.match(await page.locator(".beside", { hasText: "Supported" }).innerText(), /^A card that[^]*0005-payment/);
  await page.getByRole("button", { name: "Promote v1" }).click();
  await sees(page, "Nothing waits for review");
  assert.match((await search(page, "how long does a voucher last"))[0], /Vouchers[^]*Source backed[^]*lasts two years/);

  const second = await browser.newPage();
  await second.goto(link);
  await sees(second, "This sign-in link is used");
  await second.close();
});

test("by keyboard alone, each decision falls on the version shown", async (t) => {
  const { page, url, run, submit } = await open(t, { sample: true });
  submit("first", "Tea is served at four.");
  submit("wrapping", "Gifts are wrapped in paper.");
  run(["review", "promote", "wrapping"]);
  submit("wrapping", "Gifts are wrapped in cloth.", "--kind", "rule");
  await page.goto(url);
  await sees(page, "Sign in");
  await page.keyboard.type(`${run(["token", "create", "admin"]).token}\n`);
  await sees(page, "Trust states");
  await pressByKeyboard(page, "Review");
  await sees(page, "Tea is served");
  await page.keyboard.press("j");
  await sees(page, "Changes since");
  assert.deepEqual(await page.locator("del, ins").allInnerTexts(), ["paper.", "cloth.", "none", "rule"]);

  submit("wrapping", "Gifts are wrapped in foil.");
  await pressByKeyboard(page, "Promote v2");
  await sees(page, "has changed since version 2");
  await pressByKeyboard(page, "Reload");
  await sees(page, "Draft, version 3");
  await pressByKeyboard(page, "Promote v3");
  await sees(page, "is promoted");
  await pressByKeyboard(page, "wrapping");
  await sees(page, "Review log");
  for (const [button, outcome] of [
    ["Mark stale v3", "is marked stale"],
    ["Demote v3", "is back in the queue"],
  ]) {
    await pressByKeyboard(page, button);
    await sees(page, outcome);
  }
  await pressByKeyboard(page, "See it beside its findings");
  await sees(page, "Draft, version 3");
  await page.getByLabel("Reason").focus();
  await page.keyboard.type("no foil, just keep jute");
  await pressByKeyboard(page, "Reject v3");
  await sees(page, "is rejected");
  const steps = run(["claim", "show", "wrapping"]).log.filter(({ from, version }) => from && version > 1);
  assert.deepEqual(
    steps.map(({ version, to, why }) => `${version} ${to} ${why}`.trim()),
    ["3 promoted", "3 stale", "3 pending", "3 rejected no foil, just keep jute"],
  );

  run(["token", "revoke", "admin"]);
  await page.keyboard.press("/");
  await page.keyboard.type("gifts\n");
  await sees(page, "unknown or revoked");
});

test("HTML and script show as text, wherever they were written", async (t) => {
  const { page, link, run, submit } = await open(t, { sample: false, width: 375 });
  const markup = `<b id=planted><img src=x onerror="window.ran=1"><script>window.ran=1</script>`;
  const text = `Lanterns hold oil. ${markup}\n\n<a href="javascript:window.ran=1">lantern</a> \u202egnp.exe`;
  const [old, current, myths] = ["old", "javascript:", "myths"].map((name) => `${name}${markup}`);
  const documents = [
    { id: old, title: markup, text, superseded_by: [current] },
    { id: current, title: markup, text, amended_by: ["nothing"], metadata: { [markup]: markup } },
    { id: myths, text: `- Lanterns ${markup}` },
  ];
  run(["project", "create", markup, "--label", markup]);
  const inProject = ["--project", markup];
  run([...inProject, "import", "-", "--collect"], JSON.stringify(documents));
  [
    ["brief", "set", current],
    ["refuted", "set", myths],
    ["member", "add", "codex"],
    ["member", "add", markup],
  ].forEach((words) => run([...inProject, ...words]));
  submit(markup, "Wicks are trimmed.", ...inProject);
  run(["review", "promote", markup, "--why", markup]);
  submit(markup, text, "--title", markup, "--cite", current, ...inProject);

  const showsItAsText = async (/** @type {string} */ sign) => {
    await sees(page, sign);
    const shown = await page.locator("main").innerText();
    assert.ok(shown.includes(markup) && !shown.includes("\u202e"), shown);
    assert.equal(await page.locator("#planted, main img, main script, a:not([href^='#/'])").count(), 0);
    assert.equal(await page.evaluate("window.ran"), undefined);
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 375);
  };
  await page.goto(link);
  await showsItAsText("Problems, worst first");
  await page.getByRole("link", { name: current }).click();
  await showsItAsText("Record");
  await search(page, "lanterns");
  await showsItAsText("With no project");
  await visit(page, "Project");
  await showsItAsText("Succession");
  assert.equal(await page.locator(".chain .box").count(), 2);
  await visit(page, "Review");
  await showsItAsText("Changes since");
  await page.getByRole("link", { name: "version 1" }).click();
  await showsItAsText("Review log");
  // The browser would refuse markup even if the page asked for it, and say so on the console.
  page.removeAllListeners("console");
  await assert.rejects(page.evaluate("document.body.innerHTML = '<b>'"), /TrustedHTML/);
});

test("an empty store says what to do in every view, in the dark too", async (t) => {
  const { page, link } = await open(t, { sample: false, colorScheme: "dark" });
  await page.goto(link);
  await sees(page, "No documents that you can read");
  const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  const dark = await background();
  await search(page, "anything");
  await sees(page, "No hits");
  await visit(page, "Project");
  await sees(page, "You are in no project");
  await visit(page, "Review");
  await sees(page, "Nothing waits for review");
  await page.emulateMedia({ colorScheme: "light" });
  assert.notEqual(await background(), dark);
  await page.getByRole("button", { name: "Sign out" }).click();
  await sees(page, "Sign in");
  assert.equal(await page.evaluate("sessionStorage.length"), 0);
});
