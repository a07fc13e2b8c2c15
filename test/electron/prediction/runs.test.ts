import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { mean, range } from '#shared/arrays'
import { commandLine } from '../../support/cli'
import { csvRows, fileWith, folderWith } from '../../support/data'
import { annotatedNights, eventsTsv, nightTable, statesOf } from '../../support/nights'
import { codesOf } from '../../support/runs'
import { testService } from '../../support/service'
import { scratch } from '../../support/setting'

const experimentOn = (files, more = {}) => ({
  data: { path: folderWith(files), window: 2 },
  model: { name: 'quant' },
  split: { folds: 2 },
  ...more,
})
const tsvRows = (path) => csvRows(readFileSync(path, 'utf8').replaceAll('\t', ','))
const STATES = statesOf(['slow', 6], ['fast', 4], ['slow', 5])
const fromThousand = (seconds) => (1000 + seconds).toFixed(1)

test('a night is predicted whole, drawn, and scored where it is annotated; a wrong unit is named', async () => {
  const { api, train } = testService()
  const { id } = await train(experimentOn(annotatedNights(), { preprocess: { normalize: 'z-score' } }))
  const path = folderWith({
    'a.csv': nightTable(STATES, { seed: 9, timeOf: fromThousand }),
    'a_events.tsv': eventsTsv([
      [0, 6, 'slow'],
      [7, 0, 'lights off'],
    ]),
    'b.csv': nightTable(STATES, { seed: 10, gains: [1, 1000] }),
  })
  const prediction = await api.predict({ model: id, data: { path }, draw: true })
  expect(prediction).toMatchObject({ samples: 16, labelled: 3, metrics: { accuracy: 1 } })
  expect(prediction.bySubject).toBeUndefined()
  expect(prediction.csv).toMatch(/^sample,predicted,p_fast,p_slow,file,seconds,truth\n0,slow,.*,a.csv,1000,slow\n/)
  expect(prediction.outOfRange).toMatchObject([{ channel: 'emg', factor: 1000, where: ['b.csv'] }])
  expect(codesOf(prediction)).toEqual(['out-of-range'])

  const [{ events, drawing }] = prediction.timeline.recordings
  expect(events).toMatchObject([
    { onset: 1000, duration: 6, label: 'slow' },
    { onset: 1006, duration: 4, label: 'fast' },
    { onset: 1010, duration: 5, label: 'slow' },
  ])
  const first = csvRows(prediction.csv).slice(0, 3)
  expect(events[0].probability).toBeCloseTo(mean(first.map((row) => Number(row.p_slow))), 3)
  expect(drawing).toMatchObject({
    truth: [{ onset: 1000, duration: 6, label: 'slow' }],
    others: [{ onset: 1007, duration: 0, label: 'lights off' }],
  })
  const { low, high, bytes } = drawing.channels[0]
  const drawn = Buffer.from(bytes, 'base64')
  csvRows(readFileSync(join(path, 'a.csv'), 'utf8'))
    .slice(0, 140)
    .forEach(({ eeg }, point) => expect(low + ((high - low) * drawn[2 * point]) / 255).toBeCloseTo(Number(eeg), 1))
})

test('events are saved, never over a file of the user, and read back as annotations', { tags: ['slow'] }, async () => {
  const cli = commandLine()
  const { id } = await cli.train(experimentOn(annotatedNights()))
  const out = scratch()
  const model = join(out, 'model')
  await cli.json('export', id, '--out', model)
  const night = fileWith('night.csv', nightTable(STATES, { seed: 9, timeOf: fromThousand }))
  const events = join(out, 'said.tsv')
  const predict = (...more) => cli.json('predict', model, ...more, '--out', join(out, 'p.csv'))

  expect(await predict(night, '--events', events)).toMatchObject({ eventFiles: [events], labelled: 0, outOfRange: [] })
  expect(tsvRows(events)).toMatchObject([
    { onset: '1000', duration: '6', trial_type: 'slow' },
    { onset: '1006', duration: '4', trial_type: 'fast' },
    { onset: '1010', duration: '5', trial_type: 'slow' },
  ])
  expect(await predict(night, '--annotations', events)).toMatchObject({ labelled: 8, metrics: { accuracy: 1 } })
  await expect(predict(night, '--events', fileWith('mine.tsv', 'mine'))).rejects.toThrow('is there already')

  const small = folderWith({ 'a.csv': nightTable(STATES), 'b.csv': nightTable(STATES, { gains: [0.001, 1] }) })
  const { outOfRange } = await predict(small, '--events', join(out, 'each'))
  expect(outOfRange).toMatchObject([{ channel: 'eeg', factor: 0.001 }])
  expect(readdirSync(join(out, 'each'))).toEqual(['a_desc-predicted_events.tsv', 'b_desc-predicted_events.tsv'])

  const manifest = JSON.parse(readFileSync(join(model, 'manifest.json'), 'utf8'))
  writeFileSync(join(model, 'manifest.json'), JSON.stringify({ ...manifest, training: undefined }))
  expect((await predict(small)).notes.join()).toContain("not compared with the training data's range")
})

/** A patient is fast for more of the time. */
const clinic = (subjects) =>
  Object.fromEntries(
    subjects.flatMap((subject) =>
      [1, 2].map((run) => {
        const fast = subject % 2 ? 8 : 2 * (subject % 4)
        const table = nightTable(statesOf(['fast', fast], ['slow', 10 - fast]), { seed: 10 * subject + run })
        return [`${subject % 2 ? 'patient' : 'control'}/sub-${subject}_run-${run}.csv`, table]
      }),
    ),
  )

test("a run and its export give each patient a verdict, by the model's threshold", { tags: ['slow'] }, async () => {
  const { api, train } = testService()
  const { id, folds } = await train(experimentOn(clinic(range(16)), { score: { threshold: 'youden' } }))
  const { path: folder, manifest } = await api.exportRun({ id, format: 'onnx', path: join(scratch(), 'model') })
  const { threshold } = manifest.decision
  expect(manifest.decision).toEqual({
    unit: 'subject',
    positive: 'patient',
    threshold: mean(folds.map((fold) => fold.threshold)),
  })
  expect(readFileSync(join(folder, 'README.md'), 'utf8')).toContain('manifest.decision.threshold')

  const data = { path: folderWith(clinic([20, 21, 22, 23])) }
  const decide = (probability) => (probability >= threshold ? 'patient' : 'control')
  for (const model of [id, folder]) {
    const { csv, bySubject, decision } = await api.predict({ model, data })
    const rows = csvRows(csv)
    expect(decision.threshold).toBe(threshold)
    expect(rows.map(({ predicted }) => predicted)).toEqual(rows.map((row) => decide(Number(row.p_patient))))
    expect(bySubject).toMatchObject({ unit: 'subject', count: 4, labelled: 4, metrics: { auc: 1 } })
    for (const verdict of bySubject.verdicts) {
      const own = rows.filter(({ file }) => file.includes(verdict.name))
      const probability = mean(own.map((row) => Number(row.p_patient)))
      expect(verdict).toMatchObject({
        samples: 10,
        p_patient: expect.closeTo(probability, 6),
        predicted: decide(probability),
        truth: own[0].truth,
      })
    }
  }

  // At a threshold of 0 everyone is a patient, whichever class is the likeliest.
  const eager = { ...manifest, decision: { ...manifest.decision, threshold: 0 } }
  writeFileSync(join(folder, 'manifest.json'), JSON.stringify(eager))
  const { counts, bySubject } = await api.predict({ model: folder, data })
  expect(counts).toMatchObject([{ count: 0 }, { name: 'patient', count: 40 }])
  expect(bySubject.metrics).toMatchObject({ sensitivity: 1, specificity: 0 })
})
