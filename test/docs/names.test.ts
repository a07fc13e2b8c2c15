// The commands, flags and settings that the docs name, also in their prose, are real.
import { expect, test } from 'vitest'
import { makeProgram } from '#electron/cli/program'
import { SETTINGS } from '#shared/experiment/settings'
import { SWEEP_SETTINGS } from '#shared/sweep/options'
import { filesIn, PAGES, read, tokensOf } from './markdown'
import { commandsIn } from './steps'

const program = makeProgram()
const commandNamed = (name) => program.commands.find((command) => command.name() === name)
const flagsOf = (...commands) => [
  '--help',
  ...[program, ...commands].flatMap(({ options }) => options.map(({ long }) => long)),
]

/** Of TensorBoard and the set-up, where the prose names one alone. */
const FOREIGN_FLAGS = ['--logdir', '--tensorflow']
/** They look like settings, but are fields of a run's JSON. */
const RUN_FIELDS = ['runtime.notice', 'runtime.reason', 'runtime.forms', 'runtime.adapter']

const KEYS = [...SETTINGS, ...SWEEP_SETTINGS].map(({ key }) => key)
const SECTIONS = new Set(KEYS.filter((key) => key.includes('.')).map((key) => key.split('.')[0]))
const KEY = new RegExp(`(?<![\\w./-])(${[...SECTIONS].join('|')})\\.[a-zA-Z]\\w*`, 'g')
const FILE_NAME = /\.(csv|tsv|npy|npz|mat|json|yaml|onnx|safetensors|ts|py)$/

const SPANS = PAGES.flatMap((page) =>
  [...tokensOf(page, 'codespan').map(({ text }) => text), ...commandsIn(page)].map((text) => ({ page, text })),
)
const unknownBy = (find) => SPANS.flatMap(({ page, text }) => find(text).map((name) => `${page}: ${name} in "${text}"`))
const flagsIn = (text) => text.match(/(?<![\w-])--[a-z][\w-]*/g) ?? []

test('every command exists', () => {
  const { scripts } = JSON.parse(read('package.json'))
  const namesAfter = (start, text) => new RegExp(`^${start} ([a-z][\\w:-]*)`).exec(text)?.slice(1) ?? []
  expect(
    unknownBy((text) => namesAfter('foldwise', text).filter((name) => name !== 'help' && !commandNamed(name))),
  ).toEqual([])
  expect(unknownBy((text) => namesAfter('npm run(?: -s)?', text).filter((name) => !(name in scripts)))).toEqual([])
})

test('every flag exists, and on the command that it is shown with', () => {
  const scripts = [...filesIn('build', /\.mjs$|main\.ts$/), ...filesIn('test', /main\.ts$/)].map(read).join('\n')
  const ofAnyCommand = [...flagsOf(...program.commands), ...FOREIGN_FLAGS]
  function isKnown(flag, text) {
    if (/^(curl|sudo|ssh|gdcmconv) /.test(text)) return true
    if (/^npm (?!run -s cli)/.test(text)) return new RegExp(`\\b${flag.slice(2)}\\b`).test(scripts)
    const command = commandNamed(text.replace(/^(foldwise|npm run -s cli --) /, '').split(' ')[0])
    return (command ? flagsOf(command) : ofAnyCommand).includes(flag)
  }
  expect(SPANS.flatMap(({ text }) => flagsIn(text))).toContain('--dry-run')
  expect(unknownBy((text) => flagsIn(text).filter((flag) => !isKnown(flag, text)))).toEqual([])
})

test('every setting exists', () => {
  const isKnown = (key) => KEYS.includes(key) || RUN_FIELDS.includes(key) || FILE_NAME.test(key)
  expect(SPANS.flatMap(({ text }) => text.match(KEY) ?? [])).toContain('data.path')
  expect(unknownBy((text) => (text.match(KEY) ?? []).filter((key) => !isKnown(key)))).toEqual([])
})
