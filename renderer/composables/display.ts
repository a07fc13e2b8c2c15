import { ref } from 'vue'

const darkScheme = matchMedia('(prefers-color-scheme: dark)')
/** For canvases, which CSS cannot recolour. */
export const isDark = ref(darkScheme.matches)
darkScheme.addEventListener('change', ({ matches }) => (isDark.value = matches))

// Made once, since making one takes longer than drawing a row of the list.
const CLOCK = new Intl.DateTimeFormat([], { hour: 'numeric', minute: '2-digit' })
const [DAY, DAY_AND_YEAR] = [undefined, 'numeric' as const].map(
  (year) => new Intl.DateTimeFormat([], { day: 'numeric', month: 'short', year }),
)

export function formatMoment(time: number): string {
  const date = new Date(time)
  const now = new Date()
  if (date.toDateString() === now.toDateString()) return CLOCK.format(date)
  return `${(date.getFullYear() === now.getFullYear() ? DAY : DAY_AND_YEAR).format(date)}, ${CLOCK.format(date)}`
}

/** Three digits, for values of any size. */
export const formatShort = (value: number): string =>
  value !== 0 && Math.abs(value) < 1e-3 ? value.toExponential(1) : String(Number(value.toPrecision(3)))

/** As the `points` of an SVG polyline in a box of 100 by 100. */
export function polyline(values: readonly number[], low = Math.min(...values), high = Math.max(...values)): string {
  const heightOf = (value: number): number => (high > low ? 96 - (92 * (value - low)) / (high - low) : 50)
  return values
    .map(
      (value, index) => `${((100 * index) / Math.max(1, values.length - 1)).toFixed(2)},${heightOf(value).toFixed(1)}`,
    )
    .join(' ')
}

export function saveAs(name: string, content: BlobPart): void {
  const link = Object.assign(document.createElement('a'), {
    download: name,
    href: URL.createObjectURL(new Blob([content])),
  })
  link.click()
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000)
}

/** For the name of a saved file. */
export const slugOf = (title: string): string =>
  title
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '')
    .slice(0, 80) || 'chart'

export const fromBase64 = (text = ''): Uint8Array<ArrayBuffer> =>
  Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0))
