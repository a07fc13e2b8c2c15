import { defineConfig } from 'vitest/config'
import { trainerEnvironment } from '../electron/runtime/native'
import { native, ROOT } from './support/setting'

const ENGINE = 'test/electron/trainer/engine/**/*.test.ts'
const common = {
  testTimeout: 120_000,
  hookTimeout: 120_000,
  setupFiles: ['test/support/each-file.ts'],
  tags: [{ name: 'slow', description: 'Left to `npm test -- slow`, to keep `npm test` short.' }],
}

export default defineConfig({
  root: ROOT,
  test: {
    // One more than the cores of a small machine, since many tests wait for a disk, a clock or Slurm.
    maxWorkers: 3,
    projects: [
      { test: { ...common, name: 'node', include: ['test/**/*.test.ts'], exclude: [ENGINE, 'test/allocator/**'] } },
      // These load TensorFlow themselves, so they start with a trainer's environment.
      {
        test: {
          ...common,
          name: 'engine',
          include: [ENGINE],
          env: trainerEnvironment({}, native, { threads: 1, card: null }),
        },
      },
    ],
  },
})
