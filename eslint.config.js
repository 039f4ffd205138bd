import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default typescript.config(
  { ignores: ['build*/', '.cache/', '.venv/', 'web/dist/', 'tests/release/stored/'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { eqeqeq: 'error', 'prefer-const': 'error', 'no-var': 'error', 'no-shadow': 'error' },
  },
  { files: ['web/**/*.{js,ts}', 'tests/browser/*.js'], rules: { 'max-len': ['error', { code: 110 }] } },
  {
    // Parts of these files run in the page.
    files: ['tests/browser/**'],
    languageOptions: { globals: globals.browser },
  },
  {
    files: ['**/*.ts'],
    extends: [typescript.configs.recommended],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
);
