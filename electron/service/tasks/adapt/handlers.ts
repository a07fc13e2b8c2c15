import type { HandlersOf } from '#shared/api/transport'
import type { adaptCalls } from '#shared/tasks/adapt/calls'
import { readSummary } from '../../../store/tables/runs'
import type { ServiceContext } from '../../context'
import { findBaseline } from './baseline'

export const adaptHandlers = ({ workspace }: ServiceContext): HandlersOf<typeof adaptCalls> => ({
  readBaseline({ id }) {
    const baseline = findBaseline(workspace, id)
    return baseline === undefined ? null : readSummary(workspace.db, baseline)
  },
})
