// Five folds, from the command to the result, against a script that trains them in turn.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { median, range } from '#shared/arrays'
import { ELECTRON } from '../support/app'
import { runPython } from '../support/python'
import { BUILT, DATA, scratch } from '../support/setting'
import { report } from '../support/targets'
import { bestJob } from './steps'
import { WORKLOADS } from './workloads'

const ROUNDS = 3
const TARGET = 1.25
const JOB = { path: join(DATA, 'emg'), folds: 5, epochs: 3, batch: 64 }

function timed(work) {
  const began = performance.now()
  return { ...work(), seconds: (performance.now() - began) / 1000 }
}

/** In Electron's executable, as the installed command runs, and in an empty workspace. */
function ours() {
  const settings = [`data.path=${JOB.path}`, `split.folds=${JOB.folds}`, 'model.name=fcn', 'train.select=last']
  const args = [...settings, `train.epochs=${JOB.epochs}`, `train.batch=${JOB.batch}`].flatMap((own) => ['--set', own])
  const output = execFileSync(ELECTRON, [join(BUILT, 'cli.cjs'), 'train', '--json', '--gpus', 'none', ...args], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', FOLDWISE_HOME: scratch() },
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  return { accuracy: JSON.parse(output).summary.accuracy.mean }
}

export function wholeJob() {
  const { threads, isLast } = bestJob(WORKLOADS.fcn).job
  const script = JSON.stringify({ ...JOB, threads, isLast, out: scratch() })
  const rounds = range(ROUNDS).map(() => ({
    own: timed(ours),
    other: timed(() => JSON.parse(runPython('peers', 'test/bench/torch_folds.py', [script]))),
  }))
  const side = (who) => {
    const [seconds, accuracy] = ['seconds', 'accuracy'].map((key) => median(rounds.map((round) => round[who][key])))
    return `${seconds.toFixed(1)} s for an accuracy of ${accuracy.toFixed(3)}`
  }
  const ratio = median(rounds.map(({ own, other }) => other.seconds / own.seconds))
  report(
    'five folds of fcn on emg',
    `${side('own')}; the script ${side('other')}; ${ratio.toFixed(2)} times as fast`,
    `${TARGET} or more`,
    ratio >= TARGET,
  )
}
