// How long the app's other calls and its main thread wait while it does long work.
import { median } from '#shared/arrays'
import { formatCount } from '#shared/format'
import { randomFor } from '#shared/random'
import { csvRows, fileWith, npyFolder, sines } from '../support/data'
import { quick } from '../support/runs'
import { report } from '../support/targets'
import { ended, withApp } from './harness'

const RUNS = 50
const PLANNED = { samples: 100_000, groups: 200, channels: 1, length: 8 }
const WATCHED_MS = 15_000
const TARGET_MS = 100

const ms = (value) => `${value.toFixed(value < 10 ? 1 : 0)} ms`

/** One that is trained, and other programs' predictions of its one held-out part, so that a comparison has to resample. */
async function comparableRuns(api) {
  const experiment = quick(npyFolder(sines({ samples: 10_000, groups: 100, noise: 2 })), { split: { folds: 1 } })
  const { id } = await ended(api, (await api.startRun(experiment)).id)
  const heldOut = csvRows(await api.readSplits({ id })).filter(({ role }) => role === 'test')
  const random = randomFor('responsiveness')
  const ids = [id]
  while (ids.length < RUNS) {
    const guess = (sample) => (random.uniform() < 0.8 ? sample % 3 : Math.floor(3 * random.uniform()))
    const rows = heldOut.map(({ sample, repeat, fold }) => [sample, repeat, fold, guess(Number(sample))].join())
    const path = fileWith('theirs.csv', ['sample,repeat,fold,predicted', ...rows].join('\n'))
    ids.push((await api.importRuns({ path, like: id })).runs[0].id)
  }
  return ids
}

/** In the page. Compares and plans again and again, each plan with other folds, and meanwhile times the other calls in turn. */
async function underLoad({ ids, path, folds, others, watchedMs }) {
  const times = {}
  const until = performance.now() + watchedMs
  async function timed(name, input) {
    const start = performance.now()
    const outcome = await window.foldwise.call(name, input)
    if (!outcome.ok) throw new Error(`${name}: ${outcome.error.message}`)
    JSON.parse(outcome.value)
    ;(times[name] ??= []).push(performance.now() - start)
  }
  async function repeat(work) {
    for (let round = 0; performance.now() < until; round++) await work(round)
  }
  await Promise.all([
    // By turns, so that no comparison is answered from the last one's resamples.
    repeat((round) => timed('compareRuns', { ids, metric: ['accuracy', 'f1'][round % 2] })),
    repeat((seed) => timed('planRun', { data: { path }, model: { name: 'mlp' }, split: { folds, seed } })),
    repeat(async (round) => {
      await new Promise((resolve) => setTimeout(resolve, 20))
      await timed(...others[round % others.length])
    }),
  ])
  return times
}

/** Gives a way to read the longest time for which a timer of Electron's main thread was held up. */
async function watchMainThread(app) {
  await app.evaluate(() => {
    let last = performance.now()
    globalThis.longestGap = 0
    setInterval(() => {
      globalThis.longestGap = Math.max(globalThis.longestGap, performance.now() - last)
      last = performance.now()
    }, 2)
  })
  return () => app.evaluate(() => globalThis.longestGap)
}

export const responsiveness = () =>
  withApp(async ({ app, page, api }) => {
    const ids = await comparableRuns(api)
    const [id] = ids
    const path = npyFolder(sines(PLANNED))
    await api.inspectDataset({ path })
    const others = [
      ['listRuns', {}],
      ['readRun', { id }],
      ['readCurves', { id, series: ['step/loss'], width: 1000 }],
      ['readLog', { id }],
      ['readQueue', {}],
      ['listCheckpoints', { id }],
      ['annotateRun', { id, notes: 'Typed meanwhile.' }],
      ['listDatasets', {}],
      // These two are answered by a worker.
      ['listSweeps', {}],
      ['listFolder', { path }],
    ]
    const longestGap = await watchMainThread(app)
    const { compareRuns, planRun, ...times } = await page.evaluate(underLoad, {
      ids,
      path,
      folds: PLANNED.groups,
      others,
      watchedMs: WATCHED_MS,
    })

    const plan = `${PLANNED.groups} folds of ${formatCount(PLANNED.samples)} samples`
    console.log(
      `While ${RUNS} runs are compared (${ms(median(compareRuns))}) and ${plan} are planned (${ms(median(planRun))}):`,
    )
    for (const [name, own] of Object.entries(times)) {
      const slowest = Math.max(...own)
      report(
        name,
        `${ms(median(own))} (slowest of ${own.length}: ${ms(slowest)})`,
        `all under ${TARGET_MS} ms`,
        slowest < TARGET_MS,
      )
    }
    const gap = await longestGap()
    report("the longest hold-up of Electron's main thread", ms(gap), `under ${TARGET_MS} ms`, gap < TARGET_MS)
  })
