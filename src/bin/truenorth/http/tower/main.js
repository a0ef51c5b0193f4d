// The page's frame: who is signed in, which project is chosen, and which view is drawn.

import { Refusal, call, isSignedIn, signInByLink, signOut } from "./api.js";
import { fill, h } from "./dom.js";
import { banner, failure, heading } from "./parts.js";
import { go, here, onArrival, place } from "./places.js";
import { documentView } from "./views/document.js";
import { healthView, stateView } from "./views/health.js";
import { projectView } from "./views/project.js";
import { reviewView } from "./views/review.js";
import { searchView } from "./views/search.js";
import { signInView } from "./views/sign-in.js";

/** @type {Record<string, (visit: Visit) => Promise<Content>>} */
const VIEWS = {
  health: healthView,
  search: searchView,
  project: projectView,
  review: reviewView,
  state: stateView,
  document: documentView,
};
const TABS = { health: "Health", search: "Search", project: "Project", review: "Review" };

const bar = /** @type {HTMLElement} */ (document.getElementById("bar"));
const main = /** @type {HTMLElement} */ (document.getElementById("view"));

/** @type {Identity | null} */
let me = null;
/** Counts the drawings begun, so that a slow one cannot cover a later one. */
let latest = 0;

function brand() {
  return h(
    "span",
    "brand",
    h("img", { src: "tower/icon.svg", alt: "" }),
    h("b", {}, "truenorth"),
    h("span", "faint", "Control Tower"),
  );
}

/**
 * @param {string} view
 * @param {Visit} visit
 */
function navigation(view, { me, project, query }) {
  const tab = (/** @type {[string, string]} */ [name, label]) =>
    h("a", { href: place(name), "aria-current": name === view && "page" }, label);
  const choices = [...new Set([...me.projects, project, ""])];
  const chooser = h(
    "select",
    { id: "project", "aria-label": "Project" },
    choices.map((id) => h("option", { value: id, selected: id === project }, id || "No project")),
  );
  chooser.addEventListener("change", () => go(place(view, { ...Object.fromEntries(query), project: chooser.value })));
  const leave = () => {
    signOut();
    go("#/");
  };
  return [
    brand(),
    h("nav", { "aria-label": "Views" }, Object.entries(TABS).map(tab)),
    h("div", "account", chooser, h("span", "who", me.name), h("button", { class: "quiet", click: leave }, "Sign out")),
  ];
}

/**
 * The bar and the view for the present address.
 * @returns {Promise<[Content, Content]>}
 */
async function compose() {
  /** @type {Content} */
  let frame = brand();
  try {
    const code = /^#sign-in=(.*)/.exec(location.hash)?.[1];
    if (code !== undefined) {
      history.replaceState(null, "", "#/");
      me = null;
      await signInByLink(code);
    }
    if (!isSignedIn()) {
      me = null;
      return [frame, signInView()];
    }
    me ??= await call("whoami");
    const { view: named, query } = here();
    const view = Object.hasOwn(VIEWS, named) ? named : "health";
    const project = query.get("project") ?? me.project ?? (me.projects.length === 1 ? me.projects[0] : "");
    frame = navigation(view, { me, project, query });
    return [frame, await VIEWS[view]({ me, project, query })];
  } catch (error) {
    if (error instanceof Refusal && error.code === "unauthenticated") {
      signOut();
      me = null;
      return [brand(), signInView(error)];
    }
    const again = h("p", {}, h("button", { click: () => go(location.hash) }, "Try again"));
    return [frame, [heading("This cannot be shown"), failure(error), again]];
  }
}

/** @param {Content} [news] */
async function draw(news) {
  const turn = ++latest;
  main.setAttribute("aria-busy", "true");
  const [frame, content] = await compose();
  if (turn !== latest) return;
  const wasChoosing = document.activeElement?.id === "project";
  const said = news ? h("div", { tabindex: -1, class: "news" }, banner("good", news)) : null;
  fill(bar, frame);
  fill(main, said, content);
  main.removeAttribute("aria-busy");
  document.title = `${main.querySelector("h1")?.textContent} · Control Tower`;
  scrollTo(0, 0);
  main.querySelectorAll("[data-reveal]").forEach((element) => element.scrollIntoView({ block: "nearest" }));
  const first = wasChoosing
    ? bar.querySelector("select")
    : (said ?? main.querySelector("[data-focus]") ?? main.querySelector("h1"));
  if (first instanceof HTMLElement) first.focus({ preventScroll: true });
}

/** @param {KeyboardEvent} event */
function shortcut(event) {
  const isTyping = event.target instanceof Element && event.target.matches("input, select");
  if (!me || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = main.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`);
  if (target instanceof HTMLInputElement) target.select();
  else if (target instanceof HTMLElement) target.click();
  else if (event.key === "/") go(place("search"));
  else return;
  event.preventDefault();
}

addEventListener("keydown", shortcut);
onArrival(draw);
draw();
