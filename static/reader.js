// The whole text of the paper on screen, and the search within it.

import { request, showError } from "./site.js";

const TYPING_PAUSE = 250; // milliseconds

const reader = document.getElementById("reader");
const [box, count, text] = ["input", "output", "[role=document]"].map((part) => reader.querySelector(part));
let address, loaded, timer;

async function load() {
  const url = (loaded = `${address}&q=${encodeURIComponent(box.value.trim())}`);
  try {
    const html = await (await request(url)).text();
    if (url !== loaded) return;
    text.innerHTML = html;
    const found = text.querySelectorAll("mark").length;
    count.value = box.value.trim() || found ? `${found} found` : "";
    if (text.querySelector(".errorlist")) text.scrollTo(0, 0);
  } catch (error) {
    reader.close();
    showError(`The text could not be loaded. ${error.message}`);
  }
}

function goTo(element) {
  text.querySelector("[aria-current]")?.removeAttribute("aria-current");
  element?.setAttribute("aria-current", "true");
  element?.scrollIntoView({ block: "center" });
}

function step(by) {
  const marks = [...text.querySelectorAll("mark")];
  if (!marks.length) return;
  const now = marks.findIndex((mark) => mark.hasAttribute("aria-current"));
  const next = (now < 0 ? Math.min(by, 0) + marks.length : now + by + marks.length) % marks.length;
  goTo(marks[next]);
  count.value = `${next + 1} of ${marks.length}`;
}

async function search() {
  clearTimeout(timer);
  timer = null;
  await load();
  if (box.value.trim()) step(1);
}

async function open(button) {
  address = button.closest(".paper").querySelector("[data-text]").dataset.text;
  text.replaceChildren();
  reader.showModal();
  box.select();
  if (!button.dataset.reads) return search();
  await load();
  goTo(text.querySelector(`[data-paragraph="${button.dataset.reads}"]`));
}

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-reads]");
  if (opener) open(opener);
  else if (target === reader || target.matches("#reader [data-closes]")) reader.close();
  else if (target.matches("#reader [data-steps]")) step(Number(target.dataset.steps));
});
box.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(search, TYPING_PAUSE);
});
// No key decides a paper that the text is covering.
reader.addEventListener("keydown", (event) => {
  event.stopPropagation();
  if (event.key === "Escape") reader.close();
  else if (event.key !== "Enter" || event.target !== box) return;
  else if (timer) search();
  else step(event.shiftKey ? -1 : 1);
  event.preventDefault();
});
