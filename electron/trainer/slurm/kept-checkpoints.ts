// A fold's checkpoints, as a trainer on Slurm keeps track of them. The service may be away for days, so the trainer must
// find the newest by itself after a requeue, and must not fill the disk meanwhile.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { FOLD_FILES, pinMarkOf, type FoldJob, type SavedCheckpoint } from '#shared/api/trainer'
import { removeFile } from '../../files/disk'
import type { SpoolEvent } from '../../process/spool'

export class KeptCheckpoints {
  /** Newest first. */
  checkpoints: SavedCheckpoint[]
  private bestStep: number | null = null

  constructor(private readonly job: FoldJob) {
    this.checkpoints = job.checkpoints
  }

  hear(event: SpoolEvent): void {
    if (event.kind === 'started') {
      this.checkpoints = this.checkpoints.filter(({ step }) => step <= event.resumePoint.step)
    } else if (event.kind === 'checkpoint') {
      this.bestStep = event.bestStep
      this.checkpoints = [event.checkpoint, ...this.checkpoints]
    }
  }

  /** By the service's rule. Those that came with the job are the service's to remove. */
  tidy(): void {
    const { folder, settings, checkpoints: given } = this.job
    this.checkpoints = this.checkpoints.filter((checkpoint, age) => {
      const path = join(folder, FOLD_FILES.checkpoints, checkpoint.file)
      const isKept = age < settings.checkpoints.keep || checkpoint.step === this.bestStep
      if (isKept || given.includes(checkpoint) || existsSync(pinMarkOf(path))) return true
      removeFile(path)
      return false
    })
  }
}
