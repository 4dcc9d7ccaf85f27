// The review screen. Papers are loaded ahead and decisions saved behind, so that a key press waits for nothing.

import { toggleZoom } from "./gallery.js";
import { Outbox } from "./outbox.js";
import { request, showError } from "./site.js";

const CARDS_AHEAD = 2; // more would keep papers from teammates and lag behind each refit
const CARDS_BEHIND = 30;
const FIGURES_AHEAD = 4;
const VERDICTS = ["relevant", "irrelevant", "maybe"];

const [deck, status, unsaved] = ["deck", "status", "unsaved"].map((id) => document.getElementById(id));
const button = (action) => document.querySelector(`[data-does="${action}"]`);
const titleOf = (card) => card.querySelector("h1").textContent;
const focusTitle = () => current.querySelector("h1").focus({ preventScroll: true });
const isAlone = !deck.dataset.next;

const passed = [];
const decisions = [];
let current = deck.firstElementChild;
let loading = null;
let isWaiting = false;
let leavingFor = null;

const outbox = new Outbox(
  (change, error, count) => {
    const others = count > 1 ? ` ${count - 1} more are waiting behind it.` : "";
    unsaved.firstElementChild.textContent = `Not saved: ${change.name}. ${error.message}${others}`;
    unsaved.hidden = false;
    status.textContent = leavingFor = null;
  },
  () => {
    unsaved.hidden = true;
    if (leavingFor) location.assign(leavingFor);
  },
);

// Moving through the papers

function cardsAhead() {
  return deck.children.length - 1 - [...deck.children].indexOf(current);
}

async function loadCard() {
  const reply = await request(deck.dataset.next, "POST", passed);
  const card = new DOMParser().parseFromString(await reply.text(), "text/html").body.firstElementChild;
  card.hidden = true;
  deck.append(card);
  htmx.process(card);
  for (const image of [...card.querySelectorAll("img")].slice(0, FIGURES_AHEAD)) image.loading = "eager";
  if (card.dataset.paper) passed.push(Number(card.dataset.paper));
}

function loadAhead() {
  const hasEnded = deck.lastElementChild && !deck.lastElementChild.dataset.paper;
  if (loading || isAlone || hasEnded || cardsAhead() >= CARDS_AHEAD) return;
  loading = loadCard().then(
    () => ((loading = null), loadAhead()),
    (error) => ((loading = null), showError(`The next paper could not be loaded. ${error.message}`)),
  );
}

function show(card) {
  if (current) current.hidden = true;
  current = card;
  card.hidden = false;
  document.getElementById("zoom").close();
  scrollTo(0, 0);
  focusTitle();
  if (deck.children.length - cardsAhead() > CARDS_BEHIND) deck.firstElementChild.remove();
  showButtons();
  loadAhead();
}

function showButtons() {
  for (const verdict of VERDICTS) {
    button(verdict)?.setAttribute("aria-pressed", current.dataset.verdict === verdict);
    button(verdict)?.toggleAttribute("disabled", !current.dataset.paper);
  }
  button("undo")?.toggleAttribute("disabled", !decisions.length);
  button("previous").disabled = !(isAlone ? button("previous").dataset.href : current.previousElementSibling);
  button("next").disabled = !(isAlone ? button("next").dataset.href : current.dataset.paper);
  button("zoom").disabled = !current.querySelector(".plate");
}

function leave(action) {
  leavingFor = button(action).dataset.href;
  outbox.send();
}

async function next() {
  if (isAlone) return leave("next");
  const following = () => (current ? current.nextElementSibling : deck.firstElementChild);
  if (!following()) {
    // Keys are ignored meanwhile: one meant for the next paper must not decide this one again.
    isWaiting = true;
    loadAhead();
    await loading;
    isWaiting = false;
  }
  if (following()) show(following());
}

// Deciding

function setVerdict(card, verdict) {
  card.dataset.verdict = verdict;
  showButtons();
}

function afterSaving(card, message) {
  status.textContent = `${message}: ${titleOf(card)}`;
  htmx.trigger(card.querySelector(".record"), "stale");
}

function decide(verdict) {
  const decision = { card: current, verdict, before: current.dataset.verdict };
  const { card } = decision;
  decisions.push(decision);
  setVerdict(card, verdict);
  outbox.add({
    name: `${verdict} for “${titleOf(card)}”`,
    drop: () => setVerdict(card, decision.before),
    async save() {
      const saved = await (await request(card.dataset.decisions, "POST", { verdict })).json();
      decision.batch = saved.batch;
      afterSaving(card, `Saved as ${verdict}`);
      if (saved.disputed) showError(`A teammate decided the opposite on “${titleOf(card)}”. Both are kept for an admin to settle.`);
    },
  });
  if (!isAlone) next();
}

function undo() {
  const decision = decisions.pop();
  const { card } = decision;
  if (!card.isConnected) deck.prepend(card);
  setVerdict(card, decision.before);
  show(card);
  outbox.add({
    name: `the undo for “${titleOf(card)}”`,
    drop: () => setVerdict(card, decision.verdict),
    async save() {
      if (decision.batch) await request(deck.dataset.undo, "POST", { batch: decision.batch });
      afterSaving(card, "Undone");
    },
  });
}

// Notes and tags

const typedBoxes = () => [...(current?.querySelectorAll(".record form [name]") ?? [])].filter((box) => box.value.trim());

function saveNote() {
  const [card, boxes] = [current, typedBoxes()];
  if (!boxes.length) return;
  const { form } = boxes[0];
  const typed = new FormData(form);
  form.reset();
  outbox.add({
    name: `your note or tags for “${titleOf(card)}”`,
    drop: () => boxes.forEach((box) => (box.value = typed.get(box.name))),
    async save() {
      await request(form.action, "POST", typed);
      afterSaving(card, "Noted");
    },
  });
}

const ACTIONS = {
  relevant: decide,
  irrelevant: decide,
  maybe: decide,
  undo,
  next,
  previous: () => (isAlone ? leave("previous") : show(current.previousElementSibling)),
  zoom: () => toggleZoom(current),
  retry: () => outbox.send(),
  discard: () => outbox.dropFirst(),
};

document.addEventListener("click", ({ target, detail: clicks }) => {
  const action = target.closest("[data-does]")?.dataset.does;
  if (!action || !current || isWaiting) return;
  if (clicks > 1 && VERDICTS.includes(action)) return; // a double click must not decide the next paper unseen
  if (action !== "zoom") saveNote(); // what was typed would otherwise leave the screen with its paper
  ACTIONS[action](action);
});

deck.addEventListener("submit", (event) => {
  if (!event.target.closest(".record")) return;
  event.preventDefault();
  saveNote();
  focusTitle();
});

addEventListener("beforeunload", (event) => typedBoxes().length && event.preventDefault());

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input, textarea, select");
  if (isTyping && event.key === "Escape") focusTitle();
  // A key held down must not decide a run of papers unseen.
  if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  document.querySelector(`#controls [aria-keyshortcuts="${CSS.escape(event.key.toUpperCase())}"]`)?.click();
});

if (isAlone) showButtons();
else next();
