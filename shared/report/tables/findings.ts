// The tables of what was found out about finished runs.
import { kindsIn, partTitle } from '../../explain/words'
import { formatMeanCount } from '../../format'
import { formatPermutationP, PLURALS, scoreWords } from '../../retraining/words'
import { METRICS } from '../../scores/metrics'
import { titlerFor, type Contents, type Reported } from '../contents'
import { capitalised } from '../words'
import { count, interval, INTERVAL_HEADER, score, shown, stacked, type Cell, type Table } from './cells'

/** The rows that `rowsOf` gives for each run, under its name unless it is the only one and has no leak to be marked. */
export function byRun(
  contents: Contents,
  head: Omit<Table, 'rows'>,
  rowsOf: (run: Reported) => Cell[][] | undefined,
): Table {
  const { runs } = contents
  const parts = runs.map((run) => ({ name: titlerFor(contents)(run.id), rows: rowsOf(run) ?? [] }))
  return stacked(head, 'Run', parts, runs.length > 1 || runs[0].leaks.length > 0)
}

export const permutation = (contents: Contents): Table =>
  byRun(
    contents,
    { title: 'Permutation test', header: ['Score', 'Real labels', 'Shuffled, mean', 'Shuffles', 'As good', 'p'] },
    ({ permutation: test }) =>
      test
        ? [
            [
              capitalised(scoreWords(test)),
              score(test.score, test.metric),
              score(test.nullMean, test.metric),
              count(test.permutations),
              count(test.asGood),
              shown(test.p, formatPermutationP),
            ],
          ]
        : [],
  )

export const curve = (contents: Contents): Table =>
  byRun(
    contents,
    {
      title: 'Learning curve',
      header: ['Trained on', 'Of', 'Score', 'Mean', 'SD', 'Gain from all', ...INTERVAL_HEADER],
    },
    ({ learningCurve: own }) =>
      own?.points.map((point) => [
        shown(point.size, formatMeanCount),
        PLURALS[own.counts],
        capitalised(scoreWords(own)),
        ...[point.score, point.sd, point.gain].map((value) => score(value, own.metric)),
        ...interval(point.gainInterval, own.metric),
      ]),
  )

export const drops = (contents: Contents): Table =>
  byRun(
    contents,
    {
      title: 'How much worse the score is without each part',
      header: ['Kind', 'Part', 'Score', 'Worse by', 'SD over folds'],
    },
    ({ explanation: own }) =>
      own
        ? kindsIn(own).flatMap((kind) =>
            own[kind].map(({ name, drop, sd }) => [
              partTitle(own, kind),
              name,
              METRICS[own.metric].title,
              score(drop, own.metric),
              score(sd, own.metric),
            ]),
          )
        : [],
  )
