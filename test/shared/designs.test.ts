import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { range, tally } from '#shared/arrays'
import { parseExperiment } from '#shared/experiment/parse'
import { randomFor } from '#shared/random'
import { innerUnitsFor } from '#shared/samples/designs/inner'
import { leaksIn } from '#shared/samples/leaks'
import { makeFolds } from '#shared/samples/splits/make'
import { resolveSplit } from '#shared/samples/splits/resolve'
import { samplesIn } from '#shared/samples/splits/roles'
import { splitWarnings } from '#shared/samples/splits/warnings'

const TRIALS = 12
const WINDOWS = 3
const SECONDS = 2

/** Trials of two classes, each cut into windows that overlap by half, in runs of sessions of subjects. */
function windowsOf({ subjects = 3, sessions = 2, runs = 1, seed = 0 } = {}) {
  const random = randomFor(seed, 'study')
  const takes = range(subjects).flatMap((subject) =>
    range(sessions).flatMap((session) => range(runs).map((run) => ({ subject, session, run }))),
  )
  return takes.flatMap((take, line) => {
    const labels = range(TRIALS / 2).flatMap(() => random.shuffle([0, 1]))
    return range(TRIALS * WINDOWS).map((start) => ({
      ...take,
      line,
      start,
      label: labels[Math.floor(start / WINDOWS)],
    }))
  })
}

function attribute(name, cells, more = {}) {
  const values = [...new Set(cells)].filter((cell) => cell !== undefined).sort()
  return { name, values: values.map(String), codes: Int32Array.from(cells, (cell) => values.indexOf(cell)), ...more }
}

function dataset(windows, columns = {}, { hasSpans = true, nameSession = ({ session }) => `ses-${session + 1}` } = {}) {
  const codesOf = (key) => Int32Array.from(windows, (window) => window[key])
  const tallies = (codes) => tally(codes, Math.max(...codes) + 1).map((count, code) => ({ name: `n${code}`, count }))
  const starts = Float64Array.from(windows, ({ start }) => start)
  const stated = { lines: codesOf('line'), starts, ends: starts.map((start) => start + SECONDS), gap: SECONDS }
  const index = {
    labels: codesOf('label'),
    groups: codesOf('subject'),
    relations: hasSpans ? { stated } : {},
    attributes: [
      attribute('session', windows.map(nameSession), { role: 'session' }),
      attribute(
        'recording',
        windows.map(({ run, session }) => `${session}/${run}`),
        { role: 'recording' },
      ),
      ...Object.entries(columns).map(([name, cellOf]) =>
        attribute(name, windows.map(cellOf), name === 'date' ? { role: 'time' } : {}),
      ),
    ],
  }
  return {
    windows,
    samples: windows.length,
    classes: tallies(index.labels),
    groups: tallies(index.groups),
    cuts: null,
    index,
  }
}

function plan(data, asked, needsValidation = false) {
  const split = resolveSplit(parseExperiment({ data: { path: 'x' }, split: asked }).split, data)
  const made = makeFolds({ split, samples: data.index, needsValidation, hasFixedTest: false })
  const folds = made.map(({ roles, ...names }) => {
    const [train, validation, scored] = ['train', 'validation', 'test'].map((role) =>
      samplesIn(roles, role).map((sample) => data.windows[sample]),
    )
    return { ...names, train, validation, scored, learnt: [...train, ...validation] }
  })
  const warnings = splitWarnings(made, data, null, split)
  return { split, folds, warnings, codes: warnings.map(({ code }) => code) }
}

const distinct = (windows, key) => [...new Set(windows.map((window) => window[key]))].sort()
const inCommon = (a, b, key) => distinct(a, key).filter((value) => distinct(b, key).includes(value))
const areNear = (a, b, gap) => a.line === b.line && Math.abs(a.start - b.start) < SECONDS + gap
const anyNear = (some, others, gap = 0) => some.some((a) => others.some((b) => areNear(a, b, gap)))
const moment = ({ session, run, start }) => (session * 10 + run) * 1000 + start

function expectEachScoredOnce({ folds }, windows) {
  const scored = folds.flatMap((fold) => fold.scored)
  expect(scored).toHaveLength(windows.length)
  expect(new Set(scored).size).toBe(windows.length)
}

const studies = (least = {}) =>
  fc.record({
    subjects: fc.integer({ min: least.subjects ?? 1, max: 4 }),
    sessions: fc.integer({ min: least.sessions ?? 1, max: 3 }),
    runs: fc.integer({ min: 1, max: 2 }),
    seed: fc.nat(1000),
  })
/** The order of the rows must not matter where the data says when each was recorded. */
const shuffledStudy = (study, columns) => dataset(randomFor(study.seed).shuffle(windowsOf(study)), columns)
const forAll = (...parts) => fc.assert(fc.property(...parts), { seed: 18, numRuns: 15 })

describe('within-subject', () => {
  test('a fold has one subject, apart in time, and every sample is scored once', () => {
    forAll(studies(), fc.integer({ min: 2, max: 5 }), (study, count) => {
      const data = shuffledStudy(study)
      const made = plan(data, { by: 'within-subject', folds: count }, true)
      for (const { train, validation, scored, learnt, owner } of made.folds) {
        expect(distinct([...learnt, ...scored], 'subject')).toEqual([owner])
        expect(anyNear(learnt, scored)).toBe(false)
        expect(anyNear(train, validation)).toBe(false)
        expect(validation.length).toBeGreaterThan(0)
        if (study.sessions * study.runs >= Math.min(3, count)) expect(inCommon(learnt, scored, 'line')).toEqual([])
      }
      expectEachScoredOnce(made, data.windows)
      expect(leaksIn(made.warnings)).toEqual([])
    })
  })

  test('blocks of one recording keep a gap of a window', () => {
    const { folds } = plan(dataset(windowsOf({ sessions: 1 })), { by: 'within-subject', folds: 3 })
    expect(folds.map(({ part }) => part).slice(0, 3)).toEqual(['block 1 of 3', 'block 2 of 3', 'block 3 of 3'])
    for (const { train, scored } of folds) expect(anyNear(train, scored, SECONDS)).toBe(false)
  })

  test("without times, a trial's rows stay together", () => {
    const data = dataset(windowsOf({ sessions: 1 }), {}, { hasSpans: false })
    const trialsOf = (windows) => windows.map(({ start }) => ({ trial: Math.floor(start / WINDOWS) }))
    for (const { train, scored } of plan(data, { by: 'within-subject' }).folds) {
      expect(inCommon(trialsOf(train), trialsOf(scored), 'trial')).toEqual([])
    }
  })

  test("data that names no subjects is taken for one subject's, and the run says so", () => {
    const data = dataset(windowsOf({ subjects: 1, sessions: 3 }))
    const { folds, warnings } = plan(
      { ...data, groups: [], index: { ...data.index, groups: null } },
      { by: 'within-subject' },
    )
    expect(folds.map(({ scored }) => distinct(scored, 'line'))).toEqual([[0], [1], [2]])
    expect(warnings).toMatchObject([{ code: 'subjects-unknown', message: expect.stringContaining("one subject's") }])
  })

  test('a subject with one class is passed over, and named', () => {
    const windows = windowsOf().map((window) => (window.subject === 1 ? { ...window, label: 0 } : window))
    const { folds, warnings } = plan(dataset(windows), { by: 'within-subject' })
    expect(distinct(folds, 'owner')).toEqual([0, 2])
    expect(warnings.find(({ code }) => code === 'subjects-unscored').message).toContain('1 subject (n1)')
  })

  test('asking for more folds than there are runs gives one for each run', () => {
    const { split, folds } = plan(dataset(windowsOf({ sessions: 3 })), { by: 'within-subject', folds: 5 })
    expect(split.folds).toBe(3)
    expect(folds).toHaveLength(9)
    expect(folds.slice(0, 3).map(({ part, scored }) => [part, distinct(scored, 'session')])).toEqual([
      ['run 1 of 3', [0]],
      ['run 2 of 3', [1]],
      ['run 3 of 3', [2]],
    ])
  })
})

describe('session', () => {
  test('each is held out in turn, from one model or one for each subject', () => {
    forAll(studies({ sessions: 2 }), fc.boolean(), (study, perSubject) => {
      const data = shuffledStudy(study)
      const made = plan(data, { by: 'session', perSubject }, true)
      expect(made.folds).toHaveLength(study.sessions * (perSubject ? study.subjects : 1))
      for (const { train, validation, scored, learnt } of made.folds) {
        expect(inCommon(learnt, scored, 'session')).toEqual([])
        expect(distinct(train, 'subject')).toEqual(distinct(scored, 'subject'))
        expect(distinct(validation, 'subject')).toEqual(distinct(scored, 'subject'))
        expect(distinct(scored, 'subject')).toHaveLength(perSubject ? 1 : study.subjects)
        expect(anyNear(train, validation)).toBe(false)
      }
      expectEachScoredOnce(made, data.windows)
      expect(leaksIn(made.warnings)).toEqual([])
      expect(made.codes).toContain(study.subjects > 1 ? 'known-subjects' : 'one-subject')
    })
  })

  test.each([[2], ['ses-2'], [['SES2']]])('the session to score can be named as %j', (holdOut) => {
    const { folds } = plan(dataset(windowsOf({ sessions: 3 })), { by: 'session', holdOut })
    expect(folds).toHaveLength(1)
    expect(distinct(folds[0].scored, 'session')).toEqual([1])
    expect(distinct(folds[0].train, 'session')).toEqual([0, 2])
  })

  test.each([
    ['pre and post', ({ session }) => ['pre', 'post'][session]],
    ['dates of their own', ({ subject, session }) => `2024-0${subject + 1}-1${session}`],
  ])('one fold scores the last, of sessions named by %s', (_, nameSession) => {
    const data = dataset(windowsOf(), {}, { nameSession })
    expect(distinct(plan(data, { by: 'session', folds: 1 }).folds[0].scored, 'session')).toEqual([1])
    expect(plan(data, { by: 'session' }).folds.map(({ scored }) => distinct(scored, 'session'))).toEqual([[0], [1]])
  })

  test('a subject who came once is never scored as if known', () => {
    const windows = windowsOf().filter(({ subject, session }) => subject !== 2 || session === 0)
    const { folds, codes } = plan(dataset(windows), { by: 'session' })
    expect(
      distinct(
        folds.flatMap(({ scored }) => scored),
        'subject',
      ),
    ).toEqual([0, 1])
    expect(codes).toContain('subjects-unscored')
  })
})

describe('time', () => {
  test('all that is learnt of a subject lies before all that is scored, with a gap', () => {
    forAll(studies(), fc.integer({ min: 1, max: 3 }), fc.boolean(), (study, count, perSubject) => {
      const made = plan(shuffledStudy(study), { by: 'time', folds: count, perSubject })
      expect(made.folds).toHaveLength(count * (perSubject ? study.subjects : 1))
      for (const { train, scored } of made.folds) {
        for (const subject of distinct(scored, 'subject')) {
          const [past, future] = [train, scored].map((side) =>
            side.filter((own) => own.subject === subject).map(moment),
          )
          expect(Math.max(...past)).toBeLessThan(Math.min(...future))
        }
        expect(anyNear(train, scored, SECONDS)).toBe(false)
      }
      const scored = made.folds.flatMap((fold) => fold.scored)
      expect(new Set(scored).size).toBe(scored.length)
      expect(leaksIn(made.warnings)).toEqual([])
    })
  })

  test('the inner split is the latest of the past', () => {
    for (const { train, validation } of plan(dataset(windowsOf({ subjects: 1 })), { by: 'time', folds: 2 }, true)
      .folds) {
      expect(Math.max(...train.map(moment))).toBeLessThan(Math.min(...validation.map(moment)))
    }
  })

  const date = ({ subject, session }) => `2024-01-${10 + 2 * subject + 5 * session}`

  test('with dates, one model sees the future of nobody', () => {
    forAll(studies({ subjects: 2 }), (study) => {
      for (const { train, scored } of plan(shuffledStudy(study, { date }), { by: 'time' }).folds) {
        expect(train.map(date).sort().at(-1) < scored.map(date).sort()[0]).toBe(true)
      }
    })
  })

  test('with dates and a diagnosis, a subject who comes again is not trained on', () => {
    const windows = windowsOf({ subjects: 8 }).map((window) => ({ ...window, label: window.subject % 2 }))
    const { folds, warnings } = plan(dataset(windows, { date }), { by: 'time', folds: 2 })
    for (const { train, scored } of folds) expect(inCommon(train, scored, 'subject')).toEqual([])
    expect(leaksIn(warnings)).toEqual([])
  })
})

describe('column', () => {
  test('neither a site nor a subject is on both sides, wherever subjects were recorded', () => {
    forAll(studies({ subjects: 3 }), fc.array(fc.nat(2), { minLength: 12, maxLength: 12 }), (study, sites) => {
      const site = ({ subject, session }) => (session === 0 ? subject % 3 : sites[3 * subject + session])
      const windows = windowsOf({ ...study, subjects: 4 }).map((window) => ({ ...window, site: site(window) }))
      const made = plan(dataset(windows, { site }), { column: 'Site' }, true)
      for (const { learnt, scored } of made.folds) {
        expect(distinct(scored, 'site')).toHaveLength(1)
        expect(inCommon(learnt, scored, 'site')).toEqual([])
        expect(inCommon(learnt, scored, 'subject')).toEqual([])
      }
      expectEachScoredOnce(made, windows)
      expect(leaksIn(made.warnings)).toEqual([])
    })
  })

  test('samples without a value are left out, and counted', () => {
    const data = dataset(windowsOf({ subjects: 5 }), { site: ({ subject }) => ['A', 'B', 'A', 'B'][subject] })
    const { folds, warnings } = plan(data, { by: 'column', column: 'site' })
    expect(folds.map(({ part }) => part)).toEqual(['site A', 'site B'])
    expect(
      distinct(
        folds.flatMap(({ learnt, scored }) => [...learnt, ...scored]),
        'subject',
      ),
    ).toEqual([0, 1, 2, 3])
    expect(warnings.find(({ code }) => code === 'values-missing').message).toContain('72 samples')
  })
})

test.each([
  { by: 'within-subject' },
  { by: 'session', perSubject: true },
  { by: 'session', holdOut: [1] },
  { by: 'time', folds: 1 },
  { column: 'site', repeats: 2 },
])('the settled form of %j gives the same folds again', (asked) => {
  const data = dataset(windowsOf({ subjects: 4, runs: 2 }), { site: ({ subject }) => subject % 2 })
  const first = plan(data, asked)
  expect(plan(data, first.split)).toEqual(first)
})

test("a blend's inner units never join two subjects or divide a session that can be spared", () => {
  const data = dataset(windowsOf({ sessions: 3 }))
  const units = innerUnitsFor({ by: 'session' }, data.index)
  expect(new Set(units).size).toBe(9)
  expect(new Set(data.windows.map(({ line }, sample) => `${line} ${units[sample]}`)).size).toBe(9)
  expect(innerUnitsFor({ by: 'group' }, data.index)).toBeUndefined()
})

describe('where each subject has one label', () => {
  const windows = windowsOf({ subjects: 4 }).map((window) => ({ ...window, label: window.subject % 2 }))
  const data = dataset(windows, { ward: ({ label }) => label })

  test.each(['session', 'time'])('%s is marked as a leak', (by) => {
    expect(leaksIn(plan(data, { by }).warnings)).toMatchObject([{ code: 'group-on-both-sides' }])
  })
  test('within-subject is refused', () => expect(() => plan(data, { by: 'within-subject' })).toThrow('one label'))
  test('a column that is the label is refused', () => expect(() => plan(data, { column: 'ward' })).toThrow('one label'))
})

test.each([
  [{ by: 'column' }, 'needs split.column'],
  [{ column: 'sight' }, '"site" (0, 1)'],
  [{ column: 'site', folds: 3 }, 'has only 2 values'],
  [{ by: 'session', holdOut: [7] }, 'are "ses-1", "ses-2"'],
  [{ by: 'session', holdOut: [1], folds: 2 }, 'makes one fold'],
  [{ by: 'session', holdOut: [1, 2] }, 'gives no fold'],
  [{ by: 'session', column: 'site' }, 'set split.by: column'],
  [{ by: 'group', perSubject: true }, 'only used with split.by: session or time'],
  [{ by: 'within-subject', repeats: 200 }, 'makes 3,000 folds'],
])('%j is refused', (asked, reason) => {
  expect(() => plan(dataset(windowsOf(), { site: ({ subject }) => subject % 2 }), asked)).toThrow(reason)
})

test('a fixed test set is refused with a model for each subject', () => {
  const data = { ...dataset(windowsOf()), hasFixedTest: true }
  expect(() => plan(data, { by: 'within-subject' })).toThrow('does not go with a model for each subject')
})
