// `npm test` runs the parts `node` and `window`. `npm test -- PART [FILTER]` runs one part.
import { say } from './steps.mjs'
import { findChromiumNode, prepareTests, runNode } from './test-setting.mjs'

const VITEST = ['node_modules/vitest/vitest.mjs', 'run', '--config']
/** @type {Record<string, string[]>} */
const PARTS = {
  node: [...VITEST, 'test/vitest.config.ts', '--tagsFilter=!slow'],
  window: ['node_modules/@playwright/test/cli.js', 'test', '--config', 'test/playwright.config.ts'],
  slow: [...VITEST, 'test/vitest.config.ts', '--tagsFilter=slow'],
  allocator: [...VITEST, 'test/allocator/vitest.config.ts'],
}

const [part, ...filters] = process.argv.slice(2)
if (part && !(part in PARTS)) {
  say('Usage: npm test [-- node|window|slow|allocator [FILTER]]')
  process.exit(2)
}
await prepareTests()
if (part === 'allocator') findChromiumNode()
// Vitest's settings import the app's own TypeScript, so Vite has to bundle them.
process.env.VITE_CONFIG_NATIVE_IGNORE_WARNING = 'true'
const passed = (part ? [part] : ['node', 'window']).map((name) => runNode([...PARTS[name], ...filters]))
if (!part) say('Those tagged slow were skipped. `npm test -- slow` runs them.')
process.exitCode = passed.every(Boolean) ? 0 : 1
