import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    // The page's files are joined into one script, so their top-level names are shared. Each file
    // must list the names that it takes in a `global` comment, and those it gives in an `exported` one.
    files: ["resources/page/*.js"],
    languageOptions: {
      sourceType: "script",
      globals: { ...globals.browser, CSSTransition: "readonly" },
    },
    rules: {
      curly: ["error", "multi-line"],
      "no-nested-ternary": "error",
      eqeqeq: "error",
      "no-eval": "error",
      "no-var": "error",
    },
  },
  {
    files: ["resources/phone/*.js"],
    rules: {
      "no-undef": "off",
      eqeqeq: "error",
      "no-eval": "error",
      "no-var": "error",
    },
  },
];
