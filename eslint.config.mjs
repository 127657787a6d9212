// Holds the phones' page to the browsers that package.json lists. tsconfig.json does so for the language's own methods.
import compat from "eslint-plugin-compat";

export default [{ ...compat.configs["flat/recommended"], languageOptions: { ...compat.configs["flat/recommended"].languageOptions, ecmaVersion: 2018 } }];
