// A little disk space held back, so that on a full disk there is still room to record that the disk was full.
import { randomBytes } from 'node:crypto'
import { lstatSync, mkdirSync, statfsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { range } from '#shared/arrays'
import { codeOf, isDiskFull, removeFile } from '../files/disk'

const PIECES = 4
const PIECE_BYTES = 2 ** 20

export class Reserve {
  private readonly paths: string[]

  constructor(private readonly folder: string) {
    this.paths = range(PIECES).map((piece) => join(folder, String(piece)))
  }

  /** Does nothing on a disk that is nearly full. */
  refill(): void {
    try {
      mkdirSync(this.folder, { recursive: true })
      const { bavail, bsize } = statfsSync(this.folder)
      if (bavail * bsize < 2 * PIECES * PIECE_BYTES) return
      for (const path of this.paths.filter((own) => !lstatSync(own, { throwIfNoEntry: false }))) {
        // Random, since a file system that compresses would not really give zeros any room.
        writeFileSync(path, randomBytes(PIECE_BYTES), { flag: 'wx' })
      }
    } catch (error) {
      // Another process may be refilling it too.
      if (!isDiskFull(error) && codeOf(error) !== 'EEXIST') throw error
    }
  }

  /** For small writes that must succeed. Each time the disk is full, gives up a piece and tries again. */
  spendOn<Value>(work: () => Value): Value {
    try {
      return work()
    } catch (error) {
      const isPiece = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false })?.size === PIECE_BYTES
      const piece = isDiskFull(error) ? this.paths.find(isPiece) : undefined
      if (piece === undefined) throw error
      removeFile(piece)
      return this.spendOn(work)
    }
  }
}
