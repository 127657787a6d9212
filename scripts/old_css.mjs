// Fails if a style sheet needs something that a browser in package.json's list lacks.
import { readFileSync } from "node:fs";
import doiuse from "doiuse";
import postcss from "postcss";

// Without these, the page is just as usable.
const HARMLESS = ["prefers-color-scheme", "css-env-function"];

const file = process.argv[2];
const sheet = postcss.parse(readFileSync(file, "utf8"), { from: file });
const faults = [];
const onFeatureUsage = ({ message, feature, featureData, usage }) => {
  // doiuse takes a grid's minmax() for max().
  const isMistaken = feature === "css-math-functions" && !/\b(min|max|clamp)\(/.test(usage.value);
  if (featureData.missing && !isMistaken) faults.push(message);
};
await postcss(doiuse({ ignore: HARMLESS, onFeatureUsage })).process(sheet, { from: file });
// doiuse does not know of this one. Before iOS 17.4 the whole declaration is dropped.
sheet.walkDecls("content", ({ value, source }) => {
  if (/"\s*\//.test(value)) faults.push(`${file}:${source.start.line}: content with alternative text`);
});
for (const fault of faults) console.error(fault);
process.exit(faults.length ? 1 : 0);
