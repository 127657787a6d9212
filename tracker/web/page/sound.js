// Telling a player who is not looking that they are wanted. iOS and Firefox cannot vibrate.

// A cookie, since the browser inside a camera app may have no other storage.
const COOKIE = "dreamtrack-sound";
const A_YEAR = 365 * 24 * 3600;
const NOTES = [660, 880];
const NOTE_SECONDS = 0.16;

/** @type {AudioContext | null} */
let audio = null;
let isOn = false;

/** A browser lets sound begin only from a tap. */
function wake() {
  if (!isOn) return;
  audio = audio || new AudioContext();
  audio.resume();
}

function chime() {
  if (!(isOn && audio)) return;
  for (const [index, pitch] of NOTES.entries()) {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const note = audio.createOscillator();
    const volume = audio.createGain();
    note.frequency.value = pitch;
    volume.gain.setValueAtTime(0.4, start);
    volume.gain.exponentialRampToValueAtTime(0.01, start + 2 * NOTE_SECONDS);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + 2 * NOTE_SECONDS);
  }
}

export function alertPlayer() {
  if (navigator.vibrate) navigator.vibrate(200);
  chime();
}

/** @param {HTMLElement} button */
export function offerSound(button) {
  const draw = () => {
    button.textContent = isOn ? "Sound on" : "Sound off";
  };
  isOn = document.cookie.includes(`${COOKIE}=on`);
  draw();
  button.onclick = () => {
    isOn = !isOn;
    // biome-ignore lint/suspicious/noDocumentCookie: old browsers have no cookieStore.
    document.cookie = `${COOKIE}=${isOn ? "on" : "off"}; max-age=${A_YEAR}`;
    draw();
    wake();
    chime();
  };
  document.addEventListener("click", wake);
}
