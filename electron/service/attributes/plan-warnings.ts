// Says before launch which columns alone predict the label.
import { levelledColumns } from '#shared/attributes/columns'
import { confoundsAmong, confoundWarnings } from '#shared/attributes/confounds'
import type { Warning } from '#shared/samples/dataset'
import { independentUnits, type Samples } from '#shared/samples/splits/layout'
import type { TaskSpec } from '#shared/tasks/spec'
import type { OpenDataset } from '../data/open-data'

/** `divided` is the data as its folds see it. The run's results judge by the same units, and so say the same. */
export function columnWarnings(learns: TaskSpec['learns'], data: OpenDataset, divided: Samples): Warning[] {
  const { index, areGroupsFiles, targets = [] } = data
  const columns = learns === 'nothing' ? [] : levelledColumns({ ...index, areGroupsFiles })
  if (columns.length === 0) return []
  const judged = {
    ...index,
    targets: learns === 'targets' ? index.targets : undefined,
    units: independentUnits(divided),
  }
  const names = targets.map(({ name }) => name)
  return confoundWarnings(confoundsAmong(columns, judged, names))
}
