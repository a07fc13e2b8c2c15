import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { range, tally } from '#shared/arrays'
import { parseExperiment } from '#shared/experiment/parse'
import { makeFolds } from '#shared/samples/splits/make'
import { resolveSplit } from '#shared/samples/splits/resolve'
import { samplesIn } from '#shared/samples/splits/roles'
import { splitWarnings } from '#shared/samples/splits/warnings'

function dataset(labels, groups = null, copies = undefined) {
  const tallies = (codes) =>
    codes ? tally(codes, Math.max(...codes) + 1).map((count, code) => ({ name: `n${code}`, count })) : []
  const index = {
    labels: Int32Array.from(labels),
    groups: groups && Int32Array.from(groups),
    relations: { copies: copies && Int32Array.from(copies) },
  }
  return { samples: labels.length, classes: tallies(labels), groups: tallies(groups), cuts: null, index }
}

function foldsOf(data, asked, { needsValidation = false, hasFixedTest = false } = {}) {
  const split = resolveSplit(parseExperiment({ data: { path: 'x' }, split: asked }).split, data)
  return makeFolds({ split, samples: data.index, needsValidation, hasFixedTest })
}

const heldOut = (folds) => folds.map(({ roles }) => samplesIn(roles, 'test'))
const balanced = dataset(
  range(120).map((sample) => sample % 3),
  range(120).map((sample) => Math.floor(sample / 12)),
)
const anyData = fc
  .array(fc.array(fc.nat(3), { minLength: 1, maxLength: 15 }), { minLength: 6, maxLength: 25 })
  .map((groups) =>
    dataset(
      groups.flat(),
      groups.flatMap((members, group) => members.map(() => group)),
    ),
  )

describe('for any data', () => {
  test('each sample is held out exactly once a repeat, and no part is empty', () => {
    const method = fc.constantFrom('group', 'leave-one-group-out', 'stratified', 'random')
    fc.assert(
      fc.property(anyData, method, fc.integer({ min: 2, max: 5 }), fc.nat(), (data, by, count, seed) => {
        const folds = foldsOf(data, { by, folds: count, seed, repeats: 2 })
        for (const repeat of [0, 1]) {
          const parts = heldOut(folds.filter((fold) => fold.repeat === repeat))
          expect(parts.flat().sort((a, b) => a - b)).toEqual(range(data.samples))
          expect(parts.every(({ length }) => length > 0 && length < data.samples)).toBe(true)
        }
      }),
    )
  })

  test('a group has one role in a fold, in the inner split too', () => {
    fc.assert(
      fc.property(anyData, fc.constantFrom(1, 3, 5), fc.nat(), (data, count, seed) => {
        for (const { roles } of foldsOf(data, { folds: count, seed }, { needsValidation: true })) {
          expect(
            new Set(range(data.samples).map((sample) => `${data.index.groups[sample]} ${roles[sample]}`)).size,
          ).toBe(data.groups.length)
          expect([1, 2, 3].every((role) => roles.includes(role))).toBe(true)
        }
      }),
    )
  })

  test('stratified folds differ by at most one sample, in size and in each class', () => {
    fc.assert(
      fc.property(anyData, fc.integer({ min: 2, max: 6 }), (data, count) => {
        const counts = heldOut(foldsOf(data, { by: 'stratified', folds: count })).map((part) => [
          part.length,
          ...tally(
            part.map((sample) => data.index.labels[sample]),
            4,
          ),
        ])
        for (const column of range(5).map((index) => counts.map((row) => row[index]))) {
          expect(Math.max(...column) - Math.min(...column)).toBeLessThanOrEqual(1)
        }
      }),
    )
  })

  test('setting an inner split aside does not move the held-out samples', () => {
    fc.assert(
      fc.property(anyData, fc.nat(), (data, seed) => {
        expect(heldOut(foldsOf(data, { seed }, { needsValidation: true }))).toEqual(heldOut(foldsOf(data, { seed })))
      }),
    )
  })
})

test('folds by group are stratified when each subject has one class', () => {
  const patients = dataset(
    range(200).map((sample) => Number(sample < 50)),
    range(200).map((sample) => Math.floor(sample / 10)),
  )
  for (const seed of range(20)) {
    const counts = heldOut(foldsOf(patients, { seed })).map((part) =>
      tally(
        part.map((sample) => patients.index.labels[sample]),
        2,
      ),
    )
    expect(counts).toEqual(range(5).map(() => [30, 10]))
  }
})

test('the same seed gives the same folds; another seed or repeat gives others', () => {
  const folds = heldOut(foldsOf(balanced, { repeats: 2 }))
  expect(heldOut(foldsOf(balanced, {}))).toEqual(folds.slice(0, 5))
  expect(folds.slice(5).sort()).not.toEqual(folds.slice(0, 5).sort())
  expect(heldOut(foldsOf(balanced, { seed: 1 })).sort()).not.toEqual(folds.slice(0, 5).sort())
})

test('one fold holds out a fifth, or nothing when there is a fixed test set', () => {
  for (const by of ['group', 'stratified', 'random']) {
    expect(heldOut(foldsOf(balanced, { by, folds: 1 }))[0]).toHaveLength(24)
  }
  expect(samplesIn(foldsOf(balanced, { folds: 1 }, { hasFixedTest: true })[0].roles, 'train')).toHaveLength(120)
})

test('cuts keep the order of the file', () => {
  const data = { ...dataset([0, 1, 0, 1, 0, 1]), cuts: [4] }
  expect(heldOut(foldsOf(data, { cuts: [0, 2, 3, 6] }))).toEqual([[0, 1], [2], [3, 4, 5]])
  expect(heldOut(foldsOf(data, { by: 'cuts', folds: 1 }))).toEqual([[4, 5]])
})

test.each([
  [{ folds: 11 }, 'only 10 subjects'],
  [{ cuts: [50, 20] }, '20 is out of place'],
  [{ cuts: [500] }, '500 is out of place'],
  [{ cuts: [20, 50], folds: 5 }, 'makes 3 blocks, but split.folds is 5'],
  [{ cuts: [20], by: 'group' }, 'only used with split.by: cuts'],
  [{ by: 'cuts' }, 'needs positions'],
  [{ by: 'file' }, 'needs split.file'],
  [{ by: 'random', folds: 121 }, 'there are 120'],
  [{ repeats: 500 }, 'makes 2,500 folds'],
  [{ validation: 0 }, 'split.validation is 0'],
])('%j is refused', (asked, reason) => {
  expect(() => foldsOf(balanced, asked, { needsValidation: true })).toThrow(reason)
})

describe('warnings', () => {
  const codes = (data, asked, fixed = null) =>
    splitWarnings(foldsOf(data, asked, { needsValidation: true }), data, fixed, asked).map(({ code }) => code)
  const { labels, groups } = balanced.index

  test('a clean split by group has none', () => expect(codes(balanced, {})).toEqual([]))
  test('a group on both sides', () => expect(codes(balanced, { by: 'stratified' })).toEqual(['group-on-both-sides']))
  test('no groups', () => expect(codes(dataset([...labels]), {})).toEqual(['subjects-unknown']))
  test('a rare class', () => expect(codes(dataset([...labels].with(0, 3), [...groups]), {})).toEqual(['rare-class']))

  test('an inner split that lacks a class', () => {
    expect(
      codes(
        dataset(
          range(80).map((sample) => Number(sample < 40)),
          range(80).map((sample) => Math.floor(sample / 10)),
        ),
        { folds: 4 },
      ),
    ).toEqual(['validation-lacks-class'])
  })

  test('folds from a file that hold out the same samples', () => {
    const [{ roles }] = foldsOf(balanced, {})
    expect(
      splitWarnings(
        [0, 1].map((fold) => ({ repeat: 0, fold, roles })),
        balanced,
        null,
        { by: 'file' },
      ),
    ).toMatchObject([{ message: expect.stringMatching(/24 are held out more often.*96 never/) }])
  })

  test('copies count only when they are allowed to cross a fold', () => {
    const copying = (sample) => dataset([...labels], [...groups], range(120).with(sample, 0))
    const by = 'leave-one-group-out'
    expect(codes(copying(1), { by, allowLeaks: true })).toEqual([])
    expect(codes(copying(119), { by, allowLeaks: true })).toEqual(['duplicates-across-folds'])
    expect(codes(copying(119), { by })).toEqual([])
  })

  test('a fixed test set that has a new class', () => {
    expect(codes(balanced, {}, dataset([0, 3], [0, 0]))).toEqual(['rare-class'])
  })
})

test('strata do not cut up blocks of time', () => {
  const labels = new Int32Array(200).map((_, sample) => (sample * 7) % 4)
  const split = { by: 'blocks', folds: 4, repeats: 1, seed: 0, validation: 0.2 }
  const samples = { labels, groups: null, areStrata: true }
  const folds = makeFolds({ split, samples, hasFixedTest: false, needsValidation: false })
  expect(samplesIn(folds[1].roles, 'test')).toEqual(range(50).map((place) => 50 + place))
})
