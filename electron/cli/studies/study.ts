// What a synthetic study is made of.
import type { Random } from '#shared/random'

export interface StudyFile {
  /** Within the study's folder. */
  path: string
  content: string | Uint8Array
}

export interface Study {
  description: string
  /** The text of its experiment file. */
  experiment: string
  /** The same on every call. */
  files(): Iterable<StudyFile>
}

/** Noise with an sd of 1, in a band about `width` Hz wide around `hertz`. Each call gives the next point. */
export function rhythm(random: Random, rate: number, hertz: number, width: number): () => number {
  const kept = Math.exp((-Math.PI * width) / rate)
  const fresh = Math.sqrt(1 - kept ** 2)
  const cosine = kept * Math.cos((2 * Math.PI * hertz) / rate)
  const sine = kept * Math.sin((2 * Math.PI * hertz) / rate)
  let real = random.normal()
  let imaginary = random.normal()
  return () => {
    const turned = cosine * real - sine * imaginary + fresh * random.normal()
    imaginary = sine * real + cosine * imaginary + fresh * random.normal()
    real = turned
    return real
  }
}

/** Noise with an sd of 1 whose power falls with frequency, as that of EEG does. */
export function background(random: Random): () => number {
  const kept = 0.85
  let last = random.normal()
  return () => (last = kept * last + Math.sqrt(1 - kept ** 2) * random.normal())
}

/** A factor around 1, for what differs between people or days. */
export const varied = (random: Random, spread: number): number => Math.exp(spread * random.normal())

export const numbered = (prefix: string, index: number): string => `${prefix}${String(index + 1).padStart(2, '0')}`
