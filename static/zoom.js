// A figure by itself, larger than on the page, with its whole caption.

import { stepFrom } from "./site.js";

const zoom = document.getElementById("zoom");
const pane = zoom.querySelector(".pane");
const MAGNIFICATION = 1.5; // of one step
const LEAST_GAIN = 1.2; // over the page's image; where the whole figure would gain less, as on a phone, it scrolls instead
const SCROLLING_GAIN = MAGNIFICATION ** 2;
const WIDEST = 6000; // pixels

let zoomed = null;

export const zoomedFigure = () => (zoom.open ? zoomed : null);

/** A page of search results, or one paper's figures. */
const picturedCards = (gallery) => [...gallery.querySelectorAll(".figure:has(.plate)")];
const neighbours = (card) => picturedCards(card.closest("[data-gallery]"));

/** Opens the container's figure that has the focus, or else its first in sight; closes the zoom if it is open. */
export function toggleZoom(container) {
  if (zoom.open) return zoom.close();
  const cards = picturedCards(container);
  const card = cards.find((card) => card.contains(document.activeElement)) ?? cards.find((card) => !card.hidden) ?? cards[0];
  if (card) show(card);
}

function show(card) {
  zoomed = card;
  card.dispatchEvent(new Event("zoomed", { bubbles: true }));
  const [plate, cards] = [card.querySelector(".plate").cloneNode(true), neighbours(card)];
  const image = plate.querySelector("img");
  for (const panel of plate.querySelectorAll(".panel")) panel.removeAttribute("aria-haspopup");
  zoom.querySelector("h2").textContent = image.alt;
  zoom.querySelector("#zoom-place").textContent = `${cards.indexOf(card) + 1} of ${cards.length}`;
  zoom.querySelector(".caption").replaceChildren(...card.querySelector(".caption").cloneNode(true).childNodes);
  pane.replaceChildren(plate);
  const sharper = new Image();
  sharper.onload = () => (image.src = sharper.src);
  sharper.src = image.dataset.sharper;
  if (!zoom.open) zoom.showModal();
  const onPage = card.querySelector(".plate").offsetWidth;
  setWidth(fittingWidth() >= LEAST_GAIN * onPage ? 0 : SCROLLING_GAIN * onPage);
  pane.scrollTo(0, 0);
}

function fittingWidth() {
  const [width, height] = ["width", "height"].map((side) => pane.querySelector("img").getAttribute(side));
  return Math.floor(Math.min(pane.offsetWidth - 1, ((pane.offsetHeight - 1) * width) / height));
}

const setWidth = (width) => pane.style.setProperty("--zoomed", `${Math.max(fittingWidth(), Math.min(width, WIDEST))}px`);

/** What is in the middle stays there. */
function magnify(steps) {
  const [x, y] = [pane.clientWidth / 2, pane.clientHeight / 2];
  const [across, down] = [(pane.scrollLeft + x) / pane.scrollWidth, (pane.scrollTop + y) / pane.scrollHeight];
  setWidth(pane.firstElementChild.offsetWidth * MAGNIFICATION ** steps);
  pane.scrollTo(across * pane.scrollWidth - x, down * pane.scrollHeight - y);
}

document.addEventListener("click", ({ target }) => {
  const { step, magnifies } = target.closest("#zoom button")?.dataset ?? {};
  if (step) show(stepFrom(zoomed, neighbours(zoomed), Number(step)));
  else if (magnifies) magnify(Number(magnifies));
  else if (target.matches(".figure [data-zooms]")) show(target.closest(".figure"));
});

zoom.addEventListener("keydown", (event) => {
  const button = zoom.querySelector(`[data-keys~="${CSS.escape(event.key)}"]`);
  if (!button || event.altKey || event.ctrlKey || event.metaKey || (event.shiftKey && button.dataset.step)) return;
  event.preventDefault();
  event.stopPropagation();
  button.click();
});
