import type { TaskName } from '#shared/tasks/index'
import { adaptService } from './adapt/service'
import { autoencodeService } from './autoencode/service'
import { classifyService } from './classify/service'
import { multilabelService } from './multilabel/service'
import { regressService } from './regress/service'
import { segmentService } from './segment/service'
import { suggestService } from './suggest/service'
import type { TaskService } from './task-service'

export const taskServices: Record<TaskName, TaskService> = {
  classify: classifyService,
  autoencode: autoencodeService,
  adapt: adaptService,
  segment: segmentService,
  suggest: suggestService,
  regress: regressService,
  multilabel: multilabelService,
}
