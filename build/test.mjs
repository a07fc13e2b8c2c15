// `npm test` runs the parts `node` and `window`. `npm test -- PART [FILTER]` runs one part.
import { installPackages, say } from './steps.mjs'
import { findChromiumNode, findSoftwareVulkan, prepareTests, runNode } from './test-setting.mjs'

const VITEST = 'node_modules/vitest/vitest.mjs'
const CONFIG = '--config=test/vitest.config.ts'
const PLAYWRIGHT = ['node_modules/@playwright/test/cli.js', 'test', '--config', 'test/playwright.config.ts']
const QUICK = [CONFIG, '--project=unit', '--project=renderer', '--tagsFilter=!slow && !thorough']
/** @type {Record<string, string[]>} */
const PARTS = {
  quick: [VITEST, 'run', ...QUICK],
  watch: [VITEST, 'watch', ...QUICK],
  node: [VITEST, 'run', CONFIG, '--tagsFilter=!slow'],
  window: [...PLAYWRIGHT, '--grep-invert=@slow'],
  slow: [VITEST, 'run', CONFIG, '--tagsFilter=slow'],
  'slow-window': [...PLAYWRIGHT, '--grep=@slow'],
  allocator: [VITEST, 'run', '--config=test/allocator/vitest.config.ts'],
}

const [part, ...filters] = process.argv.slice(2)
if (part && !(part in PARTS)) {
  say(`Usage: npm test [-- ${Object.keys(PARTS).join('|')} [FILTER]]`)
  process.exit(2)
}
const isQuick = part === 'quick' || part === 'watch'
await (isQuick ? installPackages() : prepareTests())
// In place of the machine's own drivers, so that no test moves to a GPU by itself.
const driver = isQuick ? undefined : findSoftwareVulkan()
if (driver) process.env.VK_ICD_FILENAMES ??= driver
if (part === 'allocator') findChromiumNode()
// A build leaves this at production, in which Vue would keep from the tests what components emit.
delete process.env.NODE_ENV
// Vitest's settings import the app's own TypeScript, so Vite has to bundle them.
process.env.VITE_CONFIG_NATIVE_IGNORE_WARNING = 'true'
const passed = (part ? [part] : ['node', 'window']).map((name) => runNode([...PARTS[name], ...filters]))
if (!part) say('Those tagged slow were skipped. `npm test -- slow` and `slow-window` run them.')
process.exitCode = passed.every(Boolean) ? 0 : 1
