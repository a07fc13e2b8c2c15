import { messageOf } from '#shared/errors'

/** A database that cannot be written must not take the queue down. The watch marks such a run interrupted later. */
export function survive(work: () => void): void {
  try {
    work()
  } catch (error) {
    console.error(`Foldwise could not update its database: ${messageOf(error)}`)
  }
}
