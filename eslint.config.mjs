// Holds the phones' page to the browsers that package.json lists.
// The language's own methods are held to 2018 by `lib` in tsconfig.json.
import { createRequire } from "node:module";
import compat from "eslint-plugin-compat";

const require = createRequire(import.meta.url);
const { api } = require("@mdn/browser-compat-data");
const OLDEST = require("./package.json").browserslist.map((query) => query.replace("ios_saf", "safari_ios").split(" >= "));

function isTooNew({ __compat }) {
  return OLDEST.some(([browser, oldest]) => {
    const [{ version_added }] = [__compat.support[browser]].flat();
    return !version_added || Number.parseFloat(version_added.replace("≤", "")) > Number(oldest);
  });
}

// The plugin misses static methods, such as AbortSignal.timeout, and an element's, such as replaceChildren.
const missed = [];
for (const [object, members] of Object.entries(api)) {
  for (const [name, member] of Object.entries(members)) {
    if (!(member.__compat && isTooNew(member))) continue;
    if (name.endsWith("_static")) missed.push({ object, property: name.replace("_static", "") });
    else if (object === "Element") missed.push({ property: name });
  }
}

export default [
  compat.configs["flat/recommended"],
  { languageOptions: { ecmaVersion: 2018 }, rules: { "no-restricted-properties": ["error", ...missed] } },
];
