// A tap acts only on a button that the player has had time to see.

// For this long after the buttons change, a tap was meant for the ones before.
const SETTLE = 700;

export class Guard {
  /** @param {HTMLElement} controls @param {() => boolean} isBusy @param {() => void} onTooSoon */
  constructor(controls, isBusy, onTooSoon) {
    this.controls = controls;
    this.isBusy = isBusy;
    this.timer = 0;
    /** @param {Event} event */
    const swallowIfHeld = (event) => {
      if (!(this.timer || isBusy())) return;
      event.preventDefault();
      event.stopPropagation();
      // One tap after another is one impatient finger, however long it goes on.
      this.hold();
      onTooSoon();
    };
    controls.addEventListener("submit", swallowIfHeld, true);
    controls.addEventListener(
      "click",
      (event) => /** @type {Element} */ (event.target).closest("button") && swallowIfHeld(event),
      true,
    );
  }

  hold() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.timer = 0;
      this.draw();
    }, SETTLE);
    this.draw();
  }

  draw() {
    if (this.timer || this.isBusy()) this.controls.setAttribute("aria-disabled", "true");
    else this.controls.removeAttribute("aria-disabled");
  }
}
