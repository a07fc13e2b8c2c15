import { reactive } from 'vue'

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

export const useChartView = (): ChartView => reactive({ zoom: undefined, isLog: false, smoothing: 0 })
