// The party: its purse, and its chronicle, which is fetched only when it is looked at.

import { button, make } from "./dom.js";
import { send } from "./link.js";

const CHAPTERS_AT_ONCE = 10;

export class Chronicle {
  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    /** @type {Server.PublicChapter[]} */
    this.chapters = [];
    this.hasMore = false;
    this.note = "Reading…";
    this.about = "";
  }

  /** Reads it afresh if those facts have changed. @param {unknown} facts */
  follow(facts) {
    const about = JSON.stringify(facts);
    if (about === this.about) return;
    this.about = about;
    if (facts) this.read([]);
  }

  /** @param {Server.PublicChapter[]} later */
  async read(later) {
    const about = this.about;
    const { chapters = [], error } = await send("/chronicle", { skipping: later.length });
    if (about !== this.about) return;
    this.chapters = [...later, ...chapters];
    this.hasMore = chapters.length === CHAPTERS_AT_ONCE;
    this.note = error || (this.chapters.length ? "" : "Nothing has happened to them yet.");
    this.onChange();
  }
}

/** @param {Server.PublicChapter} chapter */
function chapterCard({ heading, outcome, changes }) {
  const lines = Object.entries(changes).map(([name, told]) => make("p", {}, make("strong", {}, name), ` ${told}`));
  return make("li", {}, make("h4", {}, heading), outcome && make("p.label", {}, outcome), lines);
}

/** @param {Server.PartyView} party @param {Chronicle} chronicle */
export function companyPage({ name, purse }, chronicle) {
  const { chapters, hasMore, note } = chronicle;
  return [
    make("h2.name", {}, name),
    make("dl", {}, make("dt", {}, "Purse"), make("dd", {}, purse.join(", ") || "empty")),
    make("h3", {}, "Chronicle, latest first"),
    chapters.length > 0 && make("ul.log", {}, chapters.map(chapterCard)),
    note && make("p.note", {}, note),
    hasMore && button("quiet", "Earlier", "", () => chronicle.read(chapters)),
  ];
}
