// The keys of an experiment's `sweep` section, with the words that the form and the reference page show.
import { z } from 'zod'
import { keysOf } from '../arrays'
import { about, seed, whole } from '../experiment/fields'
import { settingsOf } from '../experiment/settings'
import { LIMITS } from '../limits'
import { METRIC_MEANINGS } from '../scores/meanings'
import { METRIC_NAMES } from '../scores/metrics'

export const USUAL_TRIALS = 10

const SEARCHES = {
  grid: 'Tries every combination of the values.',
  random: 'Tries a given number of combinations, drawn at random.',
}

export const optionsSchema = z.strictObject({
  method: z
    .enum(keysOf(SEARCHES))
    .default('grid')
    .meta({
      ...about(
        'Search',
        'How the trials are picked. Choose random if there are too many combinations to try them all.',
      ),
      choices: SEARCHES,
    }),
  trials: whole(2, LIMITS.trials)
    .optional()
    .meta(
      about(
        'Trials',
        'How many different combinations a random search tries. Raise it if you vary many settings and have the time.',
        String(USUAL_TRIALS),
      ),
    ),
  seed: seed
    .default(0)
    .meta(about('Search seed', 'Fixes which combinations a random search draws. Change it to try a different set.')),
  metric: z
    .enum(METRIC_NAMES)
    .default('accuracy')
    .meta({
      ...about(
        'Rank by',
        'The validation score that trials are ranked by. Choose the one that you will report.',
        "the task's main metric",
      ),
      choices: METRIC_MEANINGS,
    }),
  stopPoor: z
    .boolean()
    .default(false)
    .meta(
      about(
        'Stop poor trials early',
        'Ends a fold that falls behind the median of three or more earlier trials. Turn it on to save time in a large sweep.',
      ),
    ),
  vary: z.record(z.string(), z.unknown()).meta({
    ...about(
      'Settings to vary',
      'Each setting to try, with a list of values such as `[16, 32]` or a range such as `{ from: 0.001, to: 0.1, log: true, count: 3 }`. A `null` stands for the default.',
      'required',
    ),
    kind: 'map',
  }),
})

export const SWEEP_SETTINGS = settingsOf(optionsSchema, ['sweep'])
