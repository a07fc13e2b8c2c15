import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { sbatchArguments } from '#electron/process/slurm'
import { BEGINNING, Spool } from '#electron/process/spool'
import { DISK_LAG_MS, isPastWaiting, verdictOn } from '#electron/service/running/slurm/verdict'
import { scratch } from '../../support/setting'

test('a spool gives every whole report once, whenever it is read and however its attempts were torn off', () => {
  const attempt = fc.record({
    values: fc.array(
      fc.tuple(
        fc.double({ noNaN: false }).map((own) => own + 0),
        fc.boolean(),
      ),
    ),
    torn: fc.constantFrom('', '{"kind":"prog', '\0\0\0\n'),
  })
  fc.assert(
    fc.property(fc.array(attempt, { maxLength: 4 }), (attempts) => {
      const folder = scratch()
      const spool = new Spool(folder, 'a')
      const heard = []
      spool.create({})
      let cursor = BEGINNING
      function read() {
        const part = spool.read(cursor)
        heard.push(...part.events.map(({ step }) => step))
        cursor = part.cursor
        return part.events.length > 0
      }
      attempts.forEach(({ values, torn }, index) => {
        const report = spool.beginAttempt()
        for (const [step, isRead] of values) {
          report({ kind: 'progress', step })
          if (isRead) read()
        }
        appendFileSync(join(folder, 'slurm', 'a', `attempt-${index + 1}.jsonl`), torn)
      })
      while (read());
      expect(heard).toEqual(attempts.flatMap(({ values }) => values.map(([step]) => step)))
    }),
    { numRuns: 40 },
  )
})

test.each([
  ['RUNNING', {}, undefined],
  ['REQUEUED', { hasYielded: true }, undefined],
  ['COMPLETING', { isStopping: true }, undefined],
  ['CANCELLED', { isStopping: true }, 'stopped'],
  ['CANCELLED', { hasYielded: true }, 'cancelled outside Foldwise'],
  ['TIMEOUT', {}, 'again'],
  ['PREEMPTED', {}, 'again'],
  ['PREEMPTED', { hasSaved: false }, 'again'],
  [undefined, { isTaken: false, hasBegun: false, hasSaved: false }, 'again'],
  [undefined, { hasBegun: false, hasSaved: false, overForMs: DISK_LAG_MS }, 'at the same paths'],
  [undefined, { hasYielded: true, wasDismissed: true }, 'cancelled outside Foldwise'],
  ['NODE_FAIL', {}, 'again'],
  [undefined, { hasYielded: true }, 'again'],
  ['TIMEOUT', { hasSaved: false }, 'more slurm.minutes'],
  ['OUT_OF_MEMORY', {}, 'more slurm.memory'],
  ['FAILED', {}, 'Its last output:\\nSegmentation fault'],
  ['FAILED', { hasBegun: false, hasSaved: false }, 'at the same paths'],
  ['COMPLETED', {}, undefined],
  [undefined, { overForMs: DISK_LAG_MS }, 'ended without a result'],
])('a task that is %s, with %o, comes to: %s', (state, more, expected) => {
  const known = {
    isTaken: true,
    hasBegun: true,
    hasSaved: true,
    overForMs: 0,
    lastOutput: () => 'Segmentation fault',
    ...more,
  }
  expect(JSON.stringify(verdictOn(state && { state }, known))).toEqual(expected && expect.stringContaining(expected))
})

test('a stop that nobody answers is waited for as long as a disk may lag, but not for ever', () => {
  expect([DISK_LAG_MS - 1, DISK_LAG_MS].map((silence) => isPastWaiting(silence, true))).toEqual([false, true])
})

test('resources become options of sbatch', () => {
  const resources = { account: 'lab', gpus: 2, minutes: 5, memory: 1.5 }
  expect(
    sbatchArguments({ name: 'n', folder: '/a b', folds: [0, 3], atOnce: 2, cpus: 4, resources, command: [] }),
  ).toEqual(
    expect.arrayContaining([
      '--array=0,3%2',
      '--account=lab',
      '--gres=gpu:2',
      '--time=5',
      '--mem=1536M',
      '--signal=B:USR2@50',
      '--cpus-per-task=4',
    ]),
  )
})

test('a spool that release 0.1.0 left unread is read under the names of today', () => {
  const folder = scratch()
  const files = join(folder, 'slurm', 'a')
  const resumePoint = { step: 40, seconds: 2, seriesEnds: {}, bestStep: null, damaged: [] }
  const pruning = { metric: 'accuracy', marks: [{ step: 50, score: 0.5 }] }
  mkdirSync(files, { recursive: true })
  writeFileSync(join(files, 'job.json'), JSON.stringify({ fold: 1, bar: pruning }))
  writeFileSync(join(files, 'attempt-1.jsonl'), `${JSON.stringify({ kind: 'started', outset: resumePoint, at: 7 })}\n`)
  const spool = new Spool(folder, 'a')
  expect(spool.readJob()).toEqual({ fold: 1, pruning })
  expect([...spool.readAll()]).toEqual([{ kind: 'started', resumePoint, at: 7 }])
})
