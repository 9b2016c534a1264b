import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    // The page's files are joined into one script, so their top-level names are shared. tsc checks that they exist.
    files: ["resources/page/*.js"],
    languageOptions: { sourceType: "script" },
    rules: {
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local" }],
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
