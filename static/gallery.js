// Figure cards: zooming, and the menu that corrects a panel's type. Cards may be added to the page at any time.

import { request, showError } from "./site.js";

const zoom = document.getElementById("zoom");
const menu = document.getElementById("type-menu");
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
const MENU_MARGIN = 8;

let zoomedCard = null;
let menuPanel = null;
let saving = Promise.resolve();

const stepFrom = (item, items, step) => items.at((items.indexOf(item) + step) % items.length);
const isShown = (element) => element.getClientRects().length > 0;
const picturedCards = (container) => [...container.querySelectorAll(".figure:has(.plate)")].filter(isShown);

// Zooming

/** Opens the container's figure that has the focus, or else its first in view; closes the zoom if it is open. */
export function toggleZoom(container) {
  if (zoom.open) return zoom.close();
  const cards = picturedCards(container);
  const card =
    cards.find((card) => card.contains(document.activeElement)) ??
    cards.find((card) => card.querySelector(".plate").getBoundingClientRect().bottom > 0) ??
    cards.at(-1);
  if (card) showZoomed(card);
}

/** The cards that the arrow keys step through: a page of search results, or else the same paper's. */
function neighbours(card) {
  const gallery = card.closest("[data-gallery]");
  return gallery ? picturedCards(gallery) : picturedCards(document).filter((other) => other.dataset.paper === card.dataset.paper);
}

function showZoomed(card) {
  zoomedCard = card;
  const [stored, shown, cards] = [card.querySelector("img"), zoom.querySelector("img"), neighbours(card)];
  zoom.querySelector("h2").textContent = shown.alt = stored.alt;
  zoom.querySelector("#zoom-place").textContent = `${cards.indexOf(card) + 1} of ${cards.length}`;
  zoom.querySelector("p").replaceChildren(...card.querySelector("figcaption").cloneNode(true).childNodes);
  shown.src = stored.src;
  const sharper = new Image();
  sharper.onload = () => {
    if (zoomedCard === card) shown.src = sharper.src;
  };
  sharper.src = stored.dataset.sharper;
  if (!zoom.open) zoom.showModal();
}

function stepZoom(step) {
  const next = stepFrom(zoomedCard, neighbours(zoomedCard), step);
  if (next) showZoomed(next);
}

// Correcting

const menuItems = () => [...menu.querySelectorAll("[role^=menuitem]:not([hidden])")];

/** A figure is one tab stop, however many panels it has. */
function focusPanel(panel) {
  for (const other of panel.parentElement.querySelectorAll(".panel")) other.tabIndex = other === panel ? 0 : -1;
  panel.focus();
}

function openMenu(panel, click) {
  menuPanel = panel;
  focusPanel(panel);
  for (const item of menu.querySelectorAll("[data-type]")) item.setAttribute("aria-checked", item.dataset.type === panel.dataset.type);
  menu.querySelector("[data-takes-back]")?.toggleAttribute("hidden", !("corrected" in panel.dataset));
  menu.querySelector("a").search = `like=${panel.dataset.panel}`;
  menu.showPopover();
  const box = panel.getBoundingClientRect();
  const [x, y] = click.detail ? [click.clientX, click.clientY] : [box.right, box.top];
  const within = (place, room) => `${Math.max(0, Math.min(place, room - MENU_MARGIN))}px`;
  menu.style.left = within(x, innerWidth - menu.offsetWidth);
  menu.style.top = within(y, innerHeight - menu.offsetHeight);
  (menu.querySelector("[aria-checked=true]") ?? menuItems()[0]).focus();
}

function onMenuKey(event) {
  event.stopPropagation(); // a letter typed here must not also decide the paper
  const items = menuItems();
  const at = items.indexOf(document.activeElement);
  if (event.key === "Tab") menu.hidePopover();
  if (event.key in STEPS) {
    event.preventDefault();
    stepFrom(items[at], items, STEPS[event.key]).focus();
  } else if (event.key.length === 1) {
    const onward = [...items.slice(at + 1), ...items.slice(0, at)];
    onward.find((item) => item.textContent.toLowerCase().startsWith(event.key.toLowerCase()))?.focus();
  }
}

/** Without a type, takes the correction back. The page changes only once the server has saved it. */
async function correct(panel, type) {
  const url = menu.dataset.correction.replace("/0/", `/${panel.dataset.panel}/`);
  try {
    await (type ? request(url, "PUT", { type }) : request(url, "DELETE"));
  } catch (error) {
    return showError(`The panel's type was not saved. ${error.message}`);
  }
  await redraw(panel).catch(() => showError("The panel's type is saved. Reload the page to see it."));
}

/** In place, so that the focus and the caption's marks stay. */
async function redraw(panel) {
  const card = panel.closest(".figure");
  const fresh = new DOMParser().parseFromString(await (await request(card.dataset.card)).text(), "text/html");
  const saved = fresh.querySelector(`[data-panel="${panel.dataset.panel}"]`);
  panel.dataset.type = saved.dataset.type;
  panel.toggleAttribute("data-corrected", "corrected" in saved.dataset);
  panel.setAttribute("aria-label", saved.getAttribute("aria-label"));
  card.querySelector(".figure-word").replaceWith(fresh.querySelector(".figure-word"));
}

function onMenuClick({ target }) {
  const [item, panel] = [target.closest("button"), menuPanel];
  if (!item) return;
  menu.hidePopover();
  panel.focus();
  saving = saving.then(() => correct(panel, item.dataset.type)); // in order, so that the last choice stands
}

function onClick(event) {
  const { target } = event;
  const stepper = target.closest("#zoom [data-step]");
  if (stepper) stepZoom(Number(stepper.dataset.step));
  else if (target.matches(".figure .panel")) openMenu(target, event);
  else if (target.matches(".figure [data-zooms]")) showZoomed(target.closest(".figure"));
}

function onArrowKey(event) {
  const [step, { target }] = [STEPS[event.key], event];
  if (!step || event.altKey || event.metaKey) return;
  if (zoom.open && ["ArrowLeft", "ArrowRight"].includes(event.key)) stepZoom(step);
  else if (target.matches(".figure .panel")) focusPanel(stepFrom(target, [...target.parentElement.querySelectorAll(".panel")], step));
  else return;
  event.preventDefault();
  event.stopPropagation();
}

document.addEventListener("click", onClick);
document.addEventListener("keydown", onArrowKey, { capture: true });
menu.addEventListener("keydown", onMenuKey);
menu.addEventListener("click", onMenuClick);
