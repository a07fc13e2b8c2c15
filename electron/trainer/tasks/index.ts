import type { NetworkJob } from '#shared/api/trainer'
import type { TaskName } from '#shared/tasks/index'
import type { OwnCode } from '../own/own-code'
import { adaptTrainer } from './adapt/task'
import { autoencodeTrainer } from './autoencode/task'
import { classifyTrainer } from './classify/task'
import { multilabelTrainer } from './multilabel/task'
import { regressTrainer } from './regress/task'
import { segmentTrainer } from './segment/trainer'
import { suggestTrainer } from './suggest/trainer'
import type { Task } from './task'
import type { TaskTrainer } from './trainer'

export const taskTrainers: Record<TaskName, TaskTrainer> = {
  classify: classifyTrainer,
  autoencode: autoencodeTrainer,
  adapt: adaptTrainer,
  segment: segmentTrainer,
  suggest: suggestTrainer,
  regress: regressTrainer,
  multilabel: multilabelTrainer,
}

export const openTask = (job: NetworkJob, own?: OwnCode): Task => taskTrainers[job.settings.task].open(job, own)

export const openTaskForUse = (job: NetworkJob, own?: OwnCode): Task =>
  taskTrainers[job.settings.task].openForUse?.(job, own) ?? openTask(job, own)
