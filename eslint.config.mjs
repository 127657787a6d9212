// Holds the phones' page to the browsers that package.json lists.
// The language's own methods are held to 2018 by `lib` in tsconfig.json.
import compat from "eslint-plugin-compat";

export default [compat.configs["flat/recommended"], { languageOptions: { ecmaVersion: 2018 } }];
