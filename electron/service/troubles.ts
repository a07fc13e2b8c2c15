// What goes wrong in the service's own chores, where there is no caller to tell.
import { messageOf } from '#shared/errors'
import { logFault, type Log } from '../files/log-file'

/** Longer than any chore waits between two tries, so one that is not heard of again has been given up or is not needed. */
const SHOWN_FOR_MS = 90_000

/** The terminal hears of each once, the log gets its stack, and the window shows it for as long as it lasts. */
export class Troubles {
  private readonly byChore = new Map<string, { message: string; at: number }>()

  constructor(private readonly log: Log) {}

  get messages(): string[] {
    for (const [chore, { at }] of this.byChore) if (performance.now() - at > SHOWN_FOR_MS) this.byChore.delete(chore)
    return [...this.byChore.values()].map(({ message }) => message)
  }

  /** `chore` completes "Foldwise could not". Only for work that is tried again, by this process or a later one. */
  attempt(chore: string, work: () => void): void {
    try {
      work()
      this.resolve(chore)
    } catch (error) {
      this.report(chore, error)
    }
  }

  report(chore: string, error: unknown): void {
    const message = `Foldwise could not ${chore}: ${messageOf(error)}`
    const isNew = this.byChore.get(chore)?.message !== message
    this.byChore.set(chore, { message, at: performance.now() })
    if (!isNew) return
    console.error(message)
    logFault(this.log, `Could not ${chore}`, error)
  }

  resolve(chore: string): void {
    this.byChore.delete(chore)
  }
}
