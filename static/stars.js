// Stars. A card's list of them comes from the server, and the marks on its figures follow from that list.

import { pointedPanel } from "./pointing.js";
import { request, showError } from "./site.js";
import { zoomedFigure } from "./zoom.js";

const menuItem = document.querySelector("#type-menu [data-stars]");

let saving = Promise.resolve();
let unsaved = 0;

const idOf = (figure) => figure.id.replace("figure-", "");
const starsOn = (figure, panelId = "") => [
  ...figure.closest(".paper").querySelectorAll(`.stars [data-figure="${idOf(figure)}"][data-on="${panelId}"]`),
];
const ownStar = (figure, panelId) => starsOn(figure, panelId).find((star) => star.dataset.own)?.dataset.own;

function mark(paper) {
  for (const figure of paper.querySelectorAll(".figure")) {
    const drawn = [figure, ...(zoomedFigure() === figure ? [document.getElementById("zoom")] : [])];
    for (const panel of drawn.flatMap((one) => [...one.querySelectorAll(".panel")]))
      panel.toggleAttribute("data-starred", starsOn(figure, panel.dataset.panel).length > 0);
    figure.querySelector("[data-stars]")?.setAttribute("aria-pressed", Boolean(ownStar(figure)));
    if (drawn[1]) drawn[1].querySelector("h2").toggleAttribute("data-starred", starsOn(figure).length > 0);
    const isStarred = paper.querySelector(`.stars [data-figure="${idOf(figure)}"]`) !== null;
    paper.querySelector(`.sheet [aria-controls="${figure.id}"]`)?.toggleAttribute("data-starred", isStarred);
  }
}

/** One after another, each on the list that the last one left. The page changes only once the server has saved it. */
function change(paper, save) {
  unsaved += 1;
  saving = saving
    .then(async () => {
      const list = paper.querySelector(".stars");
      await save(list.dataset.api);
      list.outerHTML = await (await request(list.dataset.list)).text();
      mark(paper);
    })
    .catch((error) => showError(`Your star on “${paper.querySelector("h1").textContent}” may not be saved. ${error.message}`))
    .finally(() => (unsaved -= 1));
}

function toggle(figure, panelId) {
  change(figure.closest(".paper"), (api) => {
    const own = ownStar(figure, panelId);
    return own ? request(`${api}${own}/`, "DELETE") : request(api, "POST", panelId ? { panel: panelId } : { figure: idOf(figure) });
  });
}

const figureInSight = () => zoomedFigure() ?? document.querySelector(".paper:not([hidden]) .figure:not([hidden])");

document.addEventListener("keydown", (event) => {
  const isMeant = event.key.toUpperCase() === "S" && !event.target.matches("input, textarea, select");
  if (!isMeant || !menuItem || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (figureInSight() && !document.querySelector("dialog[open]:not(#zoom)")) toggle(figureInSight(), pointedPanel()?.dataset.panel);
});

document.addEventListener("click", ({ target }) => {
  const own = target.closest("[data-unstars]")?.parentElement.dataset.own;
  if (own) change(target.closest(".paper"), (api) => request(`${api}${own}/`, "DELETE"));
  else if (target.closest("[data-stars]")) toggle(figureInSight(), target.closest("#type-menu")?.dataset.about);
  else if (menuItem && target.matches(".figure .panel"))
    menuItem.textContent = ownStar(figureInSight(), target.dataset.panel) ? "Take my star off" : "Star this panel";
});

document.addEventListener("zoomed", ({ target }) => mark(target.closest(".paper")));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

const deck = document.getElementById("deck");
const markAll = () => deck.querySelectorAll(".paper:has(.stars [data-figure])").forEach(mark);
new MutationObserver(markAll).observe(deck, { childList: true });
markAll();
