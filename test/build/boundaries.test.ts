import { expect, test } from 'vitest'
import { objectionTo } from '../../build/lint/boundaries.mjs'

test.each([
  ['shared/runs/run.ts', 'node:fs'],
  ['shared/runs/run.ts', 'fs'],
  ['shared/runs/run.ts', '../../electron/store/runs'],
  ['renderer/App.vue', '#electron/service/service'],
  ['renderer/App.vue', 'electron'],
  ['electron/service/service.ts', 'electron'],
  ['electron/service/service.ts', '../cli/session'],
  ['electron/service/service.ts', '@tensorflow/tfjs'],
  ['electron/service/service.ts', '../trainer/fold'],
  ['electron/trainer/fold.ts', '../store/database'],
  ['electron/trainer/fold.ts', 'better-sqlite3'],
  ['electron/trainer/fold.ts', './engine/binding'],
  ['electron/unknown/file.ts', '#shared/run'],
])('%s may not import %s', (file, specifier) => {
  expect(objectionTo(file, specifier)).toEqual(expect.any(String))
})

test.each([
  ['renderer/views/RunView.vue', '#shared/run'],
  ['electron/main/main.ts', 'electron'],
  ['electron/service/planning/planner.ts', '../trainer/describe'],
  ['electron/trainer/engine/open.ts', './binding'],
])('%s may import %s', (file, specifier) => {
  expect(objectionTo(file, specifier)).toBeUndefined()
})
