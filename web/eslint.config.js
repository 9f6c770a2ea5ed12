import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["bindgen"] },
  js.configs.recommended,
  { files: ["site/**", "tests/**"], languageOptions: { globals: globals.browser } },
  { ignores: ["site/**"], languageOptions: { globals: globals.node } },
];
