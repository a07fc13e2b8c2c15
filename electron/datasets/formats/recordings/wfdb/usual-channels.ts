// An archive's records may have different leads, as MIT-BIH's do. A model needs the same in each.
import { listSome, plural } from '#shared/format'
import type { Channel, Recording } from '../../../recordings/recording'
import type { Entry } from '../../files/entry'
import type { Findings, Source } from '../../reader'
import { simplify } from '../../tables/header'
import { countKinds } from '../events'
import { readHeader } from './header'
import { signalNames } from './record'

/** A channel that this share of the records has is worth leaving the others out for. */
const USUAL_SHARE = 0.9
/** Failing that, the commonest one, if it is in this share. */
const LEAST_SHARE = 0.5

function usualAmong(records: readonly ReadonlySet<string>[]): string[] {
  const counts = [...countKinds(records.flatMap((names) => [...names]))].sort(([, a], [, b]) => b - a)
  const inShare = (share: number): string[] =>
    counts.flatMap(([name, count]) => (count >= share * records.length ? name : []))
  const usual = inShare(USUAL_SHARE)
  return usual.length > 0 ? usual : inShare(LEAST_SHARE).slice(0, 1)
}

/** Keeps the channels that nearly all the records have, or those of data.pick, and the records that have them. */
export function withUsualChannels<Own extends Entry>(entries: Own[], source: Source, { warnings }: Findings): Own[] {
  const { pick, forModel, literal, window } = source
  if (entries.length < 2 || window === undefined || literal || pick?.some((own) => typeof own === 'number')) {
    return entries
  }
  if (forModel || !entries.every(({ format }) => format.extensions.includes('.hea'))) return entries
  const records = entries.map(({ path }) => new Set(signalNames(readHeader(path), source.path).map(simplify)))
  const wanted = pick?.map((name) => simplify(String(name))) ?? usualAmong(records)
  const hasAll = records.map((names) => wanted.every((name) => names.has(name)))
  if (wanted.length === 0 || !hasAll.includes(true)) return entries

  const lacking = entries.flatMap(({ name }, index) => (hasAll[index] ? [] : name))
  if (lacking.length > 0) {
    const message = `${plural(lacking.length, 'record lacks', 'records lack')} a channel that is read from the others, and so cannot be used: ${listSome(lacking)}. Choose the channels with data.pick.`
    warnings.push({ code: 'unused-records', message })
  }
  const marked = (channel: Channel): Channel =>
    wanted.includes(simplify(channel.name)) ? channel : { ...channel, whyIgnored: 'Too few of the records have it.' }
  return entries
    .filter((_, index) => hasAll[index])
    .map((entry) => ({
      ...entry,
      describe(opened: Recording) {
        const recording = entry.describe?.(opened) ?? opened
        return { ...recording, channels: recording.channels.map(marked) }
      },
    }))
}
