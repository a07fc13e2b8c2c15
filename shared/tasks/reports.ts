import type { TaskName } from '.'
import { adaptReport } from './adapt/report'
import { autoencodeReport } from './autoencode/report'
import { classifyReport } from './classify/report'
import type { TaskReport } from './report'
import { segmentReport } from './segment/report'
import { suggestReport } from './suggest/report'

export const taskReports: Record<TaskName, TaskReport> = {
  classify: classifyReport,
  autoencode: autoencodeReport,
  adapt: adaptReport,
  segment: segmentReport,
  suggest: suggestReport,
}
