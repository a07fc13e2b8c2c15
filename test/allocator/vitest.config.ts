import { defineConfig } from 'vitest/config'
import { ROOT } from '../support/setting'

export default defineConfig({
  root: ROOT,
  test: { include: ['test/allocator/*.test.ts'], testTimeout: 900_000, setupFiles: ['test/support/each-file.ts'] },
})
