// Makes samples measure the same thing, where that only shows once all of them have been seen.
import { range } from '#shared/arrays'
import type { RoleEntry } from '#shared/samples/roles'
import { joinRows, Reread, type Findings, type RawSample, type Source } from '../formats/reader'
import { describeBand, intoBand, RateSurvey } from '../recordings/band'
import { SET_IN_ROLES } from '../roles/table'

const rowsOf = ({ values, channels }: RawSample): Float32Array[] => {
  const length = values.length / channels
  return range(channels).map((channel) => values.subarray(channel * length, (channel + 1) * length))
}

const mayLearn = ({ like, literal, window }: Source): boolean => !like && !literal && window === undefined

/** More rates than this are no recorders: each sample's times have been stretched to its own duration. */
const MOST_RECORDERS = 4

/** For samples that have times of their own. */
export function* atOneRate(samples: Iterable<RawSample>, source: Source, findings: Findings): Generator<RawSample> {
  const { band } = source
  const survey = new RateSurvey()
  let count = 0
  for (const sample of samples) {
    const { rate } = sample
    const rows = rate && !sample.problem && !sample.values.includes(NaN) ? rowsOf(sample) : undefined
    if (rate && rows && band) {
      yield {
        ...sample,
        ...joinRows(
          rows.map((row, channel) => intoBand(row, rate, band.rate, band, channel)),
          sample.place,
        ),
      }
      continue
    }
    if (rate && survey.rateCount <= MOST_RECORDERS) rows?.forEach((row, channel) => survey.see(channel, rate, row))
    count++
    yield sample
  }
  if (band && source.window === undefined) {
    findings.band = band
    findings.notes.push(describeBand(band))
  }
  const found = mayLearn(source) && survey.rateCount <= Math.min(MOST_RECORDERS, count / 4) ? survey.band() : undefined
  if (found) throw new Reread({ band: found })
}

const FEWEST_POINTS = 8
const FEWEST_SAMPLES = 12
const nameOf = (channel: number): string => `channel ${channel + 1}`

/** For channels without names. One that is constant in each sample holds a label or a fact, and was no measurement. */
export function* withoutStillChannels(
  samples: Iterable<RawSample>,
  source: Source,
  findings: Findings,
): Generator<RawSample> {
  const set = Object.entries(source.roles ?? {}).map(([name, role]): RoleEntry => ({ name, role, why: SET_IN_ROLES }))
  const known = [...set, ...(source.dropped ?? source.like?.roles ?? [])].filter(({ name }) =>
    /^channel \d+$/.test(name),
  )
  const entries = known.filter(({ name }, index) => known.findIndex((other) => other.name === name) === index)
  const isKept = (channel: number): boolean =>
    (entries.find(({ name }) => name === nameOf(channel))?.role ?? 'signal') === 'signal'
  let still: { channel: number; first: number; varies: boolean }[] | undefined
  let count = 0
  let channels = 0
  for (const sample of samples) {
    if (
      findings.channelNames ||
      sample.image ||
      sample.problem ||
      sample.channels === 1 ||
      sample.channels === source.forModel?.channels
    ) {
      yield sample
      continue
    }
    const rows = entries.length > 0 || still?.length !== 0 ? rowsOf(sample) : []
    still ??= rows.flatMap((row, channel) =>
      row.length >= FEWEST_POINTS ? { channel, first: row[0], varies: false } : [],
    )
    still = still.filter(({ channel }) =>
      rows.at(channel)?.every((value, _, row) => value === row[0] || Number.isNaN(value)),
    )
    for (const own of still) own.varies ||= rows[own.channel][0] !== own.first
    count++
    channels = sample.channels
    yield entries.length > 0
      ? {
          ...sample,
          ...joinRows(
            rows.filter((_, channel) => isKept(channel)),
            sample.place,
          ),
        }
      : sample
  }
  findings.roles.push(...entries.filter(({ name }) => Number(name.split(' ')[1]) <= channels))
  const why = 'It never changes within a sample, so it describes that.'
  const dropped =
    still?.flatMap(({ channel, varies }): RoleEntry[] =>
      varies ? [{ name: nameOf(channel), role: 'ignored', why }] : [],
    ) ?? []
  if (
    mayLearn(source) &&
    !source.dropped &&
    count >= FEWEST_SAMPLES &&
    dropped.length > 0 &&
    (still?.length ?? 0) < channels
  ) {
    throw new Reread({ dropped })
  }
}
