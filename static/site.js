// What every page shares: calling the server, saying that it failed, confirming, and the theme.

const toast = document.getElementById("toast");

export function showError(message) {
  toast.querySelector("span").textContent = message;
  toast.hidden = false;
}

/** Resolves to the reply, or throws an Error whose message a curator can act on. */
export async function request(url, method = "GET", body = undefined) {
  const headers = { ...JSON.parse(document.body.getAttribute("hx-headers")), Accept: "application/json" };
  if (body !== undefined) headers["Content-Type"] = "application/json";
  const options = { method, headers, body: JSON.stringify(body), signal: AbortSignal.timeout(70_000) };
  const reply = await fetch(url, options).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (reply.redirected || reply.status === 401) throw new Error("You are logged out. Log in again in another tab.");
  if (reply.ok) return reply;
  const problems = await reply.json().catch(() => [`The server answered ${reply.status}.`]);
  throw new Error(Object.values(problems).flat().join(" "));
}

function switchTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.theme = root.dataset.theme = isDark ? "light" : "dark";
  document.dispatchEvent(new Event("themechange"));
}

toast.querySelector("button").addEventListener("click", () => (toast.hidden = true));
document.getElementById("theme")?.addEventListener("click", switchTheme);
document.addEventListener("htmx:sendError", () => showError("The server cannot be reached."));
document.addEventListener("htmx:responseError", ({ detail }) => showError(`That failed: the server answered ${detail.xhr.status}.`));
document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submits]")) target.form.requestSubmit();
});
document.addEventListener("focusin", ({ target }) => {
  if (target.matches("input[readonly]")) target.select();
});
