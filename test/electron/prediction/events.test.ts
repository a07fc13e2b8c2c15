import { expect, test } from 'vitest'
import { readAnnotationTable } from '#electron/datasets/recordings/annotations'
import { joined, spanOf, wordingFor } from '#electron/trainer/prediction/spans'
import { eventFileNames, eventsTable } from '#shared/prediction/events'
import { fileWith } from '../../support/data'

/** One window a second. */
function tableFor(task, names, outputs, wall) {
  const answers = {
    count: outputs.length,
    names,
    labels: new Int32Array(outputs.length),
    outputs: Float32Array.from(outputs.flat()),
  }
  const wording = wordingFor({ settings: { task }, classes: names }, answers)
  const events = joined(outputs.map((_, row) => spanOf(row, row + 1, wording.answerOf(row))))
  return eventsTable(wording, [{ name: 'a.edf', wall, events, trials: [] }])
}

test('runs of a class are joined, and have the time of day where the file does', () => {
  const outputs = [
    [0.9, 0.1],
    [0.7, 0.3],
    [0.4, 0.6],
  ]
  expect(tableFor('classify', ['wake', 'deep, N3'], outputs, { seconds: 86_399, hasDate: false, zone: '' })).toBe(
    'onset\tduration\ttrial_type\tprobability\ttime\n0\t2\twake\t0.8\t23:59:59\n2\t1\tdeep, N3\t0.6\t00:00:01\n',
  )
})

test('several labels are one set, and targets are values', () => {
  const sets = [
    [0.9, 0.8],
    [0.6, 0.7],
    [0.1, 0.1],
  ].map((probabilities) => [...probabilities, 0.5, 0.5])
  expect(tableFor('multilabel', ['AF', 'PVC'], sets)).toBe('onset\tduration\ttrial_type\n0\t2\tAF;PVC\n2\t1\tnone\n')
  expect(tableFor('regress', ['rate'], [[61.5], [70]])).toBe('onset\tduration\tvalue\n0\t1\t61.5\n1\t1\t70\n')
  expect(tableFor('regress', ['sys', 'dia'], [[120, 80]])).toBe(
    'onset\tduration\tvalue_sys\tvalue_dia\n0\t1\t120\t80\n',
  )
})

test('nothing is joined across a gap', () => {
  expect(joined([spanOf(0, 1, { label: 'a' }), spanOf(2, 3, { label: 'a' })])).toHaveLength(2)
})

test.each(['Sleep stage 2', 'a, b; c', 'say "ah"', '7', '-1', '-ve', '=x', 'Größe'])(
  '%s is read back as it was',
  (name) => {
    const path = fileWith(
      'a_events.tsv',
      tableFor(
        'classify',
        [name, 'other'],
        [
          [1, 0],
          [0, 1],
        ],
      ),
    )
    expect(readAnnotationTable(path, {})).toEqual([
      { onset: 0, duration: 1, label: name },
      { onset: 1, duration: 1, label: 'other' },
    ])
  },
)

test("each recording's file has a name of its own, with no folder in it", () => {
  const names = eventFileNames(['../x/a.edf', 'x/A.csv', 'b.csv (2)'].map((name) => ({ name })))
  expect(names.map((name) => name.replace('_desc-predicted_events.tsv', ''))).toEqual(['x_a', 'x_A_2', 'b_2'])
})
