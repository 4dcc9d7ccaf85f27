// What every page shares: calling the server, saying that it failed, sending forms, and the theme.

export const LOGGED_OUT = "You are logged out. Log in again in another tab, then try again here.";
const UNREACHABLE = "The server cannot be reached.";
const RESUBMIT_AFTER_MS = 5000; // sooner than this, a second click is a double click or impatience

const toast = document.getElementById("toast");
const justSubmitted = new WeakSet();

/** Read afresh each time, since logging in again in another tab changes it. */
export const csrfToken = () => document.cookie.match(/\bfigtriage_csrf=(\w+)/)?.[1];

/** The item `step` places on from this one, going round at the ends. */
export const stepFrom = (item, items, step) => items.at((items.indexOf(item) + step) % items.length);

export function showError(message) {
  toast.querySelector("span").textContent = message;
  toast.hidden = false;
}

/** Resolves to the reply, or throws an Error whose message a curator can act on. */
export async function request(url, method = "GET", body = undefined, keepalive = false) {
  const headers = { "X-CSRFToken": csrfToken(), Accept: "application/json" };
  const isJson = body !== undefined && !(body instanceof FormData);
  if (isJson) headers["Content-Type"] = "application/json";
  const options = { method, headers, keepalive, body: isJson ? JSON.stringify(body) : body, signal: AbortSignal.timeout(70_000) };
  const reply = await fetch(url, options).catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (reply.redirected || reply.status === 401) throw new Error(LOGGED_OUT);
  if (reply.ok) return reply;
  const problems = await reply.json().catch(() => [`The server answered ${reply.status}.`]);
  throw Object.assign(new Error(Object.values(problems).flat().join(" ")), { isRefusal: reply.status === 400 });
}

function switchTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.theme = root.dataset.theme = isDark ? "light" : "dark";
  document.dispatchEvent(new Event("themechange"));
}

function onSubmit(event) {
  const form = event.target;
  // `form.method` would be the training form's field of that name.
  if (!form.matches("[method=post]") || event.defaultPrevented) return;
  const question = event.submitter?.dataset.confirm;
  if (justSubmitted.has(form) || (question && !confirm(question))) return event.preventDefault();
  form.elements.csrfmiddlewaretoken.value = csrfToken();
  justSubmitted.add(form);
  setTimeout(() => justSubmitted.delete(form), RESUBMIT_AFTER_MS);
}

/** The login page must not be swapped into a part of this one. */
function beforeSwap(event) {
  if (new URL(event.detail.xhr.responseURL).pathname === document.body.dataset.login) {
    event.preventDefault();
    showError(LOGGED_OUT);
  } else if ([LOGGED_OUT, UNREACHABLE].includes(toast.querySelector("span").textContent)) toast.hidden = true;
}

/** Where a phone shows rows as blocks, each cell says which column it is from. */
function nameCells() {
  for (const cell of document.querySelectorAll("tbody td:not([colspan], :has(.title, button, .button))")) {
    const heading = cell.closest("table").tHead?.rows[0].cells[cell.cellIndex];
    if (heading && cell.textContent.trim() && !heading.querySelector(".visually-hidden")) cell.dataset.column = heading.textContent;
  }
}

nameCells();
document.addEventListener("htmx:afterSwap", nameCells);

// On a phone the menu is one row that scrolls.
const here = document.querySelector(".sidebar [aria-current]");
here?.closest(".sidebar").scrollTo({ left: here.offsetLeft + (here.offsetWidth - innerWidth) / 2 });

toast.querySelector("button").addEventListener("click", () => (toast.hidden = true));
document.getElementById("theme")?.addEventListener("click", switchTheme);
document.addEventListener("htmx:configRequest", ({ detail }) => (detail.headers["X-CSRFToken"] = csrfToken()));
document.addEventListener("htmx:beforeSwap", beforeSwap);
document.addEventListener("htmx:sendError", () => showError(UNREACHABLE));
document.addEventListener("htmx:responseError", ({ detail }) => showError(`That failed: the server answered ${detail.xhr.status}.`));
document.addEventListener("submit", onSubmit);
document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submits]")) target.form.requestSubmit();
});
document.addEventListener("focusin", ({ target }) => {
  if (target.matches("input[readonly]")) target.select();
});
