// npm runs this before `npm pack`, and when it installs from a git URL.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { buildApp, installPackages, root } from './steps.mjs'

if (!existsSync(join(root, 'node_modules', 'vite'))) await installPackages()
await buildApp()
