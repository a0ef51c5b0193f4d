// Chains of succession as a picture: each document a box, with the later ones further along.

import { h, styled, svg } from "./dom.js";
import { STATES } from "./parts.js";
import { place } from "./places.js";

const NARROW = "(max-width: 760px)";

/** @typedef {{ from: Labels, to: Labels, amends: boolean }} Link */
/** @typedef {{ x: number, y: number }} Corner */
/** @typedef {{ width: number, height: number }} Size */

/**
 * The links among `documents`, in groups that share no document.
 * @param {Labels[]} documents
 */
export function chains(documents) {
  const byId = new Map(documents.map((labels) => [labels.id, labels]));
  /** @type {Map<Labels, Link[]>} */
  const touching = new Map(documents.map((labels) => [labels, []]));
  for (const from of documents) {
    for (const id of new Set([...from.superseded_by, ...from.amended_by])) {
      const to = byId.get(id);
      if (!to || to === from) continue;
      const link = { from, to, amends: !from.superseded_by.includes(id) };
      [from, to].forEach((end) => touching.get(end)?.push(link));
    }
  }
  const groups = documents.map((start) => {
    /** @type {Set<Link>} */
    const links = new Set();
    const reached = [start];
    for (const member of reached) {
      for (const link of touching.get(member) ?? []) {
        links.add(link);
        reached.push(link.from, link.to);
      }
      touching.delete(member);
    }
    return [...links];
  });
  return groups.filter((links) => links.length > 0);
}

/**
 * The documents of a chain by generation: each stands one after the latest that leads to it.
 * @param {Link[]} links
 */
function generations(links) {
  /** @type {Labels[][]} */
  const found = [];
  const left = new Set(links.flatMap(({ from, to }) => [from, to]));
  while (left.size > 0) {
    const awaited = new Set(links.filter(({ from }) => left.has(from)).map(({ to }) => to));
    const ready = [...left].filter((labels) => !awaited.has(labels));
    // Amendments may run in a circle, which is cut anywhere.
    const generation = ready.length > 0 ? ready : [...left].slice(0, 1);
    generation.forEach((labels) => left.delete(labels));
    found.push(generation);
  }
  return found;
}

/**
 * @param {Labels} labels
 * @param {Corner} corner
 * @param {Size} size
 * @param {Link[]} links
 */
function box(labels, { x, y }, size, links) {
  const onward = links.filter(({ from }) => from === labels);
  const told = onward.map(({ to, amends }) => `${amends ? "Amended" : "Superseded"} by ${to.title || to.id}.`);
  const link = h(
    "a",
    { class: `box ${labels.trust}`, href: place("document", { id: labels.id }), title: labels.id },
    h("strong", "two-lines", labels.title || labels.id),
    h("span", {}, STATES[labels.trust].name, labels.in_brief && " · in brief"),
    h("span", "unseen", told.join(" ")),
  );
  return styled(link, { left: `${x}px`, top: `${y}px`, width: `${size.width}px`, height: `${size.height}px` });
}

/**
 * @param {Corner} from
 * @param {Corner} to
 * @param {Size} size
 * @param {boolean} amends
 * @param {boolean} downward
 */
function arrow(from, to, size, amends, downward) {
  // Worked out along the chain and across it, whichever way it runs on the screen.
  const [long, wide] = downward ? [size.height, size.width] : [size.width, size.height];
  const turned = (/** @type {Corner} */ { x, y }) => (downward ? [y, x] : [x, y]);
  const point = (/** @type {number} */ along, /** @type {number} */ across) =>
    turned({ x: along, y: across }).join(" ");
  const [[fromAlong, fromAcross], [toAlong, toAcross]] = [turned(from), turned(to)];
  const [start, end, side, endSide] = [fromAlong + long, toAlong - 2, fromAcross + wide / 2, toAcross + wide / 2];
  // One that skips a generation bows out, so that it does not hide behind the box between.
  const bow = Math.abs(end - start) > long && side === endSide ? wide * 0.9 : 0;
  const bend = `${point(start + 36, side + bow)} ${point(end - 44, endSide + bow)}`;
  return svg(
    "g",
    { class: amends ? "amends" : "supersedes" },
    svg("path", { class: "line", d: `M${point(start, side)} C${bend} ${point(end - 8, endSide)}` }),
    svg("path", { d: `M${point(end, endSide)} L${point(end - 9, endSide - 5)} L${point(end - 9, endSide + 5)}Z` }),
  );
}

/** @param {Link[]} links One chain. */
export function picture(links) {
  const downward = matchMedia(NARROW).matches;
  const all = generations(links);
  const widest = Math.max(...all.map((generation) => generation.length));
  // On a phone, the two sides of a fork fit beside each other.
  const size = { width: downward && widest > 1 ? 138 : 256, height: 76 };
  const step = downward ? { x: size.width + 16, y: size.height + 48 } : { x: size.width + 72, y: size.height + 16 };
  /** @type {Map<Labels, Corner>} */
  const corners = new Map();
  all.forEach((generation, along) =>
    generation.forEach((labels, n) => {
      const across = n + (widest - generation.length) / 2;
      corners.set(labels, { x: (downward ? across : along) * step.x, y: (downward ? along : across) * step.y });
    }),
  );
  const corner = (/** @type {Labels} */ labels) => corners.get(labels) ?? { x: 0, y: 0 };
  const width = ((downward ? widest : all.length) - 1) * step.x + size.width;
  const height = ((downward ? all.length : widest) - 1) * step.y + size.height;
  const arrows = links.map(({ from, to, amends }) => arrow(corner(from), corner(to), size, amends, downward));
  const boxes = [...corners].map(([labels, at]) => box(labels, at, size, links));
  const canvas = h("div", "canvas", svg("svg", { width, height, "aria-hidden": "true" }, arrows), boxes);
  return h("figure", "chain", styled(canvas, { width: `${width}px`, height: `${height}px` }));
}

export function legend() {
  return h("p", "legend faint", h("i", "supersedes"), "superseded by", h("i", "amends"), "amended by");
}
