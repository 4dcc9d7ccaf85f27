// Tells the server which papers a review screen has open, so that teammates get the others.

import { request } from "./site.js";

const RENEW_MS = 30_000;

/** `open` gives the ids of the undecided papers that are on screen or loaded ahead. Returns how to skip one. */
export function keepHolds(url, open) {
  function tell(name, ids) {
    const body = new FormData();
    body.set(name, ids.join());
    // A hold that is not renewed or released lapses by itself.
    return ids.length ? request(url, "POST", body, true).catch(() => {}) : Promise.resolve();
  }

  setInterval(() => tell("open", open()), RENEW_MS);
  addEventListener("pagehide", () => tell("closed", open()));
  addEventListener("pageshow", ({ persisted }) => persisted && tell("open", open()));
  return (id) => tell("skipped", [id]);
}
