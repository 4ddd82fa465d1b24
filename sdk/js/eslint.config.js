import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["tickscope.js"] },
  js.configs.recommended,
  { rules: { curly: ["error", "multi-line"], eqeqeq: "error", "prefer-const": "error" } },
  { files: ["src/core/**"], languageOptions: { globals: globals["shared-node-browser"] } },
  { files: ["src/page/**", "test/**"], languageOptions: { globals: globals.browser } },
  { files: ["src/node/**", "bench/**", "test/**"], languageOptions: { globals: globals.node } },
];
