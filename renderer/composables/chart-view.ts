import { reactive } from 'vue'
import { useAddress, useAddressFlag } from './address'

export interface Zoom {
  from: number
  to: number
}

/** How a panel's charts are looked at. They share it, so that they stay lined up. */
export interface ChartView {
  zoom: Zoom | undefined
  isLog: boolean
  /** The share of the visible points that a moving mean takes in. */
  smoothing: number
}

export const SMOOTHINGS = { None: 0, Light: 0.02, Medium: 0.08, Strong: 0.25 }

function readZoom([text = '']: string[]): Zoom | undefined {
  const [from, to] = text.split(',').map(Number)
  return Number.isFinite(from + to) && from < to ? { from, to } : undefined
}

const formatZoom = (zoom: Zoom | undefined): string[] =>
  zoom ? [[zoom.from, zoom.to].map((end) => Number(end.toPrecision(8))).join()] : []

/** It is kept in the address. */
export const useChartView = (): ChartView =>
  reactive({
    zoom: useAddress('zoom', readZoom, formatZoom),
    isLog: useAddressFlag('log'),
    smoothing: useAddress(
      'smoothing',
      ([text]) => Object.values(SMOOTHINGS).find((share) => share === Number(text)) ?? 0,
      (share) => [String(share)],
    ),
  })
