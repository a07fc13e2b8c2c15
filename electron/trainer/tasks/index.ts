import type { FoldJob } from '#shared/api/trainer'
import type { OwnCode } from '../own/own-code'
import { Adaptation } from './adapt'
import { Autoencoding } from './autoencode'
import { Classification } from './classify'
import { Segmenting } from './segment'
import { Suggesting } from './suggest'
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
