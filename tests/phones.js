// What is wrong with the open page on a narrow screen, as a list of sentences.
() => {
  const LEAST_LETTERS_A_LINE = 12, MANY_LINES = 4;
  const width = document.documentElement.clientWidth, faults = new Set();
  const named = element => element.outerHTML.replace(/\s+/g, " ").slice(0, 120);
  const isShown = element => element.checkVisibility({ visibilityProperty: true }) && !element.closest(".visually-hidden, .skip");
  const sticksOut = box => box.width > 1 && (box.left < -1 || box.right > width + 1);
  const scroller = element => {
    while ((element = element.parentElement)) if (/auto|scroll/.test(getComputedStyle(element).overflowX)) return element;
  };

  if (document.documentElement.scrollWidth > width) {
    const culprit = [...document.body.querySelectorAll("*")].findLast(element => sticksOut(element.getBoundingClientRect()) && !scroller(element));
    faults.add(`The page is ${document.documentElement.scrollWidth} px wide: ${culprit && named(culprit)}`);
  }

  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (const range = new Range(); texts.nextNode(); ) {
    range.selectNode(texts.currentNode);
    const lines = range.getClientRects().length, parent = texts.currentNode.parentElement;
    if (lines >= MANY_LINES && texts.currentNode.data.trim().length / lines < LEAST_LETTERS_A_LINE && isShown(parent))
      faults.add(`Squeezed into ${lines} lines: ${named(parent)}`);
  }

  const controls = [...document.querySelectorAll("a[href], button, input, select, textarea, summary")].filter(isShown);
  // A strip of links or pictures may scroll sideways, but nobody looks there for a table's buttons.
  for (const control of controls)
    if (sticksOut(control.getBoundingClientRect()) && (!scroller(control) || control.matches("table :not(a)")))
      faults.add(`Off the screen: ${named(control)}`);
  for (const control of controls) {
    control.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    const [box] = control.getClientRects();
    const cover = box.width > 1 && document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2);
    if (cover && !control.contains(cover) && !cover.contains(control) && !cover.closest("label")?.contains(control) && !control.closest(".plate"))
      faults.add(`Covered: ${named(control)} by ${named(cover)}`);
  }
  return [...faults];
}
