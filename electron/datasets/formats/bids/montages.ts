// A study's recordings may have different channels, and a model needs the same in each.
import { InputError } from '#shared/errors'
import type { Source } from '../reader'
import { countKinds } from '../recordings/events'
import { simplify } from '../tables/header'

/** Channels that are bad or absent somewhere are left out everywhere while that costs no more than this share of them. */
export const MOST_LEFT_OUT = 0.25

/** From the signals of each recording: those that some lack, by their simplified names, if they are few. */
export function rareChannels(recordings: readonly string[][], { path, pick, like }: Source): Map<string, string> {
  if (pick ?? like) return new Map()
  const names = new Map(recordings.flat().map((name) => [simplify(name), name]))
  const counts = countKinds(recordings.flatMap((own) => [...new Set(own.map(simplify))]))
  const rare = [...names].filter(([simple]) => counts.get(simple) !== recordings.length)
  if (rare.length > 0 && rare.length === names.size) {
    throw new InputError(
      `${path}: no channel is in all of its recordings, as where each patient has electrodes of their own. Choose one subject's folder, or recordings with the same channels in data.files.`,
    )
  }
  return new Map(rare.length <= Math.max(1, MOST_LEFT_OUT * names.size) ? rare : [])
}
