// Keeping in touch with the laptop: snapshots come down one stream, and requests go up one by one.

// The laptop speaks every 4 seconds. A sleeping phone's connection dies without a word.
const SILENCE = 10000;
const STILL_HERE = 5000;
const PATIENCE = 4000;
export const RETRY = 1000;
export const NOT_LET_IN = 401;

/** @typedef {Server.Reply & { status?: number }} Reply It has no status if the laptop was not reached. */

/** @type {(path: string, body?: Server.Body) => Promise<Reply>} */
export async function send(path, body = {}) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), PATIENCE);
  try {
    const response = await fetch(path, { method: "POST", body: JSON.stringify(body), signal: patience.signal });
    return { ...(await response.json()), status: response.status };
  } catch (_) {
    return { error: "The GM's laptop cannot be reached." };
  } finally {
    clearTimeout(timer);
  }
}

export class Link {
  /** @param {string} path @param {(snapshot: Server.Snapshot) => void} onSnapshot @param {(why: Reply) => void} onLost */
  constructor(path, onSnapshot, onLost) {
    this.path = path;
    this.onSnapshot = onSnapshot;
    this.onLost = onLost;
    /** @type {Reply} The laptop's last refusal, if there was one. */
    this.refusal = {};
    /** @type {EventSource | null} */
    this.stream = null;
    this.isWanted = false;
    this.timer = 0;
    const start = () => this.isWanted && this.reopen();
    document.addEventListener("visibilitychange", start);
    window.addEventListener("pageshow", (event) => event.persisted && start());
    window.addEventListener("online", start);
    setInterval(() => this.stream && this.stream.readyState === EventSource.OPEN && send("/here"), STILL_HERE);
  }

  open() {
    this.close();
    this.isWanted = true;
    if (this.refusal.status === NOT_LET_IN) this.refusal = {};
    // A browser has only six connections to the laptop, for all of its tabs.
    if (document.hidden) return;
    const stream = new EventSource(this.path);
    this.stream = stream;
    stream.onmessage = (event) => {
      this.refusal = {};
      this.reopenAfter(SILENCE);
      this.onSnapshot(JSON.parse(event.data));
    };
    stream.addEventListener("beat", () => this.reopenAfter(SILENCE));
    stream.onerror = () => this.fail(stream);
    this.reopenAfter(SILENCE);
  }

  close() {
    clearTimeout(this.timer);
    if (this.stream) this.stream.close();
    this.stream = null;
  }

  reopen() {
    this.onLost(this.refusal);
    this.open();
  }

  /** @param {number} delay */
  reopenAfter(delay) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.reopen(), delay);
  }

  /** @param {EventSource} stream */
  async fail(stream) {
    // A stream is not told why it was refused.
    const wasRefused = stream.readyState === EventSource.CLOSED;
    stream.close();
    const refusal = wasRefused ? await send("/knock") : {};
    if (stream !== this.stream) return;
    this.refusal = refusal;
    this.isWanted = refusal.status !== NOT_LET_IN;
    if (this.isWanted) this.reopenAfter(RETRY);
    else this.close();
    this.onLost(refusal);
  }
}
