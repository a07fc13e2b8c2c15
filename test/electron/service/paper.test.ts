// What a paper takes from a report: the data and its exclusions, the table of subjects, merged classes and figures.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { expect, test } from 'vitest'
import { range } from '#shared/arrays'
import { formatScore } from '#shared/format'
import { randomFor } from '#shared/random'
import { commandLine } from '../../support/cli'
import { fileWith, folderWith, npyFolder, sines } from '../../support/data'
import { testService } from '../../support/service'
import { scratch } from '../../support/setting'

const FAST = { model: { name: 'ridge' }, split: { folds: 2 } }
const DIAGNOSES = ['control', 'mild', 'severe']

/** Subject k has the diagnosis k mod 3 and 3 + k samples. The first two also have a sample with a gap, and one that is unsure. */
function clinicTable() {
  const random = randomFor('clinic')
  const row = (subject, label, isWhole = true) => {
    const values = range(8).map((at) => (isWhole || at !== 3 ? ((subject % 3) + 2 * random.normal()).toFixed(3) : ''))
    return [`s${String(subject).padStart(2, '0')}`, subject < 6 ? 'north' : 'south', label, ...values].join()
  }
  const rows = range(12).flatMap((subject) => [
    ...range(3 + subject).map(() => row(subject, DIAGNOSES[subject % 3])),
    ...(subject < 2 ? [row(subject, DIAGNOSES[subject], false), row(subject, 'unsure')] : []),
  ])
  return fileWith('clinic.csv', [`subject,site,label,${range(8).map((at) => `t${at}`)}`, ...rows].join('\n'))
}

test('a report counts subjects, classes and exclusions, leads with subjects, and keeps a merge', async () => {
  const { api, train } = testService()
  const labelMap = Object.fromEntries(DIAGNOSES.map((name) => [name, name]))
  const { id } = await train({ ...FAST, data: { path: clinicTable(), labelMap, missing: 'drop' } })
  const tableOf = async (table, more) =>
    parse(await api.writeReport({ ids: [id], format: 'csv', table, ...more }), { columns: true })

  const text = await api.writeReport({ ids: [id], format: 'markdown' })
  for (const words of [
    'The data comprised 102 samples from 12 subjects (median 8.5 per subject, range 3 to 14), in 3 classes: control (30 samples from 4 subjects)',
    'Samples with other labels were excluded: “unsure” (n = 2).',
    '2 samples were excluded for missing values.',
    'the subject was the unit of analysis',
    'leaving out whole subjects',
  ]) {
    expect(text).toContain(words)
  }
  expect(text).toMatch(/^# .*\n\n\*\*Accuracy over 12 subjects: /)
  expect(text).not.toMatch(/\bgroups?\b/i)
  const [methods, references] = text.split('## References')
  const cited = new Set(methods.match(/\p{Lu}\p{L}+(?= (et al\.|and \p{L}+), \d{4}|, \d{4})/gu))
  for (const [, author] of references.matchAll(/^- (\S+)/gm)) expect(cited).toContain(author)
  expect(references).toContain('Guo C')

  expect(await tableOf('cohort')).toMatchObject([
    { Class: 'control', Subjects: '4', Samples: '30', Fewest: '3', Most: '12' },
    { Class: 'mild', Subjects: '4', Samples: '34' },
    { Class: 'severe', Subjects: '4', Samples: '38' },
    { Class: 'All', Subjects: '12', Samples: '102', Share: '1' },
  ])
  expect((await tableOf('characteristics'))[0]).toMatchObject({ Column: 'site', Value: 'north', mild: '2', All: '6' })

  const merge = { ill: ['mild', 'severe'] }
  const { bySubject, groups } = await api.analyseRun({ id, merge })
  expect((await tableOf('cohort', { merge }))[1]).toMatchObject({ Class: 'ill', Subjects: '8', Samples: '72' })
  expect((await tableOf('subjects', { merge }))[2]).toMatchObject({
    Subject: 's02',
    Samples: '5',
    Class: 'ill',
    Predicted: bySubject.rows.find(({ name }) => name === 's02').predicted,
    'Accuracy of samples': String(groups[2].metrics.accuracy),
  })
  expect(await tableOf('scores', { merge })).toContainEqual({
    Over: '12 subjects',
    Metric: 'AUC',
    Score: String(bySubject.metrics.auc),
    '95% from': String(bySubject.intervals.auc[0]),
    '95% to': String(bySubject.intervals.auc[1]),
    Chance: '0.5',
  })
  expect((await tableOf('leaderboard', { merge }))[0].Mean).toBe(String(bySubject.metrics.auc))
  for (const format of ['html', 'markdown', 'latex']) {
    const merged = await api.writeReport({ ids: [id], format, merge })
    expect(merged).toContain(`AUC over 12 subjects: ${formatScore(bySubject.metrics.auc)}`)
    expect(merged).toContain('merged only for scoring')
    expect(merged).not.toMatch(/undefined|NaN/)
  }
  await expect(api.writeReport({ ids: [id], merge: { ill: ['nobody'] } })).rejects.toThrow('There is no class')
})

test('the methods count what reading recordings and a fixed test set left out', { tags: ['slow'] }, async () => {
  const { api, train } = testService()
  const methodsOf = async (data) => api.writeReport({ ids: [(await train({ ...FAST, data })).id], format: 'markdown' })
  const random = randomFor('recordings')
  const recording = (points) =>
    `time,emg\n${range(points)
      .map((at) => `${at / 10},${at === 5 ? '' : random.normal().toFixed(3)}\n`)
      .join('')}`
  const events = 'onset,duration,label\n0,5,rest\n5,5,move\n10,0.2,move\n'
  const files = range(4).flatMap((subject) => [
    [`sub-${subject}.csv`, recording(120)],
    [`sub-${subject}_events.csv`, events],
  ])
  const ofRecordings = await methodsOf({ path: folderWith(Object.fromEntries(files)), window: 1 })
  expect(ofRecordings).toContain('4 annotations were excluded as too short')
  expect(ofRecordings).toContain('4 missing values were interpolated linearly')
  expect(ofRecordings).toContain('cut into windows of 1 s, one after the other')

  const ofTest = await methodsOf({ path: npyFolder(), test: npyFolder(sines({ samples: 30, groups: 2, seed: 1 })) })
  expect(ofTest).toContain('A separate, fixed test set comprised 30 samples from 2 subjects')
  expect(ofTest).toContain(
    '48 samples were excluded from training, being of 2 subjects who also appeared in the test set',
  )
})

test(
  'report --figures writes a file for each figure of the report, and replaces nothing',
  { tags: ['slow'] },
  async () => {
    const cli = commandLine()
    const { id } = await cli.train({ ...FAST, data: { path: npyFolder() } })
    const folder = join(scratch(), 'figures')
    const merge = ['--merge', 'odd/../one=1,2']
    const { figures, text } = await cli.json(
      'report',
      id,
      '--figures',
      folder,
      '--width',
      'double',
      '--format',
      'html',
      ...merge,
    )
    const names = figures.figures.map(({ name }) => name)
    expect(readdirSync(folder).sort()).toEqual([...names, 'captions.txt'])
    expect(text.match(/<figure>/g)).toHaveLength(names.length)
    const confusion = readFileSync(
      join(
        folder,
        names.find((name) => name.includes('confusion')),
      ),
      'utf8',
    )
    expect(confusion).toContain('width="183mm"')
    expect(confusion).toContain('>odd/../one</text>')

    for (const [args, cause] of [
      [['--figures', folder], 'is there already'],
      [['--figures', join(folder, 'other'), '--width', '5'], '60 to 300 millimetres'],
      [['--width', 'single'], '--width is for --figures'],
    ]) {
      expect(await cli.run(['report', id, ...args])).toMatchObject({
        status: 2,
        stderr: expect.stringContaining(cause),
      })
    }
  },
)
