// How a run and a sweep are followed.
import { formatHeadline, plural } from '#shared/format'
import { describeRerun, describeRuntime } from '#shared/runs/describe'
import { isActive, type Run } from '#shared/runs/run'
import type { Sweep } from '#shared/sweep/sweep'
import type { Followed } from './follow'
import { answer, EXIT, tell } from './session'
import { sweepProgressText, sweepText } from './sweep-text'
import { progressText, runText, shareText, warmStartText, warningLines } from './text'

const lines = (...parts: (string | null)[]): string => parts.filter(Boolean).join('\n')

const inBackground = (what: string, id: string): string =>
  `${what} ${id} goes on in the background. Follow it with "show ${id}"; end it with "stop ${id}".`

const progressOf = ({ status, progress }: Run | Sweep, text: string): ReturnType<Followed<Run>['progress']> => ({
  share: progress,
  text: status === 'stopping' ? 'saving and stopping' : text,
  isOver: !isActive(status),
})

function exitFor(isDone: boolean, { id, status }: Run | Sweep): number {
  if (status === 'stopped') tell(`"resume ${id}" goes on from here.`)
  if (isDone) return EXIT.done
  return status === 'stopped' ? EXIT.stopped : EXIT.failed
}

export const RUN: Followed<Run> = {
  introduce: ({ id, name, runtime, warmStart, warnings, rerunOf }) =>
    lines(
      `Run ${id}: ${name}`,
      rerunOf && describeRerun(rerunOf),
      `${describeRuntime(runtime)}.`,
      warmStart && warmStartText(warmStart),
      warningLines(warnings, runtime.notice),
    ),
  inBackground: ({ id }) => inBackground('Run', id),
  read: (api, { id }) => api.readRun({ id }) as Promise<Run>,
  stop: (api, { id }) => api.stopRun({ id }),
  progress: (run) =>
    progressOf(run, run.soFar ? shareText(run, `${formatHeadline(run.soFar)} so far`) : progressText(run)),
  conclude(command, started, run) {
    const news = warningLines(
      run.warnings.filter(({ message }) => !started.warnings.some((told) => told.message === message)),
      run.runtime.notice === started.runtime.notice ? null : run.runtime.notice,
    )
    for (const text of [news, run.error]) if (text) tell(text)
    // With --fold, the other folds may be unfinished and yet all that was asked is done.
    const asked = started.folds.filter(({ status }) => isActive(status))
    const exit = exitFor(asked.length > 0 && asked.every(({ index }) => run.folds[index].status === 'finished'), run)
    answer(command, run, () => runText({ ...run, error: null }))
    return exit
  },
}

export const SWEEP: Followed<Sweep> = {
  introduce: ({ id, name, trialCount, foldCount, warnings }) =>
    lines(
      `Sweep ${id}: ${name}, ${plural(trialCount, 'trial')} of ${plural(foldCount, 'fold')}`,
      warningLines(warnings),
    ),
  inBackground: ({ id }) => inBackground('Sweep', id),
  read: (api, { id }) => api.readSweep({ id }),
  stop: (api, { id }) => api.stopSweep({ id }),
  progress: (sweep) => progressOf(sweep, sweepProgressText(sweep)),
  conclude(command, _, sweep) {
    const exit = exitFor(sweep.status === 'finished', sweep)
    answer(command, sweep, sweepText)
    return exit
  },
}
