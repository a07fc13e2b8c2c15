// Runs a TypeScript file of test/, such as the benchmark, after the same set-up as the tests.
import { basename, join } from 'node:path'
import { root } from './steps.mjs'
import { findSoftwareVulkan, prepareTests, runNode } from './test-setting.mjs'

const [script, ...args] = process.argv.slice(2)
await prepareTests()
const driver = findSoftwareVulkan()
if (driver) process.env.VK_ADD_DRIVER_FILES ??= driver
const { build } = await import('vite')
const name = `${basename(join(script, '..'))}-${basename(script, '.ts')}.mjs`
const outDir = join(root, 'out', 'scripts')
await build({
  root,
  configFile: false,
  logLevel: 'warn',
  build: { ssr: script, outDir, emptyOutDir: false, rolldownOptions: { output: { entryFileNames: name } } },
})
process.exitCode = runNode([join(outDir, name), ...args]) ? 0 : 1
