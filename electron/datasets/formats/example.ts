// Synthetic wrist movements. Each subject has a tempo, a strength and a way of wearing the sensor, as real ones do.
import { range } from '#shared/arrays'
import { randomFor, type Random } from '#shared/random'
import { EXAMPLE_PATH } from '#shared/samples/dataset'
import type { Format } from './format'

const SUBJECTS = 10
const TAKES = 10
const CHANNELS = 3
const LENGTH = 48
const NOISE = 0.55

const wave = (cycles: number): number => Math.sin(2 * Math.PI * cycles)
const bump = (offset: number, width: number): number => Math.exp(-((offset / width) ** 2))

/** The three axes at a time that runs from about 0 to 1. */
const MOVEMENTS: Record<string, (time: number) => number[]> = {
  circle: (time) => [wave(2 * time), wave(2 * time + 0.25), 0],
  shake: (time) => [wave(4 * time), 0.4 * wave(4 * time), 0],
  swipe: (time) => [1.5 * wave(time - 0.5) * bump(time - 0.5, 0.4), 0, 0.6 * bump(time - 0.5, 0.2)],
  wave: (time) => [wave(2.6 * time), 0.5 * wave(2.6 * time + 0.12), 0.2 * wave(time)],
}

function newSubject(random: Random): (movement: string) => Float32Array {
  const tempo = Math.exp(0.2 * random.normal())
  const strength = Math.exp(0.2 * random.normal())
  const mixing = range(CHANNELS).map((row) =>
    range(CHANNELS).map((axis) => Number(row === axis) + 0.3 * random.normal()),
  )
  return (movement) => {
    const shift = 0.08 * random.normal()
    const speed = tempo * Math.exp(0.06 * random.normal())
    return new Float32Array(CHANNELS * LENGTH).map((_, index) => {
      const axes = MOVEMENTS[movement](0.5 + ((index % LENGTH) / LENGTH - 0.5 + shift) * speed)
      const clean = mixing[Math.floor(index / LENGTH)].reduce((total, weight, axis) => total + weight * axes[axis], 0)
      // Rounding hides the last bits of sin and exp, which differ between runtimes, from the fingerprint.
      return Math.round(1000 * (strength * clean + NOISE * random.normal())) / 1000
    })
  }
}

export const exampleFormat: Format = {
  name: 'synthetic',
  extensions: [],
  *read(_, findings) {
    findings.notes.push('Synthetic data: four wrist movements on three axes, by ten simulated subjects.')
    for (const subject of range(SUBJECTS)) {
      const perform = newSubject(randomFor('example', subject))
      for (const label of range(TAKES).flatMap(() => Object.keys(MOVEMENTS))) {
        yield { values: perform(label), channels: CHANNELS, label, group: `S${subject + 1}`, place: EXAMPLE_PATH }
      }
    }
  },
}
