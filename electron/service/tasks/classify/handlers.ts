import type { HandlersOf } from '#shared/api/transport'
import type { classifyCalls } from '#shared/tasks/classify/calls'
import type { ServiceContext } from '../../context'
import { confusedSamples, disagreements } from './analysis'

export const classifyHandlers = ({ workspace }: ServiceContext): HandlersOf<typeof classifyCalls> => ({
  readConfused: (cell) => confusedSamples(workspace, cell),
  readDisagreements: (request) => disagreements(workspace, request),
})
