/** Saves changes one after another, in the order they were made. One that fails waits, and holds up those behind it. */
export class Outbox {
  #changes = [];
  #isSending = false;

  /** `onFailure` is given the change, the error and how many are waiting; `onClear` is called when none is left. */
  constructor(onFailure, onClear) {
    Object.assign(this, { onFailure, onClear });
    addEventListener("beforeunload", (event) => this.#changes.length && event.preventDefault());
  }

  get isEmpty() {
    return !this.#changes.length;
  }

  /** A change has `save`, which is async and may be called again, and `drop`. */
  add(change) {
    this.#changes.push(change);
    this.send();
  }

  dropFirst() {
    if (!this.#isSending) this.#changes.shift()?.drop();
    this.send();
  }

  async send() {
    if (this.#isSending) return;
    this.#isSending = true;
    try {
      for (; this.#changes.length; this.#changes.shift()) await this.#changes[0].save();
      this.onClear();
    } catch (error) {
      this.onFailure(this.#changes[0], error, this.#changes.length);
    } finally {
      this.#isSending = false;
    }
  }
}
