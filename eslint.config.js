import js from "@eslint/js";
import globals from "globals";
import ts from "typescript-eslint";

const PURE = [
  "AbortController",
  "AbortSignal",
  "TextDecoder",
  "TextEncoder",
  "URLSearchParams",
  "queueMicrotask",
];

export default [
  { ignores: [".venv", "grantlane-data", "clients/js/grantlane*.js", "clients/js/types"] },
  js.configs.recommended,
  ...ts.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      // Players' text stays text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
  {
    // The machine is handed its world. See clients/js/src/machine/ports.ts.
    files: ["clients/js/src/{api,json,machine}/**"],
    rules: {
      "no-restricted-globals": [
        "error",
        ...Object.keys(globals.browser).filter((name) => !PURE.includes(name)),
      ],
      "no-restricted-syntax": [
        "error",
        "MemberExpression[object.name='Date'][property.name='now']",
        "MemberExpression[object.name='Math'][property.name='random']",
        "NewExpression[callee.name='Date'][arguments.length=0]",
      ],
    },
  },
  { files: ["tools/{js,histories}/**"], languageOptions: { globals: globals.node } },
];
