import { describe, expect, test } from 'vitest'
import { formatHeadline } from '#shared/format'
import { scoredGroupNoun } from '#shared/runs/describe'
import { metricsFor } from '#shared/scores/metrics'
import { TASK_NAMES } from '#shared/tasks/index'
import { answerOf } from '../../../renderer/components/answer/answer'
import { isNearlyPerfect, isStillImproving, isWide, nextStepFor } from '../../../renderer/components/answer/next-step'
import { describeAgainstChance, describeScope } from '../../../renderer/components/answer/words'
import { viewOf } from '../../../renderer/tasks'
import { analysisOf, foldOf, runOf } from './runs'

describe('the figure', () => {
  test('is that of the list of runs, with the interval of the same score', () => {
    const run = runOf()
    expect(answerOf(run, analysisOf())).toMatchObject({
      figure: formatHeadline(run.summary),
      interval: analysisOf().intervals.accuracy,
      intervalNote: 'From 10 subjects.',
      chance: 0.333,
    })
  })

  test('names the score that the interval is of, where uneven folds make it another', () => {
    const analysis = analysisOf({}, { pooled: { metrics: { accuracy: 0.77 } } })
    expect(answerOf(runOf(), analysis).intervalNote).toBe('Around 0.770, the pooled score of 10 subjects.')
  })

  test("says why an error's interval reaches very far", () => {
    const run = runOf({ settings: { task: 'regress' }, summary: { rmse: { mean: 0.01, sd: 0 } } })
    const analysis = analysisOf({}, { pooled: { metrics: { rmse: 0.01 } }, intervals: { rmse: [0.002, 16] } })
    expect(answerOf(run, analysis).intervalNote).toContain('A few of them make most of the error')
  })

  test('says why it has no interval', () => {
    const analysis = analysisOf(
      {},
      { intervals: { accuracy: null }, resampled: { unit: 'subject', noun: 'subject', count: 1 } },
    )
    expect(answerOf(runOf(), analysis)).toMatchObject({
      interval: null,
      intervalNote: 'The score rests on 1 subject, which is too few for one.',
    })
  })

  test.for([
    ['classify', {}, 'From 10 subjects.'],
    ['classify', { areGroupsFiles: true }, 'From 10 files.'],
    ['adapt', {}, 'From 10 domains.'],
  ])('calls the groups of %s with %j what they are', ([task, data, note]) => {
    const run = runOf({ settings: { task }, data })
    const resampled = { unit: 'subject', noun: scoredGroupNoun(run), count: 10 }
    expect(answerOf(run, analysisOf({}, { resampled })).intervalNote).toBe(note)
  })

  test('is by subject where that leads, with its own interval and chance', () => {
    const scores = { metrics: { auc: 0.9 }, intervals: { auc: [0.7, 0.97] }, chance: { auc: 0.5 }, beatsChance: true }
    const bySubject = { unit: 'subject', count: 10, leads: true, metric: 'auc', ...scores }
    expect(answerOf(runOf({ bySubject }), analysisOf())).toMatchObject({
      title: 'Held-out AUC over 10 subjects',
      figure: '0.900',
      interval: [0.7, 0.97],
      chance: 0.5,
    })
  })
})

describe('the words', () => {
  test.for(TASK_NAMES)('say what a score of %s means', (task) => {
    const [metric] = metricsFor({ task })
    expect(viewOf({ task }).meaningOf({ metric, score: 0.5, noun: 'sample' }, runOf({ settings: { task } }))).toMatch(
      /^It.* \d[\d.]*.*\.$/,
    )
  })

  test('name the classes that an AUC tells apart', () => {
    const run = runOf({ classes: ['control', 'patient'] })
    expect(viewOf(run.settings).meaningOf({ metric: 'auc', score: 0.884, noun: 'subject' }, run)).toBe(
      'Shown one subject that is "patient" and one that is "control", it tells which is which 88.4% of the time.',
    )
  })

  test.for([
    [true, [0.6, 0.8], 'That is better than chance.'],
    [true, [0.45, 0.8], 'That is probably better than chance, though its interval reaches chance.'],
    [false, [0.4, 0.7], 'This score cannot be told from chance.'],
    [
      false,
      [0.55, 0.7],
      'This score cannot be told from chance by a direct test, though its interval stays clear of it.',
    ],
    [false, [0.1, 0.3], 'That is worse than chance.'],
    [null, null, ''],
  ])('never contradict the interval: %s, %j', ([beatsChance, interval, words]) => {
    expect(describeAgainstChance({ metric: 'accuracy', chance: 0.5, beatsChance, interval })).toBe(words)
  })

  const data = (more) => ({ data: { ...runOf().data, ...more } })
  const split = (more) => ({ settings: { split: more } })
  test.for([
    [{}, 'It holds for new subjects like these'],
    [data({ groups: 0 }), 'new samples like these, and may not for new subjects'],
    [data({ areGroupsFiles: true }), 'new files like these, and may not for new subjects'],
    [{ settings: { task: 'adapt' } }, 'new domains like these, since no model was scored on a domain'],
    [data({ groups: 1 }), 'of this one subject'],
    [split({ by: 'within-subject' }), 'of these same subjects, and not for new ones'],
    [{ ...split({ by: 'session' }), warnings: [{ code: 'known-subjects' }] }, 'another session of these same subjects'],
    [split({ by: 'column', column: 'site' }), 'a new site'],
    [{ test: { groups: 0 } }, 'new samples like those of the test set'],
    [{ warnings: [{ code: 'adapted-on-scored' }] }, 'these very samples'],
    [{ leaks: [{ code: 'group-on-both-sides' }] }, 'will not hold for new data'],
    [{ kind: 'predictions' }, 'If the other program kept to these folds'],
  ])('say for whom it holds: %j', ([more, words]) => {
    expect(describeScope(runOf(more))).toContain(words)
  })
})

describe('the next step', () => {
  const sound = { isTrained: true, isScored: true, beatsChance: true, canDrawCurve: true, canExplain: true }
  test.for([
    [{}, 'explain'],
    [{ canExplain: false, isExplained: true }, 'report'],
    [{ canExplain: false }, 'predict'],
    [{ isScored: false }, 'predict'],
    [{ isTrained: false, canExplain: false }, 'report'],
    [{ beatsChance: false, isLeaky: true }, 'draw curve'],
    [{ beatsChance: false, isImproving: true }, 'train longer'],
    [{ beatsChance: false, canDrawCurve: false }, 'report'],
    [{ isLeaky: true, isWide: true }, 'clone'],
    [{ isLeaky: true, isTrained: false }, 'report'],
    [{ isWide: true, isImproving: true }, 'draw curve'],
    [{ isWide: true, canDrawCurve: false }, 'explain'],
    [{ isImproving: true, lacksBaseline: true }, 'train longer'],
    [{ isBarelyTrained: true }, 'train longer'],
    [{ beatsChance: false, hasFewUnits: true }, 'report'],
    [{ lacksBaseline: true }, 'baseline'],
  ])('after %j is %s', ([more, act]) => {
    expect(nextStepFor({ ...sound, ...more }).act).toBe(act)
  })

  test('measures an interval, and the room left, against the way from chance to a perfect score', () => {
    const accuracy = { metric: 'accuracy', score: 0.8, interval: [0.68, 0.9], chance: 0.5 }
    expect(isWide(accuracy)).toBe(true)
    expect(isWide({ ...accuracy, chance: 0.1 })).toBe(false)
    expect(isWide({ metric: 'rmse', score: 50, interval: [40, 60], chance: 100 })).toBe(false)
    expect(isWide({ metric: 'mse', score: 1, interval: [0.5, 2], chance: null })).toBe(true)
    expect(isNearlyPerfect(accuracy)).toBe(false)
    expect(isNearlyPerfect({ ...accuracy, score: 0.995 })).toBe(true)
  })

  test('takes a network for still improving only if the inner split chose its last weights', () => {
    const late = (more = {}) => [0, 1].map((index) => foldOf(index, { selectedStep: 100, ...more }))
    expect(isStillImproving(runOf())).toBe(false)
    expect(isStillImproving(runOf({ folds: late() }))).toBe(true)
    expect(isStillImproving(runOf({ folds: late({ endedBy: 'early stopping' }) }))).toBe(false)
    expect(isStillImproving(runOf({ folds: late(), settings: { train: { select: 'last' } } }))).toBe(false)
  })
})
