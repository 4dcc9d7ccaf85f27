// The ranked list: folding the filters away, and ticking papers for a bulk action.

const filters = document.getElementById("filters");
const papers = document.getElementById("papers");

filters?.querySelector("[aria-controls]").addEventListener("click", ({ currentTarget }) => {
  const isHidden = document.getElementById("more-filters").toggleAttribute("hidden");
  currentTarget.setAttribute("aria-expanded", !isHidden);
});

// The browser's copy of the list would not show what was decided since.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted || performance.getEntriesByType("navigation")[0].type === "back_forward") location.reload();
});

// Empty filters stay out of the address, which people pass around.
filters?.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
  // A search from the plain queue also finds what is set aside. Sorting it does not.
  const isSearch = [...formData.keys()].some((name) => !["reading", "sort"].includes(name));
  if (isSearch && filters.querySelector("[data-is-plain]")) formData.delete("reading");
});

// From a checkbox, Chromium passes over the disabled first button and presses the next: a verdict.
papers?.addEventListener("keydown", (event) => event.key === "Enter" && event.target.type === "checkbox" && event.preventDefault());

papers?.addEventListener("change", ({ target }) => {
  const boxes = [...papers.querySelectorAll("[name=paper]")];
  const [wholePage, wholeList] = [document.getElementById("tick-page"), papers.elements.all_matching];
  if (target === wholePage || (target === wholeList && target.checked)) for (const box of boxes) box.checked = target.checked;
  const count = boxes.filter((box) => box.checked).length;
  wholePage.checked = count === boxes.length;
  if (wholeList && !wholePage.checked) wholeList.checked = false;
  const status = document.getElementById("ticked");
  status.textContent = count ? `${wholeList?.checked ? wholeList.dataset.count : count} ticked` : status.dataset.idle;
  document.getElementById("bulk-actions").hidden = !count;
});

// Enter would look for the form's first button, not for the one beside the box.
papers?.addEventListener("keydown", ({ key, target }) => {
  if (key === "Enter" && target.matches("input")) target.closest(".asking")?.querySelector(".primary").click();
});
