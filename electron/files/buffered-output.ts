// Gathers small writes, each of which would otherwise cost a call into the system.
import { writeFileSync } from 'node:fs'

const BUFFER_BYTES = 2 ** 18

export class BufferedOutput {
  private readonly buffer = Buffer.alloc(BUFFER_BYTES)
  private used = 0

  constructor(private readonly descriptor: number) {}

  write(bytes: Uint8Array): void {
    const isLarge = 4 * bytes.length > BUFFER_BYTES
    if (isLarge || this.used + bytes.length > BUFFER_BYTES) this.flush()
    if (isLarge) {
      writeFileSync(this.descriptor, bytes)
      return
    }
    this.buffer.set(bytes, this.used)
    this.used += bytes.length
  }

  flush(): void {
    writeFileSync(this.descriptor, this.buffer.subarray(0, this.used))
    this.used = 0
  }
}
