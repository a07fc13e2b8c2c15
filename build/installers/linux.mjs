// A .deb and a .tar.gz from electron-builder's unpacked app, with the system's own tar and dpkg-deb.
import { execFileSync, spawnSync } from 'node:child_process'
import {
  chmodSync,
  copyFileSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { appArmorProfile } from '../electron.mjs'
import { root, say } from '../steps.mjs'
import { LINUX_EXECUTABLE } from './config.mjs'

const HOME = '/opt/foldwise'
const DEPENDS = [
  'libgtk-3-0 | libgtk-3-0t64',
  'libasound2 | libasound2t64',
  ...['libnss3', 'libgbm1', 'libxss1', 'libnotify4', 'xdg-utils'],
]

/** @param {string} icon @param {string} description */
const desktopEntry = (icon, description) => `[Desktop Entry]
Type=Application
Name=Foldwise
Comment=${description}
Exec=${HOME}/${LINUX_EXECUTABLE} %f
Icon=${icon}
Terminal=false
Categories=Science;
StartupWMClass=Foldwise
`

const PROFILE = { shipped: `${HOME}/apparmor-profile`, installed: '/etc/apparmor.d/foldwise' }

/** The profile is installed only where AppArmor can read it, since an older one would then fail at every boot. */
export const MAINTAINER_SCRIPTS = {
  postinst: `#!/bin/sh
set -e
if apparmor_parser --skip-kernel-load --skip-cache "$DPKG_ROOT${PROFILE.shipped}" >/dev/null 2>&1; then
  [ -e "$DPKG_ROOT${PROFILE.installed}" ] || ln -sf ${PROFILE.shipped} "$DPKG_ROOT${PROFILE.installed}"
  apparmor_parser --replace "$DPKG_ROOT${PROFILE.shipped}" >/dev/null 2>&1 || true
fi
`,
  prerm: `#!/bin/sh
set -e
if [ "$1" = remove ] && [ -L "$DPKG_ROOT${PROFILE.installed}" ]; then
  apparmor_parser --remove "$DPKG_ROOT${PROFILE.shipped}" >/dev/null 2>&1 || true
  rm "$DPKG_ROOT${PROFILE.installed}"
fi
`,
}

/** The newest glibc that the parts compiled here ask for. @param {string} app */
function glibcNeeded(app) {
  const compiled = readdirSync(app, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.node'))
  const symbols = execFileSync('objdump', ['--private-headers', ...compiled], { cwd: app, encoding: 'utf8' })
  return `2.${Math.max(28, ...[...symbols.matchAll(/GLIBC_2\.(\d+)/g)].map(([, minor]) => Number(minor)))}`
}

/** @typedef {{ version: string, description: string }} About */

/** @param {string} app @param {string} tree @param {string} deb @param {string} architecture @param {About} about */
function makeDeb(app, tree, deb, architecture, { version, description }) {
  /** @param {string} path */
  function place(path) {
    mkdirSync(dirname(join(tree, path)), { recursive: true })
    return join(tree, path)
  }
  const control = {
    Package: 'foldwise',
    Version: version,
    Architecture: architecture,
    Maintainer: 'The Foldwise authors',
    'Installed-Size': parseInt(execFileSync('du', ['-sk', app], { encoding: 'utf8' })),
    Depends: [`libc6 (>= ${glibcNeeded(app)})`, ...DEPENDS].join(', '),
    Recommends: 'mesa-vulkan-drivers | vulkan-icd',
    Section: 'science',
    Priority: 'optional',
    Description: description,
  }
  writeFileSync(
    place('DEBIAN/control'),
    Object.entries(control)
      .map(([key, value]) => `${key}: ${value}\n`)
      .join(''),
  )
  for (const [name, script] of Object.entries(MAINTAINER_SCRIPTS)) {
    writeFileSync(place(`DEBIAN/${name}`), script, { mode: 0o755 })
  }
  renameSync(app, place(HOME))
  symlinkSync(`${HOME}/bin/foldwise`, place('usr/bin/foldwise'))
  writeFileSync(place('usr/share/applications/foldwise.desktop'), desktopEntry('foldwise', description))
  copyFileSync(join(root, 'build', 'icon.png'), place('usr/share/icons/hicolor/512x512/apps/foldwise.png'))
  copyFileSync(join(root, 'LICENSE'), place('usr/share/doc/foldwise/copyright'))
  execFileSync('chmod', ['-R', 'u+w,go-w,a+rX', tree])
  // Chromium's sandbox needs this where users may not make namespaces of their own.
  chmodSync(join(tree, HOME, 'chrome-sandbox'), 0o4755)
  execFileSync('dpkg-deb', ['--root-owner-group', '-Zzstd', '-z9', '--build', tree, deb], { stdio: ['ignore', 2, 2] })
}

/** Returns the files that it made. @param {string} dist @param {About} about */
export function packageForLinux(dist, about) {
  const name = `foldwise-${about.version}-linux-${process.arch}`
  const app = join(dist, name)
  const tarball = join(dist, `${name}.tar.gz`)
  const tree = join(dist, 'tree')
  renameSync(join(dist, process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`), app)
  copyFileSync(join(root, 'build', 'icon.png'), join(app, 'foldwise.png'))
  writeFileSync(join(app, 'foldwise.desktop'), desktopEntry(`${HOME}/foldwise.png`, about.description))
  writeFileSync(join(app, 'apparmor-profile'), appArmorProfile('foldwise', `${HOME}/${LINUX_EXECUTABLE}`))
  say('Packing the .tar.gz')
  execFileSync('tar', ['--owner=0', '--group=0', '--mode=go-w,a+rX', '-czf', tarball, '-C', dist, name])
  if (spawnSync('dpkg-deb', ['--version']).status !== 0) {
    say('There is no dpkg-deb on PATH, so no .deb is made.')
    return [tarball]
  }

  say('Packing the .deb')
  const architecture = process.arch === 'x64' ? 'amd64' : process.arch
  const deb = join(dist, `foldwise_${about.version}_${architecture}.deb`)
  makeDeb(app, tree, deb, architecture, about)
  rmSync(tree, { recursive: true })
  return [tarball, deb]
}
