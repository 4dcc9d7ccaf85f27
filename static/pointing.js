// Pointing at a panel shows its part of the caption, and pointing at a part shows its panels.

const lettersOf = (element) => element.dataset.letters?.split(" ") ?? [];

function light(pointed) {
  for (const lit of document.querySelectorAll("[data-lit]")) lit.removeAttribute("data-lit");
  const figure = pointed?.closest(".figure, #zoom");
  if (!figure) return;
  const letters = lettersOf(pointed);
  for (const other of figure.querySelectorAll(".panel, .part")) {
    const belongs = other === pointed || lettersOf(other).some((letter) => letters.includes(letter));
    if (pointed.matches(".panel") && other.matches(".part")) other.toggleAttribute("data-open", belongs);
    if (pointed.matches(".panel") || other.matches(".panel") || other === pointed) other.toggleAttribute("data-lit", belongs);
  }
  if (pointed.matches(".panel")) reveal(figure.querySelector(".caption"));
}

/** Scrolls the caption alone: the page must stay still under the pointer. */
function reveal(caption) {
  const part = caption.querySelector("[data-lit]");
  if (!part) return;
  const top = part.getBoundingClientRect().top - caption.getBoundingClientRect().top + caption.scrollTop;
  caption.scrollTop = top + part.offsetHeight > caption.clientHeight ? top : 0;
}

let pointed = null;

/** The panel that the mouse has moved onto or the keys have reached, whichever came last. */
export const pointedPanel = () => (pointed?.matches(".panel") && pointed.checkVisibility() ? pointed : null);

function pointAt(element) {
  const next = element?.closest(".panel, .part") ?? null;
  if (next !== pointed) light((pointed = next));
}

// Not "pointerover", which also comes when the next paper appears under a resting mouse.
document.addEventListener("pointermove", ({ target, movementX, movementY }) => (movementX || movementY) && pointAt(target));
for (const type of ["pointerdown", "focusin"]) document.addEventListener(type, ({ target }) => pointAt(target));
document.addEventListener("focusout", ({ target }) => target === pointed && pointAt(null));
