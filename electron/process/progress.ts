// How a worker tells the service how far it is with its one question.
import type { Progress } from '#shared/api/transport'

export interface ProgressMessage {
  kind: 'progress-of-answer'
  progress: Progress
}

const EVERY_MS = 100

let deliver: ((message: ProgressMessage) => void) | undefined
let last = { text: '', at: 0 }

export const isProgressMessage = (message: unknown): message is ProgressMessage =>
  (message as Partial<ProgressMessage> | null)?.kind === 'progress-of-answer'

export function sendProgressTo(send: (message: ProgressMessage) => void): void {
  deliver = send
}

/** Cheap enough for every turn of a loop. Outside a worker it does nothing. */
export function reportProgress(text: string, share?: number): void {
  const at = performance.now()
  if (!deliver || (text === last.text && at - last.at < EVERY_MS)) return
  last = { text, at }
  deliver({ kind: 'progress-of-answer', progress: { text, share } })
}
