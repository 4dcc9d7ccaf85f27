// The review screen. Papers are loaded ahead and decisions saved behind, so that a key press waits for nothing.

import { toggleZoom } from "./gallery.js";
import { keepHolds } from "./holds.js";
import { Outbox } from "./outbox.js";
import { request, showError } from "./site.js";

const CARDS_AHEAD = 2; // more would keep papers from teammates and lag behind each refit
const CARDS_BEHIND = 30;
const FIGURES_AHEAD = 4;
const LOOK_AGAIN_MS = 3000; // at the end, for papers that a teammate has let go or a refit has brought back
const VERDICTS = ["relevant", "irrelevant", "maybe"];

const [deck, status, unsaved] = ["deck", "status", "unsaved"].map((id) => document.getElementById(id));
const button = (action) => document.querySelector(`[data-does="${action}"]`);
const titleOf = (card) => card.querySelector("h1").textContent;
const focusTitle = () => current.querySelector("h1").focus({ preventScroll: true });
// Sent with a save, so that the server knows it when it comes twice. `randomUUID` is missing over plain HTTP.
const newKey = () => [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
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
    for (const counter of document.querySelectorAll("#left")) htmx.trigger(counter, "stale");
    lookAgain();
    if (leavingFor) location.assign(leavingFor);
  },
);

// Moving through the papers

const isUndecided = (card) => card.dataset.paper && !card.dataset.verdict;
const openPapers = () => [...deck.children].slice(-1 - cardsAhead()).filter(isUndecided).map((card) => card.dataset.paper);
const skip = isAlone ? null : keepHolds(deck.dataset.holds, openPapers);

function cardsAhead() {
  return deck.children.length - 1 - [...deck.children].indexOf(current);
}

async function loadCard() {
  const end = deck.querySelector(":scope > :not([data-paper])");
  const reply = await request(deck.dataset.next, "POST", passed);
  const card = new DOMParser().parseFromString(await reply.text(), "text/html").body.firstElementChild;
  if (end?.textContent === card.textContent) return;
  card.hidden = true;
  if (end) end.replaceWith(card);
  else deck.append(card);
  if (end && end === current) show(card);
  htmx.process(card);
  for (const image of [...card.querySelectorAll("img")].slice(0, FIGURES_AHEAD)) image.loading = "eager";
  if (card.dataset.paper) passed.push(Number(card.dataset.paper));
}

function load(onError) {
  loading ??= loadCard().then(
    () => ((loading = null), loadAhead()),
    (error) => ((loading = null), onError(error)),
  );
}

function loadAhead() {
  const hasEnded = deck.lastElementChild && !deck.lastElementChild.dataset.paper;
  if (isAlone || hasEnded || cardsAhead() >= CARDS_AHEAD) return;
  load((error) => showError(`The next paper could not be loaded. ${error.message}`));
}

/** The last card was drawn before the last papers were decided, and stays true only while nothing else happens. */
function lookAgain() {
  if (current && !current.dataset.paper && outbox.isEmpty && !document.hidden) load(() => {});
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
  if (current && isUndecided(current)) skip(current.dataset.paper);
  const following = () => (current ? current.nextElementSibling : deck.firstElementChild);
  if (!following()) {
    // Keys are ignored meanwhile: one meant for the next paper must not decide this one again.
    isWaiting = true;
    loadAhead();
    await loading;
    isWaiting = false;
  }
  if (following()) show(following());
  lookAgain();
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

function decide(verdict, { reason }) {
  const decision = { card: current, verdict, before: current.dataset.verdict, batch: newKey() };
  const { card, batch } = decision;
  decisions.push(decision);
  setVerdict(card, verdict);
  outbox.add({
    name: `${verdict} for “${titleOf(card)}”`,
    drop() {
      setVerdict(card, decision.before);
      // It may have been saved, with only the reply lost.
      sendUndo(decision).catch(() => showError(`Check “${titleOf(card)}”: the decision that you discarded may have been saved.`));
    },
    async save() {
      const saved = await (await request(card.dataset.decisions, "POST", { verdict, batch, reason })).json();
      afterSaving(card, `Saved as ${verdict}${reason ? ` (${reason})` : ""}`);
      if (saved.disputed) showError(`A teammate decided the opposite on “${titleOf(card)}”. Both are kept for an admin to settle.`);
    },
  });
  if (!isAlone) next();
}

const sendUndo = ({ batch }) => request(deck.dataset.undo, "POST", { batch });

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
      await sendUndo(decision);
      afterSaving(card, "Undone");
    },
  });
}

// Notes and tags

const typedBoxes = () => [...(current?.querySelectorAll(".writing [name]") ?? [])].filter((box) => box.value.trim());

/** Each box is saved by itself, so that a tag that is refused costs neither the note nor the saves behind it. */
function saveTyped(box) {
  const [card, text, typed] = [current, box.value, new FormData()];
  const name = `your ${box.name} for “${titleOf(card)}”`;
  const putBack = () => (box.value = text);
  typed.set(box.name, text);
  typed.set("key", newKey());
  box.value = "";
  outbox.add({
    name,
    drop: putBack,
    async save() {
      try {
        await request(box.form.action, "POST", typed);
        afterSaving(card, "Noted");
      } catch (error) {
        if (!error.isRefusal) throw error;
        putBack();
        showError(`Not saved: ${name}. ${error.message} What you typed is still in its box.`);
      }
    },
  });
}

const saveNote = () => typedBoxes().forEach(saveTyped);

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
  const pressed = target.closest("[data-does]")?.dataset;
  const action = pressed?.does;
  if (!action || !current || isWaiting) return;
  if (clicks > 1 && VERDICTS.includes(action)) return; // a double click must not decide the next paper unseen
  if (action !== "zoom") saveNote(); // what was typed would otherwise leave the screen with its paper
  ACTIONS[action](action, pressed);
});

deck.addEventListener("submit", (event) => {
  if (!event.target.matches(".writing")) return;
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
else {
  next();
  setInterval(lookAgain, LOOK_AGAIN_MS);
}
