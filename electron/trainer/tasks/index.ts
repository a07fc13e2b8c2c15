import type { FoldJob } from '#shared/api/trainer'
import type { OwnCode } from '../own/own-code'
import { Adaptation } from './adapt/task'
import { Autoencoding } from './autoencode/task'
import { Classification } from './classify/task'
import { Segmenting } from './segment/task'
import { Suggesting } from './suggest/task'
import type { Task } from './task'

const TASKS = {
  classify: Classification,
  autoencode: Autoencoding,
  adapt: Adaptation,
  segment: Segmenting,
  suggest: Suggesting,
}

export const openTask = (job: FoldJob, own?: OwnCode): Task => new TASKS[job.settings.task](job, own)

/** Without what only training needs. */
export const openTaskForUse = (job: FoldJob, own?: OwnCode): Task =>
  openTask(job.settings.task === 'adapt' ? { ...job, settings: { ...job.settings, task: 'classify' } } : job, own)
