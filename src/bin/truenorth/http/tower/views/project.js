// What a project declares, refutes and inherits, who is in it, and how its documents succeed each other.

import { call } from "../api.js";
import { h } from "../dom.js";
import { badge, card, counted, documentLink, documentList, empty, facts, heading, notices } from "../parts.js";
import { place } from "../places.js";
import { chains, legend, picture } from "../succession.js";

const MOST = { labels: 10000, rows: 200, chains: 50, refutedLists: 10, refutedLines: 40 };
const POLICIES = {
  prioritize: "The brief ranks up, and the rest is still returned.",
  restrict: "Only the brief answers.",
};

/** @typedef {Replies["project/show"]} ProjectInfo */

/**
 * @param {number} shown
 * @param {number} all
 */
function remainder(shown, all) {
  return all > shown && h("p", "faint small", `${(all - shown).toLocaleString("en")} more are not shown.`);
}

/** @param {string[]} ids */
function projectLinks(ids) {
  return ids.map((project, n) => [n > 0 && ", ", h("a", { href: place("project", { project }) }, project)]);
}

/**
 * @param {string[]} ids
 * @param {Labels[]} declared
 */
function declarations(ids, declared) {
  const wanted = new Set(ids);
  const shown = declared.filter(({ id }) => wanted.has(id)).slice(0, MOST.rows);
  return [documentList(shown), remainder(shown.length, ids.length)];
}

/**
 * @param {ProjectInfo} info
 * @param {Labels[]} declared
 */
function inheritance({ attached, inherit, inherited, parent }, declared) {
  if (!attached)
    return h("p", "faint", parent ? "Nothing, until its parent attaches it." : "Nothing: it has no parent.");
  const brief = inherit ? "It takes their briefs too." : "It has opted out of their briefs.";
  return [h("p", "faint", `Its ancestors' refuted lists hold here. ${brief}`), declarations(inherited, declared)];
}

/** @param {ProjectInfo} info */
async function falsehoods({ id: project, refuted }) {
  if (refuted.length === 0) return h("p", "faint", "It lists no false claims of its own.");
  const fetches = refuted
    .slice(0, MOST.refutedLists)
    .map((id) => call("get", { id, project, lines: [1, MOST.refutedLines] }));
  const lists = await Promise.all(fetches);
  const row = (/** @type {Fetched} */ { id, text }) =>
    h("li", {}, documentLink(id), h("blockquote", { class: "text clipped bad", tabindex: 0 }, text.trim()));
  return [h("ul", "rows", lists.map(row)), remainder(lists.length, refuted.length)];
}

/** @param {ProjectInfo} info */
function members({ members: names, owner, delegates }) {
  const role = (/** @type {string} */ name) =>
    name === owner ? badge("accent", "Owner") : delegates.includes(name) && badge("outline", "Delegate");
  const row = (/** @type {string} */ name) =>
    h("li", "spread", name === "*" ? h("em", {}, "Everybody") : name, role(name));
  return h("ul", "rows", names.map(row));
}

/**
 * @param {ProjectInfo} info
 * @param {Replies["list"]} linked
 */
function succession({ collection, inherited }, { documents, next }) {
  const held = new Set([...collection, ...inherited]);
  const own = chains(documents).filter((links) => links.some(({ from, to }) => held.has(from.id) || held.has(to.id)));
  if (own.length === 0 && next === null) return h("p", "faint", "None of its documents is superseded or amended.");
  own.sort((a, b) => b.length - a.length);
  return [
    legend(),
    h("div", "chains", own.slice(0, MOST.chains).map(picture)),
    remainder(MOST.chains, own.length),
    next !== null && h("p", "faint small", `Drawn from the first ${counted(MOST.labels, "linked document")}.`),
  ];
}

/** @param {Visit} visit */
export async function projectView({ me, project }) {
  if (!project) {
    const choice =
      me.projects.length > 0
        ? empty("Choose a project", "These are the ones that you are in.", h("p", {}, projectLinks(me.projects)))
        : empty(
            "You are in no project",
            "Ask a project's owner to add you, or make one with `truenorth project create ID`.",
          );
    return [heading("Project"), h("div", "card", choice)];
  }
  const [info, { documents: declared }, linked] = await Promise.all([
    call("project/show", { project }),
    call("list", { project, in_brief: true, limit: MOST.labels }),
    call("list", { project, linked: true, limit: MOST.labels }),
  ]);
  const undeclared = empty(
    "Nothing is declared",
    "Name the ground truth under `brief` in truenorth.toml, or with `truenorth brief set`.",
  );
  const settings = facts([
    ["Id", info.id],
    ["Policy", info.policy],
    ["Strength", `× ${info.strength}`],
    ["Collection", counted(info.collection.length, "document")],
    ["Repository", info.repos.join(", ")],
    ["Parent", info.parent && projectLinks([info.parent])],
    ["Sub-projects", info.children.map((id, n) => [n > 0 && ", ", me.projects.includes(id) ? projectLinks([id]) : id])],
    ["To attach", info.waiting.join(", ")],
  ]);
  return [
    heading(info.label || info.id, POLICIES[info.policy]),
    notices(info.notices),
    h(
      "div",
      "columns aside",
      h(
        "div",
        "stack",
        card("Brief", info.brief.length > 0 ? declarations(info.brief, declared) : undeclared),
        card("Inherited", inheritance(info, declared)),
        card("Known to be false", await falsehoods(info)),
      ),
      h("div", "stack", card("Settings", settings), card("Members", members(info))),
    ),
    card("Succession", succession(info, linked)),
  ];
}
