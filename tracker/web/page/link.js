// Keeping in touch with the laptop: snapshots come down one stream, and requests go up one by one.

// The laptop speaks every 4 seconds. A sleeping phone's connection dies without a word.
const SILENCE = 10_000;
const RETRY = 1_000;
const PATIENCE = 8_000;

/** Returns the reply, with its `status`. That is 0 if the laptop was not reached. */
export async function send(path, body = {}) {
  try {
    const signal = AbortSignal.timeout(PATIENCE);
    const response = await fetch(path, { method: "POST", body: JSON.stringify(body), signal });
    return { ...(await response.json()), status: response.status };
  } catch {
    return { status: 0, error: "That may not have reached the GM. Look, and try again." };
  }
}

export class Link {
  /** `onLost` is given the laptop's refusal, if there was one. */
  constructor(path, onSnapshot, onLost) {
    Object.assign(this, { path, onSnapshot, onLost });
    const wake = () => {
      if (this.stream && !document.hidden) this.reopen();
    };
    document.addEventListener("visibilitychange", wake);
    window.addEventListener("pageshow", (event) => event.persisted && wake());
    window.addEventListener("online", wake);
  }

  open() {
    this.close();
    if (this.refusal?.status === 401) this.refusal = null;
    const stream = (this.stream = new EventSource(this.path));
    stream.onmessage = (event) => {
      this.refusal = null;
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
    this.onLost(this.refusal ?? {});
    this.open();
  }

  reopenAfter(delay) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.reopen(), delay);
  }

  async fail(stream) {
    // A stream is not told why it was refused.
    const wasRefused = stream.readyState === EventSource.CLOSED;
    stream.close();
    const refusal = wasRefused ? await send("/knock") : {};
    if (stream !== this.stream) return;
    this.refusal = refusal;
    if (refusal.status === 401) this.close();
    else this.reopenAfter(RETRY);
    this.onLost(refusal);
  }
}
