// The seven trust states, the problems, and the documents that are in one state.

import { call, under } from "../api.js";
import { h, styled } from "../dom.js";
import {
  STATES,
  badge,
  card,
  counted,
  documentLink,
  documentList,
  empty,
  heading,
  notices,
  prose,
  words,
} from "../parts.js";
import { place } from "../places.js";

const TRUSTS = /** @type {Trust[]} */ (Object.keys(STATES));
const PAGE = 100;

/**
 * @param {number | string} figure
 * @param {string} name
 * @param {string} [href]
 */
function tile(figure, name, href) {
  return h(
    href ? "a" : "div",
    { class: "tile", href },
    h("strong", {}, figure.toLocaleString("en")),
    h("span", "faint", name),
  );
}

/** @param {Record<Trust, number>} states */
function chart(states) {
  const total = Object.values(states).reduce((sum, count) => sum + count);
  const row = (/** @type {Trust} */ trust) => {
    const count = states[trust];
    const bar = count > 0 && styled(h("i"), { width: `${(100 * count) / total}%` });
    return h(
      "li",
      trust,
      h(
        count > 0 ? "a" : "div",
        { href: count > 0 && place("state", { trust }) },
        h("span", {}, h("strong", {}, STATES[trust].name), h("span", "faint small", STATES[trust].meaning)),
        h("span", "track", bar),
        h("span", count > 0 ? "count" : "count faint", count.toLocaleString("en")),
      ),
    );
  };
  return h("ul", "chart", TRUSTS.map(row));
}

/** @param {Replies["health"]["problems"][number]} problem */
function problemRow({ code, id, in_brief, advice }) {
  const labels = h("span", "badges", in_brief && badge("accent", "In brief"), badge("outline caution", words(code)));
  return h("li", {}, h("div", "spread", documentLink(id), labels), h("p", "faint small", prose(advice)));
}

/** @param {Visit} visit */
export async function healthView({ project }) {
  const health = await call("health", under(project));
  const { total, states, problems } = health;
  const warnings = Object.entries(health.warnings).sort(([, a], [, b]) => b - a);
  const start = "Run `truenorth init` in a repository and serve that, or load documents with `truenorth import FILE`.";
  const calm =
    total > 0
      ? empty("No problem found", "Every source, link and citation holds.")
      : empty("No documents that you can read", start);
  return [
    heading("Health", "Everything that you can read", project && [", judged under ", h("strong", {}, project)], "."),
    notices(health.notices),
    h(
      "div",
      "tiles",
      tile(total, total === 1 ? "document" : "documents"),
      tile(
        total > 0 ? `${Math.floor((100 * (states.source_backed + states.curated_memory)) / total)}%` : "–",
        "can be relied on",
      ),
      tile(health.queue, "waiting for review", place("review")),
      tile(health.broken_links, "with broken links"),
    ),
    h(
      "div",
      "columns",
      card("Trust states", chart(states)),
      h(
        "div",
        "stack",
        card(
          problems.length > 0 ? "Problems, worst first" : "Problems",
          problems.length > 0 ? h("ul", "rows", problems.map(problemRow)) : calm,
        ),
        warnings.length > 0 &&
          card(
            "Warnings",
            h(
              "div",
              "badges",
              warnings.map(([code, count]) =>
                badge("outline", [h("strong", {}, count.toLocaleString("en")), words(code)]),
              ),
            ),
          ),
      ),
    ),
  ];
}

/** @param {Visit} visit */
export async function stateView({ project, query }) {
  const trust = TRUSTS.find((known) => known === query.get("trust")) ?? "source_backed";
  const { documents, total, next } = await call("list", {
    trust,
    limit: PAGE,
    after: query.get("after"),
    ...under(project),
  });
  return [
    heading(STATES[trust].name, `${STATES[trust].meaning}.`),
    card(
      counted(total, "document"),
      documentList(documents),
      next !== null && h("p", {}, h("a", { href: place("state", { trust, after: next }) }, "Next page")),
    ),
    h(
      "p",
      "faint small",
      "Health also counts the memory of workspaces and sessions, and the drafts that wait for your ",
      h("a", { href: place("review") }, "review"),
      ".",
    ),
  ];
}
