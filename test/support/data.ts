// Synthetic datasets for tests and measurements.
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { writeNpy } from '#electron/files/npy'
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { scratch } from './setting'

/** Class k is a sine of k + 1 cycles under noise. Every group has every class. */
export function sines({
  samples = 120,
  channels = 2,
  length = 16,
  classes = 3,
  groups = 5,
  noise = 0.3,
  seed = 0,
} = {}) {
  const random = randomFor('sines', seed)
  const labels = Int32Array.from({ length: samples }, (_, sample) => sample % classes)
  const signals = Float32Array.from({ length: samples * channels * length }, (_, index) => {
    const label = labels[Math.floor(index / (channels * length))]
    return Math.sin((2 * Math.PI * (label + 1) * (index % length)) / length) + noise * random.normal()
  })
  const domains = groups ? labels.map((_, sample) => Math.floor(sample / classes) % groups) : null
  return { signals, labels, domains, shape: [samples, channels, length] }
}

export function npyFolder({ signals, labels, domains, shape } = sines(), folder = scratch()) {
  writeNpy(join(folder, 'signals.npy'), signals, shape)
  writeNpy(join(folder, 'labels.npy'), labels)
  if (domains) writeNpy(join(folder, 'domains.npy'), domains)
  return folder
}

export function fileWith(name, content) {
  const path = join(scratch(), name)
  writeFileSync(path, content)
  return path
}

/** For CSV without quotes. */
export function csvRows(text) {
  const [header, ...rows] = text
    .trim()
    .split('\n')
    .map((line) => line.split(','))
  return rows.map((cells) => Object.fromEntries(header.map((name, column) => [name, cells[column]])))
}

/** `files` has each one's content by its path. */
export function folderWith(files) {
  const folder = scratch()
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
  return folder
}

/** Two domains of the same three classes. In domain 1 every sample drifts, by three times the height of its wave. */
export function shiftedDomains({ each = 300, length = 32, seed = 0 } = {}) {
  const data = sines({ samples: 2 * each, channels: 1, length, noise: 0.5, seed })
  const domains = data.labels.map((_, sample) => Math.floor(sample / each))
  const drift = (index) => 6 * domains[Math.floor(index / length)] * ((index % length) / length - 0.5)
  return { ...data, domains, signals: data.signals.map((value, index) => value + drift(index)) }
}

/** A synthetic table of 6 subjects. `sampleFor` gives a sample's label cells and the three levels of its signal. */
export function labelledTable(header, sampleFor, samples = 120) {
  const random = randomFor('labelled table', header)
  const rows = range(samples).map((sample) => {
    const { cells, levels } = sampleFor(random)
    const signal = range(12).map((point) => (levels[point % 3] + 0.1 * random.normal()).toFixed(3))
    return [`s${sample % 6}`, ...cells, ...signal].join()
  })
  return fileWith(
    'table.csv',
    [['subject', header, ...range(12).map((point) => `t${point}`)].join(), ...rows].join('\n'),
  )
}

/** A synthetic table with cells such as `AF;PVC`. Each label raises one third of the signal. */
export const multilabelTable = () =>
  labelledTable('label', (random) => {
    const levels = [0, 1, 2].map(() => Number(random.uniform() < 0.5))
    return { cells: [['AF', 'LBBB', 'PVC'].filter((_, label) => levels[label]).join(';')], levels }
  })
