import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { readSampleIndex } from '#electron/datasets/labels/targets'
import { convertNewData } from '#electron/datasets/new-data'
import { plotPage } from '#electron/datasets/signals/plots'
import { writeNpy } from '#electron/files/npy'
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { convert } from '../../support/convert'
import { fileWith, folderWith } from '../../support/data'
import { codesOf } from '../../support/runs'
import { scratch } from '../../support/setting'

const random = randomFor('labels')
const noise = () => random.normal().toFixed(3)
const below = (count) => Math.floor(count * random.uniform())
const drawn = (count, draw) => range(count).map(draw)

/** Each column is a list of cells. Two columns of noise are the signal. */
function table(columns, separator = ',') {
  const rows = Object.values(columns)[0].length
  const all = { ...columns, rms: drawn(rows, noise), zc: drawn(rows, noise) }
  const lines = [Object.keys(all), ...range(rows).map((row) => Object.values(all).map((cells) => cells[row]))]
  return fileWith('a.csv', lines.map((cells) => cells.join(separator)).join('\n'))
}
const namesOf = ({ targets }) => targets.map(({ name }) => name)

const RATES = drawn(120, () => Number((75 + 12 * random.normal()).toFixed(2)))
const AGES = [23, 71, 34, 58, 45, 29, 66, 52, 80, 38]
const NAMES = ['AF', 'LBBB', 'PVC']
const MARKS = drawn(24, (row) => NAMES.map((_, name) => (row >> name) % 2))
const cellsOf = (marks, separator = ';') => marks.map((own) => NAMES.filter((_, name) => own[name]).join(separator))

describe('one column of numbers', () => {
  const times = (values, count) => values.flatMap((value) => drawn(count, () => value))
  const from = (least, count, step = 1) => range(count).map((place) => Number((least + step * place).toFixed(3)))

  test.each([
    ['digits', times(range(10), 3)],
    ['signs', times([-1, 1], 6)],
    ['doses', times([0.5, 1, 1.5], 4)],
    ['37 classes', times(from(1, 37), 5)],
    ['52 classes of two samples', times(from(1, 52), 2)],
    ['1,000 classes', times(range(1000), 3)],
    ['the codes of letters', times(from(65, 26), 8)],
    ['trigger codes', times([11, 12, 13, 21, 22, 23, 31, 32, 33], 8)],
    ['40 frequencies of flicker', times(from(8, 40, 0.2), 6)],
  ])('is classes, and also a target, as %s', (_, label) => {
    const found = convert(table({ label }))
    expect(found).toMatchObject({ labelKind: 'classes', targets: [{ name: 'label' }] })
    expect(found.targetOf).toEqual(label)
  })

  test.each([
    ['heart rates', RATES],
    ['whole heart rates', RATES.map(Math.round)],
    ['many whole heart rates', drawn(3000, () => Math.round(75 + 10 * random.normal()))],
    ['shares that are often 0', drawn(60, (row) => (row % 3 ? random.uniform() : 0))],
  ])('is measurements as %s', (_, pulse) => {
    const found = convert(table({ pulse }), { label: 'pulse' })
    expect(found).toMatchObject({ labelKind: 'measurements', targets: [{ name: 'pulse', most: Math.max(...pulse) }] })
    expect(found.targetOf).toEqual(pulse)
    expect(codesOf(found)).not.toContain('imbalanced')
  })

  test.each(['subject', 'group', 'wer'])('is measurements where each %s has one age', (column) => {
    const found = convert(table({ [column]: times(range(10), 12), age: times(AGES, 12) }), { label: 'age' })
    expect(found.labelKind).toBe('measurements')
    expect(found.groups).toHaveLength(10)
  })

  test('past the limit of classes has one, says why, and counts in the fingerprint', () => {
    const y = drawn(1100, (row) => (row * 0.618034) % 1)
    const path = table({ y })
    const found = convert(path)
    expect(found).toMatchObject({ labelKind: 'measurements', classes: [{ count: 1100 }] })
    expect(found.whyNoClasses).toContain('line 1002: there are more than 1,000 different labels')
    expect(found.targetOf).toEqual(y)
    writeFileSync(path, readFileSync(path, 'utf8').replace(`\n${y[5]},`, '\n7,'))
    expect(convert(path).fingerprint).not.toBe(found.fingerprint)
  })

  test('may have decimal commas, also in quotes', () => {
    const cells = RATES.map((rate) => String(rate).replace('.', ','))
    expect(convert(table({ y: cells }, ';')).targetOf).toEqual(RATES)
    expect(convert(table({ y: cells.map((cell) => `"${cell}"`) })).targetOf).toEqual(RATES)
  })

  test('may have spaces between thousands, or full-width digits', () => {
    expect(convert(table({ y: ['1\u00a0838,5', '２７．５', '−3,25'] }, ';')).targetOf).toEqual([1838.5, 27.5, -3.25])
  })

  test('is refused where its commas may separate thousands, until that is settled', () => {
    const grams = drawn(40, (row) => 2500 + 37 * row + below(30))
    const path = table({ y: grams.map((value) => value.toLocaleString('en')) }, '\t')
    expect(() => convert(path)).toThrow('line 2: the comma in the label')
    expect(convert(path, { decimal: 'point' }).targetOf).toEqual(grams)
  })

  test.each(['', 'NaN', 'NA'])('lacks a label where it has "%s"', (cell) => {
    expect(() => convert(table({ y: RATES.with(7, cell) }))).toThrow('line 9: the label is missing')
  })

  test('names a word among measurements', () => {
    const { warnings, targets } = convert(table({ y: RATES.with(7, '<40') }))
    expect(targets).toBeUndefined()
    expect(warnings[0].message).toContain('line 9: the label "<40" is not a number')
  })

  test('is plotted from low values to high ones', () => {
    const found = convert(table({ y: drawn(1100, () => random.uniform()) }))
    const shown = plotPage(found.folder, found, 0, 4).map(({ label }) => Math.floor(4 * label))
    expect(shown).toEqual([0, 1, 2, 3])
  })
})

describe('targets in other formats', () => {
  const values = [0.25, 3, -1.5]

  test.each([
    ['a.ts', `@targetLabel true\n@data\n${values.map((value, row) => `1,${row},4:${value}`).join('\n')}`],
    ['a.arff', `@attribute a1 real\n@attribute a2 real\n@attribute depth real\n@data\n1,2,0.25\n4,3,3\n5,7,-1.5`],
  ])('are read from %s', (name, text) => {
    expect(convert(fileWith(name, text))).toMatchObject({ labelKind: 'measurements', targetOf: values })
  })

  test.each([
    [[6], ['target']],
    [
      [3, 2],
      ['target1', 'target2'],
    ],
  ])('are read from a labels.npy of %j', (shape, names) => {
    const folder = scratch()
    writeNpy(join(folder, 'signals.npy'), Float32Array.from(drawn(4 * shape[0], noise)), [shape[0], 4])
    writeNpy(join(folder, 'labels.npy'), Float32Array.of(0.1, 2, 3.5, 4, 5, 6), shape)
    const found = convert(folder)
    expect(namesOf(found)).toEqual(names)
    expect(found).toMatchObject({ labelKind: 'measurements', targetOf: [0.1, 2, 3.5, 4, 5, 6] })
  })

  test('are read from a manifest', () => {
    const files = Object.fromEntries(range(3).map((file) => [`${file}.csv`, `x\n${drawn(4, noise).join('\n')}`]))
    const manifest = 'file,sys,dia,dx\n0.csv,120.5,80,AF;PVC\n1.csv,131,85,\n2.csv,99,60,AF'
    const folder = folderWith({ ...files, 'manifest.csv': manifest })
    expect(convert(folder, { label: 'sys' }).targetOf).toEqual([120.5, 131, 99])
    expect(convert(folder, { label: ['sys', 'dia'] }).targetOf).toEqual([120.5, 80, 131, 85, 99, 60])
    expect(convert(folder, { label: 'dx' }).targetOf).toEqual([1, 1, 0, 0, 1, 0])
    expect(() => convert(folder, { label: ['sys', 'dias'] })).toThrow('no column named "dias"')
  })

  test('are read from the long form', () => {
    const rows = range(8).map((row) => `${row >> 2},${row % 4},${row < 4 ? '1.5,2' : '3,4'},${noise()}`)
    const path = fileWith('a.csv', ['sample,time,a,b,x', ...rows].join('\n'))
    expect(convert(path, { label: ['a', 'b'] })).toMatchObject({ channels: 1, targetOf: [1.5, 2, 3, 4] })
  })
})

describe('several label columns', () => {
  const path = table({ sys: RATES, dia: RATES.toReversed() })

  test.each([[['dia', 'sys']], ['dia,sys'], ['[dia, sys]'], [[2, 1]], ['2,1']])('are named as %j', (label) => {
    const found = convert(path, { label })
    expect(found).toMatchObject({ labelKind: 'measurements', length: 2, classes: [{ count: 120 }] })
    expect(namesOf(found)).toEqual(['dia', 'sys'])
    expect(found.targetOf.slice(0, 2)).toEqual([RATES[119], RATES[0]])
    expect(found.whyNoClasses).toContain('each sample has 2 labels')
  })

  test('are sets if they say yes or no', () => {
    const words = [
      [0, 1],
      ['No', 'yes'],
      ['FALSE', 'TRUE'],
    ]
    const columns = NAMES.map((name, place) => [name, MARKS.map((own) => words[place][own[place]])])
    const found = convert(table(Object.fromEntries(columns)), { label: NAMES })
    expect(found).toMatchObject({ labelKind: 'sets', targetOf: MARKS.flat() })
    expect(plotPage(found.folder, found, 0, 4).map(({ label }) => label)).toEqual(['none', 'AF', 'LBBB', 'AF;LBBB'])
  })

  test.each([
    ['', 'line 3: the label "b" is missing'],
    ['high', 'line 3: the label "b" is "high"'],
  ])('are refused for the cell "%s"', (cell, message) => {
    expect(() => convert(table({ a: [1, 2, 3], b: [4, cell, 6] }), { label: ['a', 'b'] })).toThrow(message)
  })

  test('are put in the order of the training data', () => {
    const found = convert(path, { label: ['dia', 'sys'] })
    expect(readSampleIndex(found.folder, found, ['SYS', 'dia']).targets[0]).toBe(RATES[0])
    expect(() => readSampleIndex(found.folder, found, ['sys', 'map'])).toThrow('has no target "map"')
  })
})

describe('cells with several names', () => {
  test.each([
    ['semicolons', cellsOf(MARKS)],
    ['bars and spaces', cellsOf(MARKS, ' | ')],
    ['commas in quotes', cellsOf(MARKS, ', ').map((cell) => `"${cell}"`)],
    ['the word none', cellsOf(MARKS).map((cell) => cell || 'None')],
    ['any order and case', cellsOf(MARKS).with(3, 'lbbb;af')],
    ["Python's lists", cellsOf(MARKS, "', '").map((cell) => (cell ? `"['${cell}']"` : '[]'))],
  ])('are sets with %s', (_, label) => {
    const found = convert(table({ label }))
    expect(namesOf(found)).toEqual(NAMES)
    expect(found).toMatchObject({ labelKind: 'sets', targetOf: MARKS.flat(), warnings: [] })
    expect(found.whyNoClasses).toBeUndefined()
  })

  test('stay classes where the sign is part of the names, or of a design', () => {
    expect(convert(table({ label: ['salt;pepper', 'R|B', 'jazz'] })).targets).toBeUndefined()
    expect(convert(table({ label: ['walk;fast', 'walk;slow', 'run;fast', 'run;slow'] })).labelKind).toBe('classes')
    expect(() => convert(table({ label: ['salt;pepper', '', 'jazz'] }))).toThrow('line 3: the label is missing')
  })

  test('of a test set are sets as those of the training data are, though each has one name', () => {
    const like = convert(table({ label: cellsOf(MARKS) })).conventions
    const found = convert(table({ label: ['pvc', '', 'AF'] }), { like })
    expect([...readSampleIndex(found.folder, found, NAMES).targets]).toEqual([0, 0, 1, 0, 0, 0, 1, 0, 0])
  })

  test('are copies under another label only if their sets differ', () => {
    const found = convert(fileWith('a.csv', 'label,a,b\nAF;PVC,1,2\nPVC;AF,1,2\nAF,3,5'))
    expect(codesOf(found)).toEqual(['duplicates'])
    expect(found.warnings[0].message).not.toContain('another label')
  })
})

describe('a column beside the targets', () => {
  test.each([
    ['the same', (rate) => rate, 'ignored'],
    ['in another unit', (rate) => (60_000 / rate).toFixed(1), 'ignored'],
    ['rounded', (rate) => 10 * Math.round(rate / 10), 'ignored'],
    ['cut into bands with names', (rate) => ['low', 'usual', 'high'][Number(rate > 68) + Number(rate > 82)], 'ignored'],
    ['a good predictor', (rate) => (rate + random.normal()).toFixed(2), 'signal'],
    ['a count that goes with it', (rate) => Math.round(rate / 10 + random.normal()), 'signal'],
    ['a rare event', (rate) => Number(rate === Math.max(...RATES)), 'signal'],
  ])('of measurements that is %s', (_, cell, role) => {
    const found = convert(table({ y: RATES, extra: RATES.map(cell) }))
    expect(found.roleOf).toMatchObject({ extra: role, rms: 'signal', zc: 'signal' })
    expect(found.groups).toEqual([])
  })

  test('in a table that is sorted by the target is kept, and the order is not taken for time', () => {
    const y = RATES.toSorted((a, b) => a - b)
    const found = convert(table({ y, count: y.map((rate) => Math.round(rate / 5 + random.normal())) }))
    expect(found.roleOf.count).toBe('signal')
    expect(found.index.relations.stated).toBeUndefined()
  })

  test('that drifts beside a steadily falling target shows the order to be that of time, unlike one that follows the target', () => {
    const draws = randomFor('falling')
    const y = range(300).map((row) => 100 - 0.13 * row)
    const orderWith = (columnFor) => {
      const columns = range(8).map(columnFor)
      const rows = y.map((value, row) => [value.toFixed(2), ...columns.map((own) => own[row].toFixed(3))].join())
      const header = ['label', ...range(8).map((point) => `t${point}`)].join()
      return convert(fileWith('falling.csv', [header, ...rows].join('\n'))).index.relations.stated
    }
    const walk = () => {
      let level = 0
      return y.map(() => (level += draws.normal()))
    }
    expect(orderWith(walk)).toBeDefined()
    expect(orderWith(() => y.map((value) => value + draws.normal()))).toBeUndefined()
  })

  test('that marks one name of the sets is no signal, unlike a symptom', () => {
    const columns = NAMES.map((name, place) => [`has${name}`, MARKS.map((own) => own[place])])
    const symptom = MARKS.map((own, row) => (row % 5 ? own[0] : 1 - own[0]))
    const { roleOf } = convert(table({ label: cellsOf(MARKS), ...Object.fromEntries(columns), symptom }))
    expect(roleOf).toMatchObject({ hasAF: 'ignored', hasLBBB: 'ignored', hasPVC: 'ignored', symptom: 'signal' })
  })
})

describe('new data', () => {
  function targetsIn(text, trained) {
    const target = {
      classes: trained.classes.map(({ name }) => name),
      input: { channels: 1, length: 2, channelOrder: [], samplingRate: null },
      data: trained,
      settings: { data: trained.source },
    }
    const { rows } = convertNewData({ path: fileWith('new.csv', text) }, target, scratch(), namesOf(trained))
    return rows.map(({ targets }) => targets)
  }

  test('has the targets of the rows that give them all', () => {
    const trained = convert(table({ sys: RATES, dia: RATES.toReversed() }), { label: ['sys', 'dia'] })
    expect(targetsIn('dia,sys,rms,zc\n80,120,1,2\n,99,3,4', trained)).toEqual([[120, 80], undefined])
    expect(targetsIn('rms,zc\n1,2', trained)).toEqual([undefined])
  })

  test('has sets, in which an empty cell is none of the names', () => {
    const trained = convert(table({ label: cellsOf(MARKS) }))
    expect(targetsIn('label,rms,zc\npvc; AF,1,2\n,3,4', trained)).toEqual([
      [1, 0, 1],
      [0, 0, 0],
    ])
    expect(targetsIn('label,rms,zc\n,3,4', trained)).toEqual([undefined])
  })
})
