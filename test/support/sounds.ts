// Synthetic clips of sound.
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { folderWith } from './data'
import { wavBytes } from './writers/wav'

/** A tone that glides from one pitch to another, in Hz. */
export function glide([from, to], { rate = 8000, seconds = 0.25, level = 0.3, noise = 0.01, seed = 0 } = {}) {
  const random = randomFor('glide', seed)
  return range(Math.round(rate * seconds)).map((point) => {
    const time = point / rate
    const turns = from * time + ((to - from) * time ** 2) / (2 * seconds)
    return level * (Math.sin(2 * Math.PI * turns) + noise * random.normal())
  })
}

const SPEAKERS = ['anna', 'ben', 'chen', 'dara']
const WORDS = { rise: [400, 1600], sink: [1600, 400] }

/** Two words by four speakers, who differ in pitch and loudness, in clips of unequal length. */
export function spokenWords({ takes = 3, isFlat = false, rate = 8000, noise } = {}) {
  const files = Object.entries(WORDS).flatMap(([word, pitches]) =>
    SPEAKERS.flatMap((speaker, who) =>
      range(takes).map((take) => {
        const name = `${word}_${speaker}_${take}.wav`
        const own = pitches.map((pitch) => pitch * (1 + 0.1 * who + 0.03 * take))
        const clip = glide(own, { rate, noise, seconds: 0.2 + 0.02 * take, level: 0.6 / 2 ** who, seed: name })
        return [isFlat ? name : `${word}/${name}`, wavBytes([clip], { rate })]
      }),
    ),
  )
  return folderWith(Object.fromEntries(files))
}
