// The rules about the shape of the code. They need no types, so `npm run lint:structure` runs them alone, and fast.
import vue from 'eslint-plugin-vue'
import { defineConfig } from 'eslint/config'
import typescript from 'typescript-eslint'
import vueParser from 'vue-eslint-parser'
import { boundaries } from './boundaries.mjs'
import { byTable } from './by-table.mjs'
import { cycles } from './cycles.mjs'
import { folderSize } from './folder-size.mjs'

export const SOURCE = ['shared/**/*.ts', 'electron/**/*.ts', 'renderer/**/*.{ts,vue}', 'build/**/*.ts']

/** The code of one task, or of one kind of dataset, may ask about it. */
const OWN_FOLDERS = [
  '**/tasks/*/**/*',
  'electron/datasets/{signals,volumes,conversations}/**',
  'renderer/components/{volumes,conversations}/**',
]

const LIST = 'ArrayExpression[elements.length>1]:not(:has(> SpreadElement))'
const CAUSELESS = 'NewExpression[callee.name=/Error$/]:not(:has(Property[key.name="cause"]))'

const RESTRICTED = [
  {
    selector: `VariableDeclarator[id.type="ArrayPattern"] > ${LIST}.init`,
    message: 'Declare each name on a line of its own.',
  },
  {
    selector: `MemberExpression[property.name=/^to(Strict)?Equal$/] > CallExpression[callee.name="expect"] > ${LIST}`,
    message: 'Give each check its own assertion, or use toMatchObject, so that a failure names what is wrong.',
  },
  // `preserve-caught-error` sees only a `throw` in a `catch` block.
  {
    selector: `CallExpression[callee.property.name="catch"] > :function ${CAUSELESS}`,
    message: 'Keep the caught error as the cause.',
  },
  { selector: `CatchClause :not(ThrowStatement) > ${CAUSELESS}`, message: 'Keep the caught error as the cause.' },
]

export default defineConfig(
  { ignores: ['out/', 'dist/', 'test-results/'] },
  { files: ['**/*.ts'], languageOptions: { parser: typescript.parser } },
  {
    plugins: {
      '@typescript-eslint': typescript.plugin,
      foldwise: { rules: { boundaries, cycles, 'by-table': byTable, 'folder-size': folderSize } },
    },
    rules: {
      'foldwise/cycles': 'error',
      'no-nested-ternary': 'error',
      'no-restricted-syntax': ['error', ...RESTRICTED],
      'preserve-caught-error': ['error', { requireCatchParameter: true, errorClassNames: ['InputError'] }],
    },
  },
  {
    files: ['**/*.vue'],
    languageOptions: { parser: vueParser, parserOptions: { parser: typescript.parser } },
    plugins: { vue },
    rules: {
      'vue/no-restricted-syntax': [
        'error',
        { selector: 'ConditionalExpression > ConditionalExpression', message: 'Do not nest ternary expressions.' },
      ],
    },
  },
  { files: SOURCE, rules: { 'foldwise/boundaries': 'error' } },
  { files: SOURCE, ignores: OWN_FOLDERS, rules: { 'foldwise/by-table': 'error' } },
  { files: [...SOURCE, 'build/**/*.mjs'], rules: { 'foldwise/folder-size': 'error' } },
)
