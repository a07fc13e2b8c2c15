// Runs the worked studies of docs/studies.md, with the commands that the page itself gives.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { formatScore } from '#shared/format'
import { commandLine } from '../support/cli'
import { csvRows } from '../support/data'
import { ROOT, scratch } from '../support/setting'

const PAGE = readFileSync(join(ROOT, 'docs', 'studies.md'), 'utf8')
const SLOW = { tags: ['slow'], timeout: 400_000 }

/** Gives each command's answers as JSON. A line that ends in "# prints NAME" names its run for the later ones. */
async function follow(heading) {
  const section = PAGE.split(/^## /m).find((text) => text.startsWith(heading))
  const blockOf = (language) => new RegExp(`\`\`\`${language}\\n([^]*?)\`\`\``).exec(section)[1]
  const cli = commandLine()
  const cwd = scratch()
  const ids = new Map()
  const answers = {}
  for (const line of blockOf('sh').trim().split('\n')) {
    const [typed, comment = ''] = line.split('#')
    const [program, ...args] = typed.trim().split(/\s+/)
    expect(program).toBe('foldwise')
    const { status, stdout, stderr } = await cli.run([...args.map((arg) => ids.get(arg) ?? arg), '--json'], { cwd })
    expect(status, `${line}\n${stderr}`).toBe(0)
    const answer = JSON.parse(stdout)
    const name = /prints (\p{Lu}+)/u.exec(comment)?.[1]
    if (name) ids.set(name, answer.id)
    answers[name ?? args[0]] = answer
  }
  expect(readFileSync(answers.example.experiment, 'utf8')).toContain(blockOf('yaml'))
  return { ...answers, cli, cwd, read: (...path) => readFileSync(join(cwd, ...path), 'utf8') }
}

test('patients against controls', SLOW, async () => {
  const { ID: run, permute, explain, cli, cwd, read } = await follow('Patients')
  const { bySubject, pooled } = await cli.json('results', run.id)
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
  expect(readdirSync(join(cwd, 'patients-figures')).join()).toMatch(/roc\.svg.*permutation\.svg.*drops-bands\.svg/)
})

test('decoding across sessions', SLOW, async () => {
  const { PLAIN: plain, ALIGNED: aligned, compare, read } = await follow('Decoding')
  expect(aligned.folds.map(({ part }) => part)).toEqual(['session 1', 'session 2'])
  expect(aligned.pooled.metrics.accuracy).toBeGreaterThan(plain.pooled.metrics.accuracy + 0.05)
  expect(compare).toMatchObject({ by: 'subject', pairs: [{ count: 12 }] })
  expect(compare.pairs[0].p).toBeLessThan(0.05)

  const report = read('sessions.tex')
  expect(report).toMatch(/Zanini et al\., 2018.*cross-session evaluation.*paired by subject/s)
  expect(report).toMatch(/^\p{ASCII}*$/u)
})

test('sleep stages over a night', SLOW, async () => {
  const { ID: run, cli, read } = await follow('Sleep')
  expect(run).toMatchObject({ foldCount: 6, classes: ['N1', 'N2', 'N3', 'REM', 'wake'] })
  expect(run.summary.kappa.mean).toBeGreaterThan(0.7)
  expect(csvRows(read('night.csv'))).toHaveLength(360)
  expect(read('night.tsv')).toMatch(/^onset\tduration\t.*\n0\t\d+\twake[^]*\tN3[^]*\tREM/)

  const merged = await cli.json('results', run.id, '--merge', 'light=N1,N2')
  const report = read('sleep.md')
  expect(report).toContain(`Kappa ${formatScore(merged.summary.kappa.mean)}`)
  expect(report).toMatch(/in 4 classes: light .*“Movement” \(n = 16\).*leave-one-subject-out/s)
})
