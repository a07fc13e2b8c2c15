// The settings that say how data of any format is understood and cleaned.
import { z } from 'zod'
import { keysOf } from '../../arrays'
import { LIMITS } from '../../limits'
import { ROLES } from '../../samples/roles'
import { about, choice, whole } from '../fields'
import { name } from './names'

export const LENGTH_RULES = {
  pad: 'Extends a shorter sample with its last value, or sound with silence.',
  resample: 'Stretches or squeezes each sample to the common length.',
  cut: 'Cuts the end off a longer sample.',
  refuse: 'Stops with an error if the lengths differ.',
} as const
export type LengthRule = keyof typeof LENGTH_RULES

const MISSING_RULES = {
  interpolate: 'Bridges a gap with a straight line. A gap at either end takes the nearest value.',
  zero: 'Puts 0 in place of each missing value.',
  drop: 'Leaves out every sample that has a missing value.',
  refuse: 'Stops with an error at the first missing value.',
} as const

export const ofMeaning = {
  roles: z
    .record(z.string().min(1).max(1000), z.enum(keysOf(ROLES)))
    .refine((map) => Object.keys(map).length <= 10_000, 'a section of up to 10,000 entries')
    .optional()
    .meta({
      ...about(
        'Roles',
        'Says what a column, channel or folder stands for, as in `age=signal, code=subject`. Use it to correct a role that was guessed wrongly.',
        'from the format, the names and the values',
      ),
      kind: 'map',
    }),
  exactNames: z
    .boolean()
    .optional()
    .meta(
      about(
        'Exact names',
        'Stops similar names, such as S1 and s-01, and subjects with copied samples from being merged. Turn it on if they really are different.',
      ),
    ),
  literal: z
    .boolean()
    .optional()
    .meta(
      about(
        'Read literally',
        'Turns off all guessing from paths and values, and all conversion of units, rates and orientations. Use it for files that you have prepared exactly.',
      ),
    ),
}

export const ofAnyData = {
  labelMap: z
    .record(name, z.union([name, z.number()]))
    .refine((map) => Object.keys(map).length <= 10_000, 'a section of up to 10,000 entries')
    .optional()
    .meta({
      ...about(
        'Label map',
        'Renames labels, as in `N3=deep, N4=deep`, and leaves out samples whose label is not listed. Use it to merge classes or to keep only some.',
      ),
      kind: 'map',
    }),
  unlabelled: z
    .boolean()
    .optional()
    .meta(
      about(
        'Without labels',
        'Accepts samples that have no label, instead of stopping with an error. Turn it on to look at data that has not been labelled yet.',
      ),
    ),
  missing: choice(
    MISSING_RULES,
    'Missing values',
    'What is done about gaps in the data. Choose drop if a filled-in value could mislead the model.',
    'interpolate',
  ),
  lengths: choice(
    LENGTH_RULES,
    'Unequal lengths',
    'How samples of different lengths are brought to one length. Choose resample if the shape of a signal matters more than its speed.',
    'pad',
  ),
  length: whole(1, LIMITS.valuesPerSample)
    .optional()
    .meta(
      about(
        'Common length',
        'The number of points that every sample is brought to. Set it if a few very long samples would make all the others mostly padding.',
        'that of the longest sample; with cut, of the shortest',
      ),
    ),
}
