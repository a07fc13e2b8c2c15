// Events from a channel of trigger codes.
import { groupBy, sum } from '#shared/arrays'
import { LIMITS } from '#shared/limits'
import type { Annotation, Recording, Stretch } from '../../recordings/recording'
import { namesTrigger } from '../../roles/words'
import { checkEventCount } from './events'
import { PIECE } from './stored'

/** A code, and how long it is held. */
interface Run {
  code: number
  onset: number
  points: number
}

/** A line that is at one level for this share of the time rests there. */
const RESTING_SHARE = 0.9

/** Undefined for a channel with too many levels to be codes, such as a photodiode's. */
function runsOf(path: string, stretches: readonly Stretch[], channel: number, rate: number): Run[] | undefined {
  const runs: Run[] = []
  const codes = new Set<number>()
  for (const stretch of stretches) {
    let run: Run | undefined
    for (let from = 0, values; (values = stretch.read(channel, from, PIECE)).length > 0; from += PIECE) {
      for (let point = 0; point < values.length; point++) {
        const code = values[point] || 0
        if (code !== run?.code) {
          run = { code, onset: stretch.start + (from + point) / rate, points: 0 }
          checkEventCount(runs.push(run) / 2, path)
          if (codes.add(code).size > LIMITS.classes) return undefined
        }
        run.points++
      }
    }
  }
  return runs
}

/** The level between codes is 0, unless some lines of the port are left high. Codes that are held in turn have none. */
function restingCode(runs: readonly Run[]): number {
  const byCode = groupBy(runs, ({ code }) => code)
  if (byCode.has(0)) return 0
  const pointsIn = (some: readonly Run[]): number => sum(some.map(({ points }) => points))
  const total = pointsIn(runs)
  const isRest = (own: Run[]): boolean =>
    pointsIn(own) >= RESTING_SHARE * total || (byCode.size > 2 && 2 * own.length >= runs.length - 1 && own.length > 2)
  return [...byCode.values()].find(isRest)?.[0].code ?? 0
}

/** The lines of a port do not all switch at once, so one point may catch a part of the code beside it. */
const isPartOf = (run: Run, other: Run | undefined): boolean =>
  run.points === 1 && other !== undefined && other.points > 1 && (run.code & other.code) === run.code

function eventsIn(runs: readonly Run[]): Annotation[] {
  const rest = restingCode(runs)
  const coded = (index: number): Run | undefined => (runs[index]?.code === rest ? undefined : runs[index])
  return runs.flatMap((run, index) => {
    if (run.code === rest || isPartOf(run, coded(index - 1)) || isPartOf(run, coded(index + 1))) return []
    // What the recording starts with is no change. It is an event if it comes again, and else the state that the port was in.
    if (index === 0 && runs.findLastIndex(({ code }) => code === run.code) === 0) return []
    return { onset: run.onset, duration: 0, label: String(run.code) }
  })
}

/** From the first channel that is named as triggers are, and has any. `recode` gives what a channel's levels stand for. */
export function triggerEvents(
  path: string,
  { channels, stretches }: Pick<Recording, 'channels' | 'stretches'>,
  recode?: (channel: number, levels: number[]) => number[],
): Recording['spareEvents'] {
  const candidates = [...channels.keys()].filter((channel) => namesTrigger(channels[channel].name))
  if (candidates.length === 0) return undefined
  function eventsOf(channel: number): Annotation[] {
    const runs = runsOf(path, stretches, channel, channels[channel].rate) ?? []
    const levels = [...new Set(runs.map(({ code }) => code))]
    const codes = new Map((recode?.(channel, levels) ?? levels).map((code, place) => [levels[place], code]))
    // Noise has fractions, or changes all the time.
    const areCodes =
      [...codes.values()].every(Number.isInteger) && sum(runs.map(({ points }) => points)) > 2 * runs.length
    return areCodes ? eventsIn(runs.map((run) => ({ ...run, code: codes.get(run.code) ?? 0 }))) : []
  }
  return {
    from: 'its trigger codes',
    read: () => candidates.reduce<Annotation[]>((found, channel) => (found.length > 0 ? found : eventsOf(channel)), []),
  }
}
