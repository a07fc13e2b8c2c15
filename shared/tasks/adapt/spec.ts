import { classify } from '../classify/spec'
import type { TaskSpec } from '../spec'

export const adapt = {
  ...classify,
  description: 'Classify, while learning features that do not give away the domain (DANN).',
  defaultFor: undefined,
  settings: [...classify.settings, 'adapt'],
} satisfies TaskSpec
