import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

// `npm run lint` starts ESLint at the top of the repository, so that it sees the tests too.
export default typescript.config(
  { ignores: ["build/", "tests/samples/"] },
  js.configs.recommended,
  // Tests run in Node.js, and send functions to the browser.
  { files: ["**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
    },
  },
);
