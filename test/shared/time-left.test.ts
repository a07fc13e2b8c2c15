import { describe, expect, test } from 'vitest'
import { range } from '#shared/arrays'
import { formatTimeLeft } from '#shared/format'
import { noTiming, Pace } from '#shared/scheduling/pace'
import { allowanceFor, nextToStart } from '#shared/scheduling/schedule'
import { forecast } from '#shared/scheduling/time-left'
import { workLeft } from '#shared/scheduling/work'

/** 100 samples a second in training and 500 in evaluation, alone or not, and no time to start. */
function measured(seconds = 100) {
  const pace = new Pace(1)
  const timing = { trained: 100 * seconds, trainSeconds: seconds, evaluated: 500, evaluateSeconds: 1 }
  for (const isCrowded of [true, false]) pace.measure(noTiming(), timing, isCrowded)
  return pace
}

const folds = (count, { run = 'a', parallel = 2, threads = 1, cards = [], pace = measured(), evaluated = 0 } = {}) =>
  range(count).map(() => ({
    run,
    allowance: { parallel, threads, cards },
    pace,
    startup: 0,
    work: { trained: 1000, evaluated },
  }))

describe('time left', () => {
  test('allows for folds side by side', () => {
    expect(forecast([], folds(5), 2).get('a').seconds).toBeCloseTo(30)
    expect(forecast([], folds(5, { parallel: 1 }), 2).get('a').seconds).toBeCloseTo(50)
  })

  test('allows for validation at its own speed', () => {
    expect(forecast([], folds(1, { evaluated: 1000 }), 2).get('a').seconds).toBeCloseTo(12)
  })

  test('of a queued run includes the runs ahead of it', () => {
    const [first, ...waiting] = [...folds(3), ...folds(2, { run: 'b', parallel: 1, threads: 2 })]
    const times = forecast([{ fold: first, card: null }], waiting, 2)
    expect(times.get('a').seconds).toEqual(expect.closeTo(20))
    expect(times.get('b').seconds).toEqual(expect.closeTo(40))
  })

  test('is a range until enough has been measured', () => {
    const shown = (pace) => formatTimeLeft(forecast([], folds(1, { pace }), 2).get('a'))
    expect(shown(new Pace(0.012))).toBe('4 s to 35 s')
    expect(shown(measured(0.5))).toBe('7 s to 14 s')
    expect(shown(measured())).toBe('about 10 s')
  })

  test('is capped by a time limit, and stays a range when folds may stop early', () => {
    const [fold] = folds(1)
    expect(forecast([], [{ ...fold, allowed: 4 }], 2).get('a')).toMatchObject({ seconds: 4, sure: true })
    expect(forecast([], [{ ...fold, mayStopEarly: true }], 2).get('a')).toMatchObject({
      seconds: expect.closeTo(10),
      sure: false,
    })
  })

  test('follows a machine that slows down', () => {
    const pace = measured(1000)
    pace.measure(noTiming(), { ...noTiming(), trained: 50_000, trainSeconds: 1000 }, false)
    expect(pace.secondsFor({ trained: 1000, evaluated: 0 }, false)).toBeGreaterThan(19)
  })

  test('counts short batches, each validation and the final scoring', () => {
    const sizes = { train: 10, validation: 3, heldOut: 5, test: 7 }
    expect(workLeft(sizes, { epochs: 2, batch: 4 }, 0)).toEqual({ trained: 20, evaluated: 18 })
    expect(workLeft(sizes, { epochs: 2, batch: 4 }, 4)).toEqual({ trained: 6, evaluated: 15 })
    expect(workLeft(sizes, { steps: 4, batch: 4 }, 0)).toEqual({ trained: 14, evaluated: 18 })
  })
})

describe('sharing the machine', () => {
  test.each([
    [5, 2, {}, { parallel: 2, threads: 1 }],
    [1, 8, {}, { parallel: 1, threads: 8 }],
    [5, 16, {}, { parallel: 5, threads: 3 }],
    [5, 16, { threads: 8 }, { parallel: 2, threads: 8 }],
    [5, 16, { parallel: 1 }, { parallel: 1, threads: 16 }],
  ])('%i folds on %i cores, asking %j', (count, cores, asked, allowance) => {
    expect(allowanceFor(count, { cores, cards: [], fitInMemory: 99 }, asked)).toMatchObject(allowance)
  })

  test('no more folds run than fit in memory', () => {
    expect(allowanceFor(5, { cores: 16, cards: [], fitInMemory: 1 }, {})).toMatchObject({ parallel: 1, threads: 16 })
  })

  test('each fold gets a free card, and waits if there is none', () => {
    const [one, two] = folds(2, { cards: ['x', 'y'] })
    const running = [{ fold: one, card: 'x' }]
    expect(nextToStart([two], running, 2).card).toBe('y')
    expect(nextToStart(folds(1, { run: 'b', parallel: 1, cards: ['x'] }), running, 2)).toBeUndefined()
  })

  test('a later run does not take the cores that an earlier one waits for', () => {
    const waiting = [...folds(1, { run: 'b', threads: 2 }), ...folds(1, { run: 'c' })]
    expect(nextToStart(waiting, [{ fold: folds(1)[0], card: null }], 2)).toBeUndefined()
  })
})
