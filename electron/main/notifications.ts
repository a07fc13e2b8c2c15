// What the desktop does while this app's runs go on: stays awake, shows progress, and tells of their end.
import { Notification, powerSaveBlocker, type BrowserWindow } from 'electron'
import type { Api } from '#shared/api/contract'
import { clientFor } from '#shared/api/transport'
import { mean } from '#shared/arrays'
import { formatHeadline } from '#shared/format'
import { isActive, type AnyRun, type RunSummary } from '#shared/runs/run'
import { stateOf } from '#shared/runs/state'
import { marked } from '#shared/samples/leaks'
import { describeUnitScores, leadOf } from '#shared/scores/unit-scores'
import type { Sweep } from '#shared/sweep/sweep'
import { logFault, type Log } from '../files/log-file'
import type { RemoteService } from '../service/remote'

const NO_PROGRESS = -1

/** Where there are no notifications, as for an unsigned app on macOS, the icon in the Dock or the taskbar asks for a look. */
function drawAttention(window: BrowserWindow): void {
  if (window.isDestroyed() || window.isFocused()) return
  window.flashFrame(true)
  window.once('focus', () => window.flashFrame(false))
}

function headlineOf(ended: AnyRun | Sweep): string {
  const { summary, leaks } = ended
  const lead = 'trials' in ended ? undefined : leadOf(ended)
  if (lead) return marked(describeUnitScores(lead), ended)
  if (Object.keys(summary).length === 0) return ''
  return `${summary.accuracy ? 'Accuracy ' : ''}${marked(formatHeadline(summary), { leaks })}`
}

/** A trial is not announced, but its sweep is, once. */
async function notify(window: BrowserWindow, api: Api, { id, sweep }: RunSummary, log: Log): Promise<void> {
  const ended = await (sweep === null ? api.readRun({ id }) : api.readSweep({ id: sweep }))
  const { name, status } = ended
  log(`${sweep === null ? `Run ${id}` : `Sweep ${sweep}`} is ${stateOf(ended)}.`)
  // Whoever stopped a run knows that it has ended.
  if (status === 'stopped' || isActive(status)) return
  if (!Notification.isSupported()) return drawAttention(window)
  const isFinished = status === 'finished'
  const body = isFinished ? headlineOf(ended) : 'Open Foldwise for the cause, and to resume.'
  new Notification({ title: `${name}: ${stateOf(ended)}`, body, urgency: isFinished ? 'normal' : 'critical' })
    .on('click', () => window.isDestroyed() || window.show())
    .on('failed', () => drawAttention(window))
    .show()
}

export function followRuns(window: BrowserWindow, service: RemoteService, log: Log): void {
  const api = clientFor(service.call)
  let blocker: number | undefined
  let before: RunSummary[] = []
  const leave = service.onChange(() => {
    const active = service.state.ownRuns
    if (active.some(({ status }) => status !== 'queued')) {
      blocker ??= powerSaveBlocker.start('prevent-app-suspension')
    } else if (blocker !== undefined) {
      powerSaveBlocker.stop(blocker)
      blocker = undefined
    }
    window.setProgressBar(active.length > 0 ? mean(active.map(({ progress }) => progress)) : NO_PROGRESS)
    const going = new Set(active.map(({ id, sweep }) => sweep ?? id))
    const ended = new Map(before.map((run) => [run.sweep ?? run.id, run]))
    for (const [key, run] of ended) {
      if (!going.has(key)) {
        notify(window, api, run, log).catch((error: unknown) => logFault(log, 'Could not notify', error))
      }
    }
    before = active
  })
  window.on('closed', leave)
}
