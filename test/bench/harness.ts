import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Db } from '#electron/store/database'
import { readPoints } from '#electron/store/tables/series'
import { sum } from '#shared/arrays'
import { isActive } from '#shared/runs/run'
import { ELECTRON, launchApp } from '../support/app'
import { scratch } from '../support/setting'

export async function withApp(work, home = scratch()) {
  if (!ELECTRON) throw new Error('The benchmark runs inside Electron, which is not available here.')
  const launched = await launchApp(home)
  try {
    await work({ ...launched, home })
  } finally {
    await launched.app.close()
  }
}

/** Looks once a second, so as to take no time from what is measured. */
export async function ended(api, id, onLook = () => {}) {
  for (;;) {
    const run = await api.readRun({ id })
    if (run.status === 'finished') return run
    if (!isActive(run.status)) throw new Error(`The run ${run.status}: ${run.error}`)
    await onLook(run)
    await sleep(1000)
  }
}

/** The first fold's points, unreduced. */
export function pointsOf(home, run, series) {
  const db = new Db(join(home, 'foldwise.db'))
  const points = readPoints(db, { run, series, fold: 0 })
  db.close()
  return points
}

/** Empty if the process has gone. */
function procFile(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8')
  } catch {
    return ''
  }
}

const bytesOf = (pid, field) =>
  1024 * Number(RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(procFile(pid, 'status'))?.[1] ?? 0)
const privateBytes = (pid) => bytesOf(pid, 'RssAnon')

/** Playwright now and then loses an answer, and the next look is soon. */
const processesOf = (app) => app.evaluate((electron) => electron.app.getAppMetrics()).catch(() => [])
const isTrainer = ({ name = '' }) => name.startsWith('Foldwise trainer')

/** The most resident memory, libraries included, that a trainer had had at any look. */
export function peakOfTrainers(app) {
  const peak = {
    bytes: 0,
    async look() {
      const trainers = (await processesOf(app)).filter(isTrainer)
      peak.bytes = Math.max(peak.bytes, ...trainers.map(({ pid }) => bytesOf(pid, 'VmHWM')))
    },
  }
  return peak
}

/** So far, by all of the app's processes but the trainers. */
export async function cpuSecondsOf(app) {
  const ticksOf = ({ pid }) => procFile(pid, 'stat').split(') ').at(-1).split(' ').slice(11, 13).map(Number)
  return sum((await processesOf(app)).filter((own) => !isTrainer(own)).flatMap(ticksOf)) / 100
}

/** The most private memory that each kind of process has had, and all of the app's together. */
export function watchMemory(app) {
  const peaks = new Map()
  const see = (kind, bytes) => peaks.set(kind, Math.max(peaks.get(kind) ?? 0, bytes))
  const timer = setInterval(async () => {
    const all = await processesOf(app)
    for (const { pid, name = '', type } of all) {
      see(type === 'Browser' ? 'main' : /^Foldwise (\w+)/.exec(name)?.[1], privateBytes(pid))
    }
    see('all', sum(all.map(({ pid }) => privateBytes(pid))))
  }, 250)
  return { peaks, stop: () => clearInterval(timer) }
}
