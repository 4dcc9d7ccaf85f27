// Figure cards, and the menu that corrects a panel's type. Cards may be added to the page at any time.

import "./pointing.js";
import { request, showError, stepFrom } from "./site.js";

export { toggleZoom } from "./zoom.js";

const menu = document.getElementById("type-menu");
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
const MENU_MARGIN = 8;

let menuPanel = null;
let saving = Promise.resolve();

const menuItems = () => [...menu.querySelectorAll("[role^=menuitem]:not([hidden])")];

/** A figure is one tab stop, however many panels it has. */
export function focusPanel(panel) {
  for (const other of panel.parentElement.querySelectorAll(".panel")) other.tabIndex = other === panel ? 0 : -1;
  panel.focus();
}

function openMenu(panel, click) {
  menuPanel = panel;
  menu.dataset.about = panel.dataset.panel;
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
  if (!item.matches("[data-type], [data-takes-back]")) return;
  saving = saving.then(() => correct(panel, item.dataset.type)); // in order, so that the last choice stands
}

function onArrowKey(event) {
  const [step, { target }] = [STEPS[event.key], event];
  if (!step || event.altKey || event.metaKey || !target.matches(".figure .panel")) return;
  focusPanel(stepFrom(target, [...target.parentElement.querySelectorAll(".panel")], step));
  event.preventDefault();
  event.stopPropagation();
}

document.addEventListener("click", (event) => event.target.matches(".figure .panel") && openMenu(event.target, event));
document.addEventListener("keydown", onArrowKey, { capture: true });
menu.addEventListener("keydown", onMenuKey);
menu.addEventListener("click", onMenuClick);
