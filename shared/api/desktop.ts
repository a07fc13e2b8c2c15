// What the desktop app offers the window beyond the API. In a browser it is absent.
import type { Outcome } from '../errors'
import type { Progress } from './transport'

export const CHANNELS = {
  call: 'foldwise:call',
  cancel: 'foldwise:cancel',
  progress: 'foldwise:progress',
  changed: 'foldwise:changed',
  pick: 'foldwise:pick',
  listen: 'foldwise:listen',
  request: 'foldwise:request',
} as const

export type PickKind = 'file' | 'folder'

/** What the menu or the system asks of the window. */
export type Request =
  | { kind: 'go'; to: string }
  | { kind: 'history'; by: 1 | -1 }
  | { kind: 'dialog'; name: 'import' | 'predict' }
  | { kind: 'open'; path: string }

export interface DesktopBridge<DroppedFile> {
  /** Gives the value as JSON. With a `ticket`, a number of the page's choice, it can be cancelled and tells of its progress. */
  call(name: string, input: unknown, ticket?: number): Promise<Outcome<unknown>>
  cancel(ticket: number): void
  onProgress(listener: (ticket: number, progress: Progress) => void): void
  /** Calls back whenever the workspace may have changed, with what the service's own chores fail with. */
  onChange(listener: (troubles: string[]) => void): void
  /** Requests wait until this has been called. */
  onRequest(listener: (request: Request) => void): void
  /** The dialog opens in the folder `from`, or else where the user last was. */
  pickPath(kind: PickKind, from?: string): Promise<string | null>
  pathOf(file: DroppedFile): string
}

/** The window's main views, in the order of their shortcuts. */
export const PLACES = {
  '/runs': 'Runs',
  '/new': 'New run',
  '/sweeps': 'Sweeps',
  '/queue': 'Queue',
  '/datasets': 'Datasets',
  '/predict': 'Predict',
  '/system': 'System',
}
