import type { HandlersOf } from '#shared/api/transport'
import type { Analysis } from '#shared/scores/analysis'
import type { scoreCalls } from '#shared/scores/calls'
import { hasClasses } from '#shared/tasks/index'
import type { Workspace } from '../../store/workspace'
import type { ServiceContext } from '../context'
import { readLearningCurve, readPermutation } from '../retraining/findings'
import { analyseClasses } from '../tasks/classify/analysis'
import { analyseTable } from './analysis'
import { compareRuns } from './compare'
import type { HeldOut } from './predictions'
import { isRescored, openRescored } from './rescoring'
import { samplesOfUnit } from './units'

export const analyse = (workspace: Workspace, id: string, heldOut: HeldOut): Analysis =>
  (hasClasses(heldOut.record.settings) ? analyseClasses : analyseTable)(workspace, id, heldOut)

export const scoreHandlers = ({ workspace }: ServiceContext): HandlersOf<typeof scoreCalls> => ({
  analyseRun: ({ id, ...rescoring }) => ({
    ...analyse(workspace, id, openRescored(workspace, id, rescoring)),
    permutation: isRescored(rescoring) ? null : readPermutation(workspace, id),
    learningCurve: isRescored(rescoring) ? null : readLearningCurve(workspace, id),
  }),
  readUnitSamples: (request) => samplesOfUnit(workspace, openRescored(workspace, request.id, request), request),
  compareRuns: (request) => compareRuns(workspace, request),
})
