import type { NetworkJob } from '#shared/api/trainer'
import { segmentationOf, triple } from '#shared/samples/volumes'
import { normalisedImage, readCases } from '../../../datasets/volumes/cases'
import { readMirrored } from '../../../datasets/volumes/volume'
import type { TaskTrainer } from '../trainer'
import { Segmenting } from './task'

/** The middle patch of each of the first volumes. */
function realInputs({ data: { folder }, settings }: NetworkJob, count: number): Float32Array[] {
  const { patch } = segmentationOf(settings)
  return readCases(folder)
    .slice(0, count)
    .map((own, sample) =>
      readMirrored(
        normalisedImage(folder, sample, own, settings.preprocess.normalize),
        triple((axis) => (own.size[axis] - patch[axis]) >> 1),
        patch,
      ),
    )
}

export const segmentTrainer: TaskTrainer = {
  open: (job, own) => new Segmenting(job, own),
  async predict(job) {
    if (!job.out) throw new Error('The job names no folder for the predicted volumes.')
    return (await import('./predict')).predictVolumes(job, job.out)
  },
  realInputs,
}
