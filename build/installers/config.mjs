// electron-builder's settings. The Windows and macOS targets have not been run.
import { chmodSync, cpSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { root } from '../steps.mjs'

export const LINUX_EXECUTABLE = 'foldwise-app'

/** The app's own executable runs the command as plain Node. @param {string} executable @param {string} app */
const shellCommand = (executable, app) => `#!/bin/sh
here=$(dirname "$(readlink -f "$0")")
ELECTRON_RUN_AS_NODE=1 exec "$here/${executable}" "$here/${app}/out/electron/cli.cjs" "$@"
`

const WINDOWS_COMMAND = [
  '@echo off',
  'setlocal',
  'set ELECTRON_RUN_AS_NODE=1',
  '"%~dp0..\\Foldwise.exe" "%~dp0..\\resources\\app\\out\\electron\\cli.cjs" %*',
  '',
].join('\r\n')

/** For each platform: the resources folder, and the foldwise command's place and text. @type {Record<string, string[]>} */
const LAYOUTS = {
  linux: ['resources', 'bin/foldwise', shellCommand(`../${LINUX_EXECUTABLE}`, '../resources/app')],
  win32: ['resources', 'bin/foldwise.cmd', WINDOWS_COMMAND],
  darwin: [
    'Foldwise.app/Contents/Resources',
    'Foldwise.app/Contents/Resources/bin/foldwise',
    shellCommand('../../MacOS/Foldwise', '../app'),
  ],
}

/** @param {string} app the staged app @param {string} output @returns {import('electron-builder').Configuration} */
export const configFor = (app, output) => ({
  appId: 'app.foldwise',
  directories: { output },
  icon: join(root, 'build', 'icon.png'),
  // Native libraries cannot be loaded from an archive, and they are most of the app.
  asar: false,
  // The staged app is complete, so nothing is rebuilt or looked for in node_modules.
  beforeBuild: () => Promise.resolve(false),
  files: ['package.json', 'out/electron/main.cjs'],
  afterPack({ appOutDir, electronPlatformName }) {
    const [resources, command, text] = LAYOUTS[electronPlatformName]
    // Copied here because electron-builder's own filters leave out files by their names.
    cpSync(app, join(appOutDir, resources, 'app'), { recursive: true })
    mkdirSync(dirname(join(appOutDir, command)), { recursive: true })
    writeFileSync(join(appOutDir, command), text)
    chmodSync(join(appOutDir, command), 0o755)
  },
  // Its own .deb and .tar.gz targets download their tools, so linux.mjs makes both from this folder.
  linux: { target: 'dir', executableName: LINUX_EXECUTABLE, category: 'Science' },
  win: { target: ['nsis', 'zip'] },
  nsis: { oneClick: false, allowToChangeInstallationDirectory: true },
  mac: { target: ['dmg', 'zip'], category: 'public.app-category.developer-tools' },
})
