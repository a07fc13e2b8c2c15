// What can be told of the docs' blocks of code without running them, and that none escapes being run.
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { parseExperiment } from '#shared/experiment/parse'
import { parseSweep } from '#shared/sweep/trials'
import { CHECKED_ELSEWHERE } from './elsewhere'
import { EXAMPLES, filesIn, PAGES, read, tokensOf } from './markdown'
import { commandsIn, experimentIn, isRunnable, SHOWN_ONLY, stepsOf } from './steps'

const STEPS = PAGES.flatMap((page) => stepsOf(page).map((step) => ({ page, ...step })))
const named = (steps) => steps.map(({ page, text }) => `${page}: ${text}`)
const check = (experiment) => (experiment.sweep ? parseSweep(experiment) : parseExperiment(experiment))

test('every block is run, or is in a language that is only shown and has no command in it', () => {
  expect(named(STEPS.filter(({ kind }) => kind === 'unknown'))).toEqual([])
  const hidesCommand = ({ lang, text }) => SHOWN_ONLY.includes(lang) && /^(\$ )?(foldwise|npm) [a-z]/m.test(text)
  expect(PAGES.filter((page) => tokensOf(page, 'code').some(hidesCommand))).toEqual([])
})

test('every command is run with its page, or is listed with what checks it instead', () => {
  const isAccountedFor = ({ text }) => isRunnable(text) || text in CHECKED_ELSEWHERE
  expect(named(STEPS.filter((step) => step.kind === 'command' && !isAccountedFor(step)))).toEqual([])
})

test.each(Object.entries(CHECKED_ELSEWHERE))(
  '"%s" is still in the docs, and still checked',
  (command, { by, words }) => {
    expect(PAGES.flatMap(commandsIn)).toContain(command)
    expect(read(by)).toContain(words)
  },
)

test('every file that a page has the reader save is used on that page', () => {
  const isUsed = ({ page, file }) => stepsOf(page).some((step) => step.file !== file && step.text.includes(file))
  expect(named(STEPS.filter((step) => step.kind === 'file' && !isUsed(step)))).toEqual([])
})

test.each(PAGES.filter((page) => tokensOf(page, 'code').some(({ lang }) => lang === 'yaml')))(
  'the experiments of %s are valid',
  (page) => {
    for (const { lang, text } of tokensOf(page, 'code')) {
      if (lang === 'yaml') expect(() => check(experimentIn(text)), text).not.toThrow()
    }
  },
)

test.each(EXAMPLES)('%s is a valid experiment', (file) => {
  expect(() => check(parse(read(file)))).not.toThrow()
})

test('every other file of examples/ is used by an experiment, a command or a check', () => {
  const users = [...EXAMPLES.map(read), ...PAGES.flatMap(commandsIn), read('test/interop/exchange.ts')].join('\n')
  const others = filesIn('examples', /\.(?!yaml$|json$)\w+$/)
  expect(others.filter((file) => !users.includes(file.replace('examples/', '/')))).toEqual([])
})
