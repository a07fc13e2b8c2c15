import js from '@eslint/js'
import prettier from 'eslint-config-prettier'
import vue from 'eslint-plugin-vue'
import { defineConfig } from 'eslint/config'
import globals from 'globals'
import typescript from 'typescript-eslint'
import structure, { SOURCE } from './build/lint/structure.mjs'

export default defineConfig(
  js.configs.recommended,
  typescript.configs.recommended,
  { files: SOURCE, extends: [typescript.configs.recommendedTypeChecked] },
  vue.configs['flat/recommended'],
  {
    files: SOURCE,
    languageOptions: { parserOptions: { projectService: true, extraFileExtensions: ['.vue'] } },

    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      eqeqeq: 'error',
      'no-eval': 'error',
      'no-new-func': 'error',
    },
  },
  {
    files: ['renderer/**/*.vue'],
    languageOptions: { globals: globals.browser, parserOptions: { parser: typescript.parser } },
    // An optional prop is typed as possibly undefined, which says more than a default would.
    rules: { 'vue/no-v-html': 'error', 'vue/require-default-prop': 'off' },
  },
  { files: ['**/*.{js,mjs,cjs}'], languageOptions: { globals: globals.node } },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  structure,
  prettier,
  { rules: { curly: ['error', 'multi-line'] } },
)
