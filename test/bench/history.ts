// The window on a large workspace, and the store beside MLflow's.
import { Recorder } from '#electron/service/running/recorder'
import { listRuns } from '#electron/store/tables/history'
import { Workspace } from '#electron/store/workspace'
import { contract } from '#shared/api/contract'
import { median, range } from '#shared/arrays'
import { formatCount } from '#shared/format'
import { FIELDS } from '#shared/runs/history'
import { pythonFor, runPython } from '../support/python'
import { quick } from '../support/runs'
import { scratch } from '../support/setting'
import { report } from '../support/targets'
import { withApp } from './harness'
import { addRun, largeWorkspace, LONG_CURVE, pointsFrom, RUNS, SPIKE_STEP } from './large-workspace'

const ROUNDS = 5
const WATCHED_SECONDS = 20
/** MLflow takes at most this many in one call, and is quickest so. */
const POINTS_A_CALL = 1000
const POINTS_BESIDE_MLFLOW = 200_000

const ms = (value) => `${value.toFixed(value < 10 ? 1 : 0)} ms`
const goTo = (page, path) => page.evaluate((hash) => (location.hash = hash), path)

/** From the click or the keystroke until the frame that shows other rows is drawn. Those out of sight follow it. */
const timeChange = (element, text) =>
  element.evaluate(async (target, typed) => {
    const rows = () => document.querySelector('tbody')?.textContent
    const before = rows()
    const start = performance.now()
    if (typed === undefined) target.click()
    else Object.assign(target, { value: typed }).dispatchEvent(new Event('input'))
    do await new Promise(requestAnimationFrame)
    while (rows() === before)
    await new Promise((resolve) => setTimeout(resolve))
    return performance.now() - start
  }, text)

async function pages({ page }) {
  await page.getByRole('button', { name: 'Columns…' }).click()
  await page.getByLabel('train.lr').check()
  await page.keyboard.press('Escape')
  const button = (name) => page.getByRole('button', { name, exact: true })
  const changes = {
    'sorted by accuracy': () => timeChange(button('Accuracy')),
    'sorted by a setting': () => timeChange(button('train.lr')),
    'searched, and so sorted': (round) =>
      timeChange(page.getByLabel('Search runs'), round % 2 === 0 ? 'synthetic batch-16' : 'run'),
    async 'also filtered by a setting'(round) {
      if (round % 2 === 1) return timeChange(page.getByRole('button', { name: /^Remove the filter/ }))
      await button('Filter…').click()
      await page.getByLabel('Field').selectOption('train.lr')
      await page.getByLabel('Comparison').selectOption('<')
      await page.getByLabel('Value').fill('0.01')
      return timeChange(button('Add'))
    },
  }
  for (const [what, change] of Object.entries(changes)) {
    const times = []
    for (const round of range(ROUNDS)) {
      await page.waitForTimeout(300)
      times.push(await change(round))
    }
    report(
      `a page of 50 runs, ${what}`,
      `${ms(median(times))} (slowest ${ms(Math.max(...times))})`,
      'under 100 ms',
      median(times) < 100,
    )
  }
}

/** The query alone, with every field. */
function queries(home) {
  const workspace = new Workspace(home)
  const values = { text: '~a', tags: '~a', number: '>0', switch: '=true', date: '>2020-01-01' }
  const timed = FIELDS.flatMap(({ key, type }) => [
    { sort: key },
    { where: [key + values[type]] },
    { sort: key, search: 'run' },
  ]).map((query) => {
    const times = range(3).map(() => {
      const start = performance.now()
      listRuns(workspace.db, contract.listRuns.parse({ ...query, limit: 50 }))
      return performance.now() - start
    })
    return { query, time: median(times) }
  })
  workspace.close()
  const slowest = timed.reduce((a, b) => (b.time > a.time ? b : a))
  report(
    `the query of a page, in ${timed.length} sorts, filters and searches`,
    `${ms(median(timed.map(({ time }) => time)))} (slowest ${ms(slowest.time)}, for ${JSON.stringify(slowest.query)})`,
    'each under 50 ms',
    slowest.time < 50,
  )
}

/** From following the link until the canvas has the fold's colour in its top third, which only the spike reaches. */
const timeCurve = (page) =>
  page.evaluate(async () => {
    const start = performance.now()
    location.hash = '/runs/long?tab=curves'
    for (;;) {
      await new Promise(requestAnimationFrame)
      const canvas = document.querySelector('canvas')
      const { data } = canvas?.getContext('2d').getImageData(0, 0, canvas.width, canvas.height / 3) ?? { data: [] }
      for (let at = 0; at < data.length; at += 4) {
        if (data[at + 3] > 60 && data[at + 2] - data[at] > 100) {
          return { time: performance.now() - start, across: ((at / 4) % canvas.width) / canvas.width }
        }
      }
      if (performance.now() - start > 10_000) throw new Error('The spike never appeared.')
    }
  })

async function curve({ page }) {
  const rounds = []
  for (let round = 0; round < ROUNDS; round++) {
    await goTo(page, '/trash')
    await page.waitForTimeout(300)
    rounds.push(await timeCurve(page))
  }
  const times = rounds.map(({ time }) => time)
  const isInPlace = rounds.every(({ across }) => Math.abs(across - SPIKE_STEP / LONG_CURVE) < 0.05)
  report(
    `a run's view with a curve of ${formatCount(LONG_CURVE)} points`,
    `${ms(median(times))} (slowest ${ms(Math.max(...times))}), with its one-step spike ${isInPlace ? 'in' : 'OUT OF'} place`,
    'under 200 ms',
    median(times) < 200 && isInPlace,
  )
}

async function smoothness({ page, api }) {
  const { id } = await api.startRun(
    quick(undefined, {
      train: { steps: 1e7, batch: 16, validateEvery: '500 steps' },
      runtime: { parallel: 2, threads: 1 },
    }),
  )
  await goTo(page, `/runs/${id}`)
  await page.getByRole('tab', { name: 'Curves' }).click()
  await page.getByLabel('Show every step').check()
  const steps = async () => (await api.readRun({ id })).folds.map((fold) => fold.steps)
  while ((await steps()).includes(0)) await page.waitForTimeout(200)
  const before = await steps()
  const gaps = await page.evaluate(async (seconds) => {
    const times = [performance.now()]
    while (times.at(-1) - times[0] < 1000 * seconds) {
      times.push(await new Promise(requestAnimationFrame).then(() => performance.now()))
    }
    return times
      .slice(1)
      .map((time, index) => time - times[index])
      .sort((a, b) => a - b)
  }, WATCHED_SECONDS)
  const rates = (await steps()).map((now, fold) => formatCount(Math.round((now - before[fold]) / WATCHED_SECONDS)))
  await api.stopRun({ id })
  const slow = gaps[Math.floor(0.99 * gaps.length)]
  report(
    `the Run view while two folds log ${rates.join(' and ')} steps a second`,
    `${(gaps.length / WATCHED_SECONDS).toFixed(0)} frames a second; 99% within ${ms(slow)}, the slowest ${ms(gaps.at(-1))}`,
    '99% within 50 ms',
    slow <= 50,
  )
}

async function besideMlflow({ api, home }, like) {
  const workspace = new Workspace(home)
  const batches = range(POINTS_BESIDE_MLFLOW / POINTS_A_CALL).map((call) =>
    pointsFrom(1 + call * POINTS_A_CALL, POINTS_A_CALL),
  )
  addRun(workspace.db, like, 'logged', POINTS_BESIDE_MLFLOW)
  const recorder = new Recorder(workspace, 'logged')
  const start = performance.now()
  for (const points of batches) {
    recorder.report(0, { kind: 'progress', ...points.at(-1), points: { 'step/loss': points } })
  }
  const rate = (1000 * POINTS_BESIDE_MLFLOW) / (performance.now() - start)
  workspace.close()

  const times = []
  for (let round = 0; round < ROUNDS; round++) {
    const asked = performance.now()
    await api.readCurves({ id: 'logged', series: ['step/loss'], width: 250 })
    times.push(performance.now() - asked)
  }
  const theirs = JSON.parse(
    runPython('peers', 'test/bench/mlflow_store.py', [scratch(), POINTS_BESIDE_MLFLOW, POINTS_A_CALL].map(String)),
  )
  const against = (what, own, other, ratio) =>
    report(
      `${what}, beside MLflow ${theirs.version}`,
      `${own} against ${other}, ${ratio.toFixed(0)} times`,
      '20 times or more',
      ratio >= 20,
    )
  against(
    'points logged a second',
    formatCount(Math.round(rate)),
    formatCount(Math.round(theirs.rate)),
    rate / theirs.rate,
  )
  const quickest = 1000 * Math.min(theirs.whole, theirs.sampled)
  const other = `${ms(1000 * theirs.sampled)} sampled or ${ms(1000 * theirs.whole)} whole`
  against(
    `${formatCount(POINTS_BESIDE_MLFLOW)} points to a chart's data`,
    ms(median(times)),
    other,
    quickest / median(times),
  )
}

export async function history() {
  pythonFor('peers')
  const { home, like, points } = await largeWorkspace()
  console.log(`        a workspace of ${formatCount(RUNS)} runs and ${formatCount(points)} points`)
  queries(home)
  await withApp(async (app) => {
    // The check of TensorFlow that the app starts with would take a core from the first measurement.
    await app.api.readSystem({})
    await pages(app)
    await curve(app)
    await besideMlflow(app, like)
    await smoothness(app)
  }, home)
}
