import { classify } from '../classify/spec'
import type { TaskSpec } from '../spec'

export const adapt = {
  ...classify,
  description:
    'Classifies while learning to ignore the differences between subjects or devices (DANN). It can also do harm, so compare it with its baseline.',
  defaultFor: undefined,
  settings: [...classify.settings, 'adapt'],
} satisfies TaskSpec
