// Files of the user's among Foldwise's, and commands that are killed at an exact moment.
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { commandLine } from './cli'
import { trainerPids } from './processes'
import { ROOT, until } from './setting'

/** Some look like Foldwise's own. */
const NAMES = [
  'notes.txt',
  'draft.part',
  'mine/signals.npy',
  'step-1-0123abcd.safetensors.bak',
  'weights.safetensors.old',
  `${'ab'.repeat(32)}/signals.npy`,
  '11111111-2222-4333-8444-555555555555/lock',
  'bcdfgh/folds/0/weights.safetensors',
  'report.html',
  'predictions.csv',
]
/** Those that Foldwise makes under random names for work in progress are wholly its own. */
const TEMPORARY = /\/(\.[^/]+\.part|owners\/[^/]+\/\w+-\w{6})(\/|$)/

export const pathsIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name))
export const filesIn = (folder) => pathsIn(folder).filter((path) => lstatSync(path).isFile())

export class ForeignFiles {
  contents = new Map()
  #folders = new Set()

  put(path, content = `The user's own, at ${path}.`) {
    for (let folder = dirname(path); !existsSync(folder); folder = dirname(folder)) this.#folders.add(folder)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, content, { flag: 'wx' })
    this.contents.set(path, content)
  }

  /** Into every folder below `root`, each name with this chance. */
  scatter(root, random, chance) {
    const isOpen = (path) => lstatSync(path).isDirectory() && !this.#folders.has(path) && !TEMPORARY.test(path)
    for (const folder of [root, ...pathsIn(root)].filter(isOpen)) {
      for (const name of NAMES.filter(() => random.uniform() < chance)) {
        // A command may have written a file under the name of its folder.
        const top = lstatSync(join(folder, name.split('/')[0]), { throwIfNoEntry: false })
        if (!top?.isFile() && !existsSync(join(folder, name))) this.put(join(folder, name))
      }
    }
  }

  changed() {
    return [...this.contents]
      .filter(([path, content]) => !existsSync(path) || readFileSync(path, 'utf8') !== content)
      .map(([path]) => path)
  }
}

/** Kills the command before its `at`th change to a file that matches `within`. Gives whether it came to that. */
export async function runKilled(home, args, at, within = '') {
  const preload = `--require ${JSON.stringify(join(ROOT, 'test', 'support', 'kill-at.cjs'))}`
  const { status } = await commandLine(home, { NODE_OPTIONS: preload, KILL_AT: at, KILL_WITHIN: within }).run(args)
  await until('its trainers to go', () => trainerPids(home).length === 0)
  return status === null
}
