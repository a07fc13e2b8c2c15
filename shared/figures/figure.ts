// A figure as plain data, before it has a size.
export type XY = readonly [x: number, y: number]

export interface Axis {
  title: string
  /** Without them, the ends follow the data. */
  min?: number
  max?: number
  isLog?: boolean
  /** It has ticks only at whole numbers. */
  isWhole?: boolean
  format?: (value: number) => string
}

export interface Series {
  /** One without a label is not in the legend. */
  label?: string
  colour: string
  points: readonly XY[]
  /** An area is the polygon of the points. A guide is a thin dashed line to judge the others by. */
  mark: 'line' | 'dots' | 'line and dots' | 'area' | 'guide'
  opacity?: number
}

export interface Plot {
  kind: 'plot'
  x: Axis
  y: Axis
  series: readonly Series[]
  /** Both axes have one length, as those of a ROC curve should. */
  isSquare?: boolean
}

export interface Estimate {
  name: string
  value: number
  interval?: readonly [low: number, high: number] | null
  colour: string
}

/** A row for each name, with a dot and its interval. */
export interface Estimates {
  kind: 'estimates'
  x: Axis
  rows: readonly Estimate[]
  /** A level to judge them by, such as chance. */
  guide?: { label?: string; at: number }
}

/** Counts, with rows for the truth and columns for the prediction. */
export interface Matrix {
  kind: 'matrix'
  names: readonly string[]
  counts: readonly (readonly number[])[]
}

export type Drawing = Plot | Estimates | Matrix

export interface Figure {
  /** For its file. */
  name: string
  /** Journals set it themselves, so it is not drawn. */
  caption: string
  drawing: Drawing
}

/** In millimetres. */
export const FIGURE_WIDTHS = {
  single: { title: 'Single column', millimetres: 89 },
  double: { title: 'Double column', millimetres: 183 },
} as const

export const WIDTH_LIMITS = { least: 60, most: 300 }

export const INK = '#000000'
export const GREY = '#666666'
