#!/usr/bin/env node
// The command of an npm install. Its first use sets up the native parts, since install scripts are often switched off.
import { checkNode, load, say } from './steps.mjs'

try {
  checkNode()
  /** @type {typeof import('./native/main')} */
  const { setUpNative } = load('./out/electron/setup.cjs')
  await setUpNative(['--quiet'])
} catch (error) {
  say(`The set-up failed. ${error instanceof Error ? error.message : String(error)}`)
  process.exit(1)
}
load('./out/electron/cli.cjs')
