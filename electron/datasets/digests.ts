import { createHash, type Hash } from 'node:crypto'

const BYTES = 32
const PER_BLOCK = 2 ** 12

/** Each sample's SHA-256. They wait for the fingerprint until the names of labels and subjects are settled. */
export class Digests {
  private readonly blocks: Buffer[] = []
  private count = 0

  push(digest: Buffer): void {
    if (this.count % PER_BLOCK === 0) this.blocks.push(Buffer.alloc(BYTES * PER_BLOCK))
    digest.copy(this.blocks[this.blocks.length - 1], BYTES * (this.count++ % PER_BLOCK))
  }

  hashWith(namesOf: (sample: number) => unknown): Hash {
    const hash = createHash('sha256')
    for (let sample = 0; sample < this.count; sample++) {
      const start = BYTES * (sample % PER_BLOCK)
      hash
        .update(this.blocks[Math.floor(sample / PER_BLOCK)].subarray(start, start + BYTES))
        .update(JSON.stringify(namesOf(sample)))
    }
    return hash
  }
}
