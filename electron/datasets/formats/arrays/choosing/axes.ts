// Which axis of an array is the samples, which the channels and which the time.
import { InputError } from '#shared/errors'
import { formatCount, listSome, quote } from '#shared/format'
import type { SampleShape } from '#shared/samples/dataset'
import { sizeAlong, USUAL_AXES, wrongRank, type Axis } from '../blocks'
import { shapeText, type Node } from '../tree/node'

export interface AxisEvidence {
  /** data.axes. */
  asked: string | undefined
  /** Whether the array is one sample, several, or may be either. */
  holds: 'one' | 'many' | 'either'
  /** The number of samples is one of these, the likeliest first. */
  samples?: number[]
  channels?: number
  points?: number
  model?: SampleShape
  /** The usual order is meant, unless the file shows otherwise and `isLiteral` is not set. */
  isNumpy?: boolean
  isLiteral?: boolean
  /** Its name is that of images. */
  isNamedImages?: boolean
  /** The labels are a column, as beside a matrix with a sample in each row. */
  hasLabelColumn?: boolean
}

const AXIS_WORDS: [Axis, RegExp][] = [
  ['samples', /^(samples?|trials?|epochs?|windows?|examples?|images?|rpt|n)$/],
  ['channels', /^(channels?|chans?|ch|sensors?|electrodes?|leads?|colou?rs?|c)$/],
  ['time', /^(times?|points?|t)$/],
  ['height', /^(height|h)$/],
  ['width', /^(width|w)$/],
]
const OF_ONE: Partial<Record<number, Axis[][]>> = {
  1: [['time']],
  2: [
    ['channels', 'time'],
    ['height', 'width'],
  ],
  3: [['channels', 'height', 'width']],
}
const MOST_COLOURS = 4
/** An axis before the channels is only taken for time if it is over this many times as long. */
const CLEARLY_LONGER = 2

const orders = (axes: Axis[]): Axis[][] =>
  axes.length < 2
    ? [axes]
    : axes.flatMap((axis) => orders(axes.filter((own) => own !== axis)).map((rest) => [axis, ...rest]))

/** The usual order comes first. */
function readingsOf(shape: readonly number[], holds: AxisEvidence['holds']): Axis[][] {
  const isSpare = (size: number): boolean => size === 1 && shape.length > (holds === 'one' ? 3 : 4)
  const rank = shape.filter((size) => !isSpare(size)).length
  const one = holds === 'many' ? [] : (OF_ONE[rank] ?? [])
  const many = holds === 'one' ? [] : (OF_ONE[rank - 1] ?? []).map((axes): Axis[] => ['samples', ...axes])
  return [...many, ...one]
    .flatMap(orders)
    .filter((axes) => !axes.includes('width') || axes[axes.indexOf('width') - 1] === 'height')
    .map((axes) => {
      const left = [...axes]
      return shape.map((size) => (isSpare(size) ? 'spare' : (left.shift() ?? 'spare')))
    })
}

function ask(node: Node, cause: string, readings: readonly Axis[][]): InputError {
  const options = readings.map((axes) => ({
    value: axes.filter((axis) => axis !== 'spare').join(','),
    detail: axes
      .flatMap((axis, place) =>
        axis === 'spare' ? [] : `${formatCount(node.shape[place])} ${axis === 'time' ? 'points' : axis}`,
      )
      .join(' × '),
  }))
  const listed = listSome(
    options.map(({ value }) => quote(value)),
    6,
  )
  return new InputError(
    `${node.place}: the shape is ${shapeText(node)}, and ${cause}. Set data.axes to one of ${listed}.`,
    {
      choice: { key: 'data.axes', options },
    },
  )
}

export const parseAxes = (text: string): (Axis | undefined)[] =>
  text
    .toLowerCase()
    .split(/\s+x\s+|[^a-z]+/)
    .filter(Boolean)
    .map((word) => AXIS_WORDS.find(([, words]) => words.test(word))?.[0])

/** Axes of size 1 may be left out. */
function askedAxes(node: Node, asked: string, { holds }: AxisEvidence): Axis[] {
  const parsed = parseAxes(asked).filter((axis) => holds !== 'one' || axis !== 'samples')
  const left = [...parsed]
  const axes = node.shape.map((size) => (size === 1 && parsed.length < node.shape.length ? 'spare' : left.shift()))
  const isValid = [...Object.values(OF_ONE).flat()].some(
    (own) =>
      own?.toSorted().join() ===
      parsed
        .filter((axis) => axis !== 'samples')
        .toSorted()
        .join(),
  )
  if (
    isValid &&
    left.length === 0 &&
    new Set(parsed).size === parsed.length &&
    axes.every((axis) => axis !== undefined)
  ) {
    return axes
  }
  const readings = readingsOf(node.shape, holds)
  if (readings.length === 0) throw wrongRank(node)
  throw ask(node, `${quote(asked)} (data.axes) does not name each of its axes once`, readings)
}

/** Each rule in turn keeps the readings that agree with it, unless none does. */
function rulesFor({ shape, isFortran }: Node, evidence: AxisEvidence): ((axes: Axis[]) => boolean)[] {
  const { samples, channels, points, model, isNumpy, isLiteral, isNamedImages, hasLabelColumn } = evidence
  const size = (axes: Axis[], axis: Axis): number => sizeAlong(shape, axes, axis)
  const isImage = (axes: Axis[]): boolean => axes.includes('height')
  const fitsModel = (axes: Axis[]): boolean =>
    size(axes, 'channels') === model?.channels &&
    (model.image ? size(axes, 'height') === model.image[0] && size(axes, 'width') === model.image[1] : !isImage(axes))
  function isAtOdds(axes: Axis[]): boolean {
    if (isLiteral || shape.length < 3) return false
    if (isImage(axes)) return size(axes, 'channels') > MOST_COLOURS && [1, 3].includes(size(axes, 'width'))
    return (
      Boolean(isNamedImages) ||
      size(axes, 'time') === 1 ||
      (size(axes, 'time') === channels && size(axes, 'channels') !== channels)
    )
  }
  return [
    (axes) => fitsModel(axes) && (isImage(axes) || size(axes, 'time') === model?.length),
    (axes) => Boolean(isNumpy) && axes.join() === USUAL_AXES[shape.length]?.join() && !isAtOdds(axes),
    (axes) => Boolean(isNumpy) && !model && axes[0] === 'samples',
    fitsModel,
    (axes) => size(axes, 'samples') === samples?.[0],
    (axes) => Boolean(isNamedImages) && isImage(axes),
    (axes) => size(axes, 'channels') === channels,
    (axes) => size(axes, 'time') === points,
    (axes) => size(axes, 'time') * size(axes, 'height') * size(axes, 'width') > 1,
    (axes) => axes[0] === 'samples' && (!isFortran || (Boolean(hasLabelColumn) && shape.length === 2)),
  ]
}

/** Among readings that agree on the samples: time is the long axis, and colours are few. */
function byProportions(shape: readonly number[], readings: readonly Axis[][]): Axis[] | undefined {
  const size = (axes: Axis[], axis: Axis): number => sizeAlong(shape, axes, axis)
  const signals = readings.filter((axes) => axes.includes('time'))
  if (signals.length === 1) return signals[0]
  const evident = (signals.length > 0 ? signals : readings).filter((axes) => {
    if (!axes.includes('time')) return size(axes, 'channels') <= MOST_COLOURS
    const isTimeLast = axes.indexOf('time') > axes.indexOf('channels')
    const isClear = isTimeLast || size(axes, 'channels') === 1
    return size(axes, 'time') > (isClear ? 1 : CLEARLY_LONGER) * size(axes, 'channels')
  })
  return evident.length === 1 ? evident[0] : undefined
}

export interface ChosenAxes {
  axes: Axis[]
  /** Nothing shows which axis is the samples, so these are the usual ones. */
  isGuessed?: boolean
}

/** `mayGuess` is for data that nothing is scored on. */
export function chooseAxes(node: Node, evidence: AxisEvidence, mayGuess = false): ChosenAxes {
  if (evidence.asked !== undefined) return { axes: askedAxes(node, evidence.asked, evidence) }
  const { shape } = node
  const all = readingsOf(shape, evidence.holds)
  if (all.length === 0) throw wrongRank(node)
  const fitting = all.filter((axes) => evidence.samples?.includes(sizeAlong(shape, axes, 'samples')) ?? true)
  // The labels are then refused for their shape.
  if (fitting.length === 0) return { axes: all[0] }
  const readings = rulesFor(node, evidence).reduce(
    (left, rule) => (left.some(rule) ? left.filter(rule) : left),
    fitting,
  )
  if (readings.length === 1) return { axes: readings[0] }

  const places = [...new Set(readings.map((axes) => axes.indexOf('samples')))]
  const evident = places.flatMap((place) => {
    const same = readings.filter((axes) => axes.indexOf('samples') === place)
    return [byProportions(shape, same) ?? []].filter(({ length }) => length > 0)
  })
  if (places.length === 1 && evident.length === 1) return { axes: evident[0] }
  if (!mayGuess) {
    const rest = readings.filter((axes) => !evident.includes(axes))
    const cause = places.length > 1 ? 'which axis is the samples' : 'which of its axes is which'
    throw ask(node, `it is not evident ${cause}`, [...evident, ...rest])
  }
  const longest = Math.max(...shape)
  const isLikely = (axes: Axis[]): boolean => shape.length !== 3 || sizeAlong(shape, axes, 'time') === longest
  const atEnd = evident.filter((axes) => [axes[0], axes.at(-1)].includes('samples') && isLikely(axes))
  return { axes: atEnd.at(0) ?? readings[0], isGuessed: true }
}
