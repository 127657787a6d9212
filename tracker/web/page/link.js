// Keeping in touch with the laptop: snapshots come down one stream, and requests go up one by one.

// The laptop speaks every 4 seconds. A sleeping phone's connection dies without a word.
const SILENCE = 10_000;
const RETRY = 1_000;
const PATIENCE = 8_000;
export const NOT_LET_IN = 401;

/** @typedef {Server.Reply & { status?: number }} Reply It has no status if the laptop was not reached. */

/** @type {(path: string, body?: Server.Body) => Promise<Reply>} */
export async function send(path, body = {}) {
  try {
    const signal = AbortSignal.timeout(PATIENCE);
    const response = await fetch(path, { method: "POST", body: JSON.stringify(body), signal });
    return { ...(await response.json()), status: response.status };
  } catch {
    return { error: "That may not have reached the GM. Look, and try again." };
  }
}

export class Link {
  /** @type {Reply} The laptop's last refusal, if there was one. */
  refusal = {};
  timer = 0;

  /** @param {string} path @param {(snapshot: Server.Snapshot) => void} onSnapshot @param {(why: Reply) => void} onLost */
  constructor(path, onSnapshot, onLost) {
    this.path = path;
    this.onSnapshot = onSnapshot;
    this.onLost = onLost;
    const wake = () => {
      if (this.stream && !document.hidden) this.reopen();
    };
    document.addEventListener("visibilitychange", wake);
    window.addEventListener("pageshow", (event) => event.persisted && wake());
    window.addEventListener("online", wake);
  }

  open() {
    this.close();
    if (this.refusal.status === NOT_LET_IN) this.refusal = {};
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
    this.stream?.close();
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
    if (refusal.status === NOT_LET_IN) this.close();
    else this.reopenAfter(RETRY);
    this.onLost(refusal);
  }
}
