// Reading a chart's points by keyboard, as the pointer does with its tooltip.
import { clamp } from '@vueuse/core'
import { ref, type Ref } from 'vue'
import type { Line, XYChart } from './base'

export interface Place {
  datasetIndex: number
  index: number
}

const ALONG: Partial<Record<string, number>> = {
  ArrowLeft: -1,
  ArrowRight: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
}
const ACROSS: Partial<Record<string, number>> = { ArrowUp: -1, ArrowDown: 1 }

/** Undefined for any other key, and where there is nothing to read. Another line is entered at its nearest point. */
export function placeAfter(key: string, from: Place | undefined, lines: readonly Line[]): Place | undefined {
  const readable = [...lines.keys()].filter((at) => lines[at].label !== undefined && lines[at].data.length > 0)
  if (readable.length === 0 || !(key in ALONG || key in ACROSS)) return undefined
  const isOnLine = from !== undefined && readable.includes(from.datasetIndex)
  const { datasetIndex, index } = isOnLine ? from : { datasetIndex: readable[0], index: -1 }
  const { data } = lines[datasetIndex]
  const along = clamp(index + (ALONG[key] ?? 0), 0, data.length - 1)
  if (!isOnLine || key in ALONG) return { datasetIndex, index: along }

  const other = readable[(readable.indexOf(datasetIndex) + (ACROSS[key] ?? 0) + readable.length) % readable.length]
  const gaps = lines[other].data.map(({ x }) => Math.abs(x - data[along].x))
  return { datasetIndex: other, index: gaps.indexOf(Math.min(...gaps)) }
}

interface Reading {
  /** The tooltip's text, for a screen reader. */
  reading: Ref<string>
  obey: (event: KeyboardEvent) => void
  leave: () => void
}

export function useReading(chartOf: () => XYChart | undefined): Reading {
  const reading = ref('')
  let place: Place | undefined

  function goTo(next: Place | undefined): void {
    place = next
    const chart = chartOf()
    const active = next ? [next] : []
    chart?.setActiveElements(active)
    chart?.tooltip?.setActiveElements(active, { x: 0, y: 0 })
    chart?.render()
    const tooltip = next && chart?.tooltip
    reading.value = tooltip ? [...tooltip.title, ...tooltip.body.flatMap(({ lines }) => lines)].join(', ') : ''
  }

  function obey(event: KeyboardEvent): void {
    if (event.altKey || event.ctrlKey || event.metaKey) return
    const next = placeAfter(event.key, place, chartOf()?.data.datasets ?? [])
    if (!next) return
    event.preventDefault()
    goTo(next)
  }
  return { reading, obey, leave: () => goTo(undefined) }
}
