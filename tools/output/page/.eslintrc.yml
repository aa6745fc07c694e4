# SPDX-License-Identifier: MIT
root: true
extends: eslint:recommended
env: { browser: true, es2020: true }
parserOptions: { ecmaVersion: 2020 }
rules:
  # The files share one scope, which tsc sees and eslint does not.
  no-undef: 'off'
  no-unused-vars: [error, { vars: local }]
  # Names from a recording must never be parsed as markup or code.
  no-eval: error
  no-implied-eval: error
  no-restricted-properties:
    - error
    - property: innerHTML
    - property: outerHTML
    - property: insertAdjacentHTML
    - { object: document, property: write }
  eqeqeq: error
  indent: [error, tab]
  max-len: [error, { code: 100, tabWidth: 4 }]
  max-lines-per-function: [error, 40]
  no-shadow: error
  no-var: error
  prefer-const: error
  quotes: [error, single, { avoidEscape: true }]
  semi: error
  strict: [error, global]
