import vue from '@vitejs/plugin-vue'
import { defineConfig } from 'vitest/config'
import { trainerEnvironment } from '../electron/runtime/native'
import { native, ROOT } from './support/setting'
import { testsThatNeedSetUp } from './support/tiers'

const ALL = 'test/**/*.test.ts'
const ENGINE = 'test/electron/trainer/engine/**/*.test.ts'
const RENDERER = 'test/renderer/**/*.test.ts'
const APART = [ENGINE, RENDERER, 'test/allocator/**']
const needingSetUp = testsThatNeedSetUp()

const common = {
  testTimeout: 120_000,
  hookTimeout: 120_000,
  setupFiles: ['test/support/each-file.ts'],
  tags: [
    { name: 'slow', description: 'Left to `npm test -- slow`, to keep `npm test` short.' },
    { name: 'thorough', description: 'Fuzzing, simulations and whole datasets: in `npm test`, but not in `quick`.' },
  ],
}

/** Loading the source takes longer than most files' tests, so a worker keeps it from one file to the next. */
const sharingModules = { ...common, isolate: false }

export default defineConfig({
  root: ROOT,
  test: {
    // One more than the cores of a small machine, since many tests wait for a disk, a clock or Slurm.
    maxWorkers: 3,
    projects: [
      { test: { ...sharingModules, name: 'unit', include: [ALL], exclude: [...APART, ...needingSetUp] } },
      { test: { ...sharingModules, name: 'node', include: needingSetUp, exclude: APART } },
      // These load TensorFlow themselves, so they start with a trainer's environment.
      {
        test: {
          ...common,
          name: 'engine',
          include: [ENGINE],
          env: trainerEnvironment({}, native, { threads: 1, card: null }),
        },
      },
      {
        plugins: [vue()],
        test: {
          name: 'renderer',
          include: [RENDERER],
          environment: 'happy-dom',
          setupFiles: ['test/support/renderer.ts'],
          tags: common.tags,
        },
      },
    ],
  },
})
