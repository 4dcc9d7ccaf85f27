// A paper's contact sheet, and the keys that reach what is on its card.

import { focusPanel } from "./gallery.js";
import { stepFrom } from "./site.js";

const shownPaper = () => document.querySelector(".paper:not([hidden])");
const largeFigure = (paper) => paper.querySelector(".figure:not([hidden])");

function enlarge(figure) {
  const gallery = figure.closest(".gallery");
  const hadFocus = largeFigure(gallery).contains(document.activeElement);
  for (const other of gallery.querySelectorAll(".figure")) other.hidden = other !== figure;
  for (const thumbnail of gallery.querySelectorAll(".sheet button")) {
    const isLarge = thumbnail.getAttribute("aria-controls") === figure.id;
    thumbnail.setAttribute("aria-current", isLarge);
    if (!isLarge) continue;
    thumbnail.parentElement.scrollTo({ top: thumbnail.offsetTop - thumbnail.parentElement.offsetTop - thumbnail.offsetHeight });
    if (hadFocus || document.activeElement.matches(".sheet button")) thumbnail.focus({ preventScroll: true });
  }
}

function stepFigure(paper, step) {
  const next = stepFrom(largeFigure(paper), [...paper.querySelectorAll(".figure")], step);
  if (next) enlarge(next);
}

/** The figure as a whole is one of the stops, so that the keys also lead back out of its panels. */
function stepPanel(paper, step) {
  const figure = largeFigure(paper);
  if (!figure) return;
  const stops = [null, ...figure.querySelectorAll(".panel")];
  const next = stepFrom(stops.includes(document.activeElement) ? document.activeElement : null, stops, step);
  if (next) focusPanel(next);
  else document.activeElement.blur();
}

const MOVES = {
  ARROWLEFT: (paper) => stepFigure(paper, -1),
  ARROWRIGHT: (paper) => stepFigure(paper, 1),
  K: (paper) => stepPanel(paper, -1),
  J: (paper) => stepPanel(paper, 1),
  "?": () => document.getElementById("keys").togglePopover(),
};

/** Any control in sight on the card is reached by naming its key in `aria-keyshortcuts`. */
function onKey(event) {
  const [key, paper] = [event.key.toUpperCase(), shownPaper()];
  const isTyping = event.target.matches("input, textarea, select");
  if (!paper || isTyping || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (document.querySelector("dialog[open]")) return;
  const control = [...paper.querySelectorAll(`[aria-keyshortcuts="${CSS.escape(key)}"]`)].find((one) => one.checkVisibility());
  if (MOVES[key]) MOVES[key](paper);
  else if (!control || event.repeat) return;
  else if (control.matches("input, textarea, select")) control.focus();
  else control.click();
  event.preventDefault();
}

function onClick({ target }) {
  const [thumbnail, unfolder] = [target.closest(".paper [aria-controls^=figure-]"), target.closest("[data-unfolds]")];
  if (thumbnail) enlarge(document.getElementById(thumbnail.getAttribute("aria-controls")));
  unfolder?.setAttribute("aria-pressed", unfolder.closest(".figure").toggleAttribute("data-unfolded"));
}

function followAddress() {
  const figure = document.getElementById(location.hash.slice(1));
  if (figure?.matches(".figure")) enlarge(figure);
}

document.addEventListener("keydown", onKey);
document.addEventListener("click", onClick);
document.addEventListener("zoomed", ({ target }) => enlarge(target));
addEventListener("hashchange", followAddress);
followAddress();
