// A fold's checkpoints, as a trainer on Slurm keeps track of them. The service may be away for days, so the trainer must
// find the newest by itself after a requeue, and must not fill the disk meanwhile.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { FOLD_FILES, pinMarkOf, type FoldJob, type SavedCheckpoint } from '#shared/api/trainer'
import { checkpointsKeptBy, expiredCheckpoints, fateOnResume, type Retained } from '#shared/runs/retention'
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
      this.checkpoints = this.checkpoints.filter((checkpoint) =>
        ['earlier', 'resume point'].includes(fateOnResume(this.withFlags(checkpoint), event.resumePoint)),
      )
    } else if (event.kind === 'checkpoint') {
      this.bestStep = event.bestStep
      this.checkpoints = [event.checkpoint, ...this.checkpoints]
    }
  }

  /** Those that came with the job are the service's to remove. */
  tidy(): void {
    const { settings, checkpoints: given } = this.job
    const all = this.checkpoints.toReversed().map((checkpoint) => this.withFlags(checkpoint))
    for (const expired of expiredCheckpoints(all, checkpointsKeptBy(settings))) {
      if (given.some(({ file }) => file === expired.file)) continue
      removeFile(this.pathOf(expired))
      this.checkpoints = this.checkpoints.filter(({ file }) => file !== expired.file)
    }
  }

  private pathOf({ file }: SavedCheckpoint): string {
    return join(this.job.folder, FOLD_FILES.checkpoints, file)
  }

  private withFlags(checkpoint: SavedCheckpoint): SavedCheckpoint & Retained {
    const isPinned = existsSync(pinMarkOf(this.pathOf(checkpoint)))
    return { ...checkpoint, isBest: checkpoint.step === this.bestStep, isPinned, isAside: false }
  }
}
