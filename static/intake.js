// Uploads dropped files one to a request, so that there is no limit to their number and each shows its progress.

import { csrfToken, LOGGED_OUT, request, showError } from "./site.js";

const AT_ONCE = 3;
const CLUTTER = /^(\.|~\$|thumbs\.db$|desktop\.ini$|__macosx$)/i;

const form = document.getElementById("add");
const panel = document.getElementById("uploads");
const waiting = [];
const seenPreviews = new Set();
let sending = 0;
let latest = null; // the import whose report is shown
let refreshTimer = null;

/** Each drop is an import of its own, so that it can be undone by itself. */
async function importFor(files) {
  const name = files.length > 1 ? `${files[0].name.slice(0, 200)} and ${files.length - 1} more` : files[0].name.slice(0, 255);
  const chosen = new FormData(form);
  const reply = await request(form.dataset.imports, "POST", { name, label: chosen.get("label"), also_to: chosen.getAll("also_to") });
  return reply.json();
}

async function add(files) {
  if (!files.length) return showError("There are no files in that.");
  try {
    const thisImport = await importFor(files);
    latest = thisImport;
    history.replaceState(null, "", thisImport.page); // reloading shows the report, and its page links work
    for (const file of files) waiting.push({ file, thisImport, line: lineFor(file) });
    sendMore();
  } catch (error) {
    showError(`Nothing was uploaded. ${error.message}`);
  }
}

function lineFor(file) {
  const line = document.getElementById("upload").content.firstElementChild.cloneNode(true);
  line.querySelector("span").textContent = file.name;
  return panel.querySelector("ul").appendChild(line);
}

function sendMore() {
  while (sending < AT_ONCE && waiting.length) send(waiting.shift());
  const left = sending + waiting.length;
  const failed = panel.querySelectorAll("li").length - left;
  panel.hidden = !left && !failed;
  panel.querySelector("h2").textContent = [left && `${left} to upload`, failed && `${failed} not uploaded`].filter(Boolean).join(", ");
}

function send(upload) {
  const { file, thisImport, line } = upload;
  const body = new FormData();
  body.append("files", file);
  body.append("preview", "true");
  const call = new XMLHttpRequest(); // fetch cannot report an upload's progress
  call.open("POST", `${form.dataset.imports}${thisImport.id}/files/`);
  call.setRequestHeader("X-CSRFToken", csrfToken());
  call.responseType = "json";
  call.upload.onprogress = ({ loaded, total }) => (line.querySelector("progress").value = loaded / total);
  call.onloadend = () => {
    sending -= 1;
    if (call.status === 204) line.remove();
    else offerRetry(upload, whyItFailed(call));
    showReport();
    sendMore();
  };
  sending += 1;
  call.send(body);
}

function whyItFailed({ status, response }) {
  if (!status) return "The file or the server cannot be reached.";
  return status === 401 ? LOGGED_OUT : (response?.detail ?? `The server answered ${status}.`);
}

function offerRetry(upload, reason) {
  const { file, line } = upload;
  line.querySelector("span").textContent = `${file.name}: ${reason}`;
  line.querySelector("progress").hidden = true;
  const button = line.querySelector("button");
  button.hidden = false;
  button.onclick = () => {
    line.remove();
    waiting.push({ ...upload, line: lineFor(file) });
    sendMore();
  };
}

/** Once shown, an unfinished report keeps itself up to date. */
function showReport() {
  if (document.querySelector(`#report[hx-get^="${latest.page}"]`) && sending + waiting.length) return;
  refreshTimer ??= setTimeout(() => {
    refreshTimer = null;
    htmx.ajax("GET", latest.page, { source: panel, target: "#report", swap: "outerHTML" });
  }, 400);
}

async function filesIn(entry) {
  if (CLUTTER.test(entry.name)) return [];
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const reader = entry.createReader();
  const files = [];
  // A folder is listed a hundred entries at a time.
  for (let entries; (entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    for (const child of entries) files.push(...(await filesIn(child)));
  }
  return files;
}

function addDropped(event) {
  event.preventDefault();
  delete form.dataset.dragging;
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => (item.webkitGetAsEntry() ? filesIn(item.webkitGetAsEntry()) : [item.getAsFile()]));
  Promise.all(found).then((lists) => add(lists.flat()), (error) => showError(`Nothing was uploaded. ${error.message}`));
}

// A sheet waits for an answer, which must not go unseen below the form.
document.addEventListener("htmx:afterSettle", () => {
  const preview = document.querySelector("[id^=preview-]");
  if (!preview || seenPreviews.has(preview.id)) return;
  seenPreviews.add(preview.id);
  preview.scrollIntoView({ block: "nearest" });
});

// Only the chosen column's words need a meaning, and a hidden field cannot be required.
document.addEventListener("click", ({ target }) => {
  for (const select of target.form?.querySelectorAll(".meanings select") ?? []) select.required = select.offsetParent !== null;
});

if (form) {
  const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    form.dataset.dragging = "";
  });
  document.addEventListener("dragleave", () => delete form.dataset.dragging);
  document.addEventListener("drop", (event) => carriesFiles(event) && addDropped(event));
  form.addEventListener("change", ({ target }) => {
    if (target.type !== "file") return;
    add([...target.files].filter((file) => !file.webkitRelativePath.split("/").some((part) => CLUTTER.test(part))));
    target.value = "";
  });
  addEventListener("beforeunload", (event) => panel.hidden || event.preventDefault());
}
