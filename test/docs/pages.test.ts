// Runs every command and experiment of the docs and of examples/. For one page: npm test -- slow docs/pages -t PAGE
import { expect, onTestFinished, test } from 'vitest'
import { parse } from 'yaml'
import { lacksSlurm, startSlurm } from '../support/slurm'
import { CHECKED_ELSEWHERE } from './elsewhere'
import { follow } from './follow'
import { EXAMPLES, PAGES, read } from './markdown'
import { commandFor, commandsIn, stepsOf } from './steps'

const SLOW = { tags: ['slow'], timeout: 400_000 }

const hasWork = (page) => stepsOf(page).some(({ text }) => !(text in CHECKED_ELSEWHERE))
const usesSlurm = (page) => stepsOf(page).some(({ text }) => /\bon:? slurm/.test(text))

// studies.test.ts follows the studies, and also checks what they find.
const FOLLOWED = PAGES.filter((page) => page !== 'docs/studies.md' && hasWork(page))

test.each(FOLLOWED.filter((page) => !usesSlurm(page)))('%s works as it is written', SLOW, async (page) => {
  await follow(stepsOf(page))
})

test.skipIf(lacksSlurm()).each(FOLLOWED.filter(usesSlurm))('%s works on a real Slurm', SLOW, async (page) => {
  // A job asks for four unless it is told otherwise.
  const slurm = await startSlurm({ cpus: 4 })
  onTestFinished(slurm.stop)
  await follow(stepsOf(page), slurm.env)
})

const commandOfExample = (file) => commandFor(file, parse(read(file)))
const isRunByPage = (file) => PAGES.flatMap(commandsIn).includes(commandOfExample(file))

test.each(EXAMPLES.filter((file) => !isRunByPage(file)))('%s runs to its end', SLOW, async (file) => {
  const { cli, ids } = await follow([{ kind: 'command', text: commandOfExample(file), prints: 'RUN' }])
  expect(await cli.json('show', ids.RUN)).toMatchObject({ status: 'finished' })
})

test.each([
  [{ kind: 'command', text: 'foldwise list --absent' }, 'unknown option'],
  [{ kind: 'command', text: 'foldwise show absent | cat' }, 'absent'],
  [{ kind: 'command', text: 'foldwise list', prints: 'ID' }, 'prints no new id'],
  [{ kind: 'command', text: 'npm run dist' }, 'can neither be run'],
  [{ kind: 'experiment', text: 'data: { path: absent.csv }' }, 'no such file'],
  [{ kind: 'quotation', file: 'examples/sweep.yaml', text: 'never written' }, 'never written'],
])('a page fails at a step such as %j', SLOW, async (step, cause) => {
  await expect(follow([step])).rejects.toThrow(cause)
})
