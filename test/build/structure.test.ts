import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { ESLint } from 'eslint'
import { describe, expect, test } from 'vitest'
import structure from '../../build/lint/structure.mjs'
import { scratch } from '../support/setting'

/** What the rules say of the first file, in a project that has these files and two tasks. */
async function lint(files) {
  const cwd = scratch()
  const tasks = { 'shared/tasks/suggest/spec.ts': '', 'shared/tasks/forecast/spec.ts': '' }
  for (const [name, text] of Object.entries({ ...tasks, ...files })) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true })
    writeFileSync(join(cwd, name), text)
  }
  const eslint = new ESLint({ cwd, overrideConfigFile: true, overrideConfig: structure })
  const [{ messages }] = await eslint.lintFiles(Object.keys(files)[0])
  return messages.map(({ message }) => message)
}

const component = (script, template = '<p />') =>
  `<script setup lang="ts">\n${script}\n</script>\n<template>${template}</template>\n`

describe('import cycles', () => {
  test('one through types, a re-export and an alias is named', async () => {
    const messages = await lint({
      'shared/a.ts': "import type { B } from './b'\nimport './leaf'",
      'shared/b.ts': "export type { B } from './deep'",
      'shared/deep/index.ts': "export type B = import('#shared/a').A",
      'shared/leaf.ts': '',
    })
    expect(messages).toEqual(['Import cycle: shared/a.ts -> shared/b.ts -> shared/deep/index.ts -> shared/a.ts'])
  })

  test('one through a component is named', async () => {
    const messages = await lint({
      'renderer/A.vue': component("import { b } from './b'", "<p>It's here</p>"),
      'renderer/b.ts': "export const b = () => import('./A.vue')",
    })
    expect(messages).toEqual(['Import cycle: renderer/A.vue -> renderer/b.ts -> renderer/A.vue'])
  })

  test('two ways to one file, or a cycle further on, are no fault of this file', async () => {
    const messages = await lint({
      'shared/a.ts': "import './b'\nimport './c'",
      'shared/b.ts': "import './c'\n// import './a'",
      'shared/c.ts': "import './b'",
    })
    expect(messages).toEqual([])
  })
})

describe('tasks and kinds of dataset', () => {
  test.each([
    "task === 'forecast'",
    "'suggest' !== run.settings.task",
    "switch (task) { case 'suggest': }",
    "(['forecast', 'other'] as const).includes(task)",
    "new Set(['suggest']).has(task)",
    'if (data.volumes) go()',
    'const words = data?.conversations ? 1 : 2',
    'const facts = data.volumes ?? other',
    'if (isOpen && data.volumes) go()',
    'data.volumes !== undefined',
    "'volumes' in data",
    'const has = ({ volumes: facts }) => !facts',
    'const { conversations } = data; conversations && go()',
    "kind === 'signals'",
  ])('%s is refused', async (code) => {
    expect(await lint({ 'shared/a.ts': code })).toEqual([expect.stringContaining('Do not ask whether')])
  })

  test.each([
    "command.kind === 'suggest'",
    "task === 'no task'",
    "const settings = { task: 'suggest' }",
    'const copy = { volumes: data.volumes }',
    'if (count > LIMITS.volumes) go()',
    'const volumes = list(); if (volumes) go()',
    "function datasetKindOf({ volumes }) { return volumes ? 'volumes' : 'signals' }",
  ])('%s is allowed', async (code) => {
    expect(await lint({ 'shared/a.ts': code })).toEqual([])
  })

  test.each([`<p v-if="task === 'suggest'" />`, '<p v-if="data.volumes" />', '<p>{{ volumes ? 1 : 2 }}</p>'])(
    'the template %s is refused',
    async (template) => {
      const messages = await lint({ 'renderer/A.vue': component('const { volumes } = data', template) })
      expect(messages).toEqual([expect.stringContaining('Do not ask whether')])
    },
  )

  test.each([
    ['electron/trainer/tasks/suggest/a.ts', 0],
    ['electron/datasets/volumes/formats/a.ts', 0],
    ['electron/trainer/tasks/index.ts', 2],
  ])('%s is objected to %i times', async (file, count) => {
    expect(await lint({ [file]: "if (data.volumes) go(task === 'suggest')" })).toHaveLength(count)
  })
})

test.each([
  ['a ? 1 : b ? 2 : 3', 'nest'],
  ['const [a, b] = [1, 2]', 'a line of its own'],
  ['expect([a, b]).toEqual([1, 2])', 'its own assertion'],
  ["try { go() } catch (error) { throw new InputError('No.') }", 'cause'],
  ["try { go() } catch { throw new Error('No.') }", 'caught error'],
  ["try { go() } catch (error) { reject(new InputError('No.')) }", 'cause'],
  ["go().catch((error) => { throw new InputError('No.') })", 'cause'],
])('%s is refused', async (code, words) => {
  expect(await lint({ 'test/a.ts': code })).toEqual([expect.stringContaining(words)])
})

test.each([
  'const [a, b] = [...pair]',
  'expect(pair).toEqual([1, 2])',
  "try { go() } catch (error) { throw new InputError('No.', { code, cause: error }) }",
  "go().catch((cause) => { throw new InputError('No.', { cause }) })",
])('%s is allowed', async (code) => {
  expect(await lint({ 'test/a.ts': code })).toEqual([])
})

test('a ternary is not nested in a template either', async () => {
  const messages = await lint({ 'renderer/A.vue': component('', '<p>{{ a ? 1 : b ? 2 : 3 }}</p>') })
  expect(messages).toEqual([expect.stringContaining('nest')])
})

test('a source folder holds up to 20 files', async () => {
  const files = (count) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`shared/f${at}.ts`, '']))
  expect(await lint(files(20))).toEqual([])
  expect(await lint(files(21))).toEqual([expect.stringContaining('has 21 files')])
})
