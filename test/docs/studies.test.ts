// Runs the worked studies of docs/studies.md, with the commands that the page itself gives.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { formatScore } from '#shared/format'
import { csvRows } from '../support/data'
import { follow } from './follow'
import { stepsOf } from './steps'

const SLOW = { tags: ['slow'], timeout: 400_000 }
const STEPS = stepsOf('docs/studies.md')
const STUDIES = [/^Patients/, /^Decoding/, /^Sleep/]
const [patients, sessions, sleep] = STUDIES.map((heading) => STEPS.filter(({ section }) => heading.test(section)))

test('every step of the page belongs to a study', () => {
  expect([...patients, ...sessions, ...sleep]).toEqual(STEPS)
})

test('patients against controls', SLOW, async () => {
  const { ids, cli, folder, read } = await follow(patients)
  const { bySubject, pooled } = await cli.json('results', ids.ID)
  // These give what the page's commands have found, without measuring it again.
  const permute = await cli.json('permute', ids.ID)
  const explain = await cli.json('explain', ids.ID)
  expect(bySubject.count).toBe(48)
  expect(bySubject.metrics.auc).toBeGreaterThan(0.8)
  expect(bySubject.metrics.auc).toBeGreaterThan(pooled.metrics.auc + 0.05)
  expect(permute.p).toBeLessThan(0.05)
  expect(explain.channels[0].name).toBe('Pz')
  expect(explain.bands[0]).toMatchObject({ from: 4, to: 8 })

  const report = read('patients.html')
  expect(report).toContain(`AUC over 48 subjects: ${formatScore(bySubject.metrics.auc)}`)
  expect(report).toMatch(/480 windows from 48 subjects.*Youden, 1950.*39 permutations.*Breiman L/s)
  expect(report).not.toMatch(/undefined|NaN/)
  expect(readdirSync(join(folder, 'patients-figures')).join()).toMatch(/roc\.svg.*permutation\.svg.*drops-bands\.svg/)
})

test('decoding across sessions', SLOW, async () => {
  const { ids, cli, read } = await follow(sessions)
  const plain = await cli.json('show', ids.PLAIN)
  const aligned = await cli.json('show', ids.ALIGNED)
  const compare = await cli.json('compare', ids.ALIGNED, ids.PLAIN)
  expect(aligned.folds.map(({ part }) => part)).toEqual(['session 1', 'session 2'])
  expect(aligned.pooled.metrics.accuracy).toBeGreaterThan(plain.pooled.metrics.accuracy + 0.05)
  expect(compare).toMatchObject({ by: 'subject', pairs: [{ count: 12 }] })
  expect(compare.pairs[0].p).toBeLessThan(0.05)

  const report = read('sessions.tex')
  expect(report).toMatch(/Zanini et al\., 2018.*cross-session evaluation.*paired by subject/s)
  expect(report).toMatch(/^\p{ASCII}*$/u)
})

test('sleep stages over a night', SLOW, async () => {
  const { ids, cli, read } = await follow(sleep)
  const run = await cli.json('show', ids.ID)
  expect(run).toMatchObject({ foldCount: 6, classes: ['N1', 'N2', 'N3', 'REM', 'wake'] })
  expect(run.summary.kappa.mean).toBeGreaterThan(0.7)
  expect(csvRows(read('night.csv'))).toHaveLength(360)
  expect(read('night.tsv')).toMatch(/^onset\tduration\t.*\n0\t\d+\twake[^]*\tN3[^]*\tREM/)

  const merged = await cli.json('results', run.id, '--merge', 'light=N1,N2')
  const report = read('sleep.md')
  expect(report).toContain(`Kappa ${formatScore(merged.summary.kappa.mean)}`)
  expect(report).toMatch(/in 4 classes: light .*“Movement” \(n = 16\).*leave-one-subject-out/s)
})
