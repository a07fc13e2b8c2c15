// Tells a mask's classes from the stray values that JPEG, antialiasing and resizing leave at their edges.
import { median, range, sum } from '#shared/arrays'
import { colourFrom, gapBetween, isGrey, nearestOf, partsOf, WHITE } from './colours'
import type { Sighting } from './survey'

/** With fewer, they may be thin classes such as outlines. */
const FEWEST_STRAYS = 3
const MOST_CLASSES = 32
/** In red, green or blue: within `near` a pixel is of that colour, and two classes are more than `apart`. */
export const GAPS = { near: 8, apart: 24 }
const LEAST_FLAT_SHARE = 0.25
/** Of all pixels. */
const MOST_STRAY_SHARE = 0.4
/** A stray value is a blend of two classes, give or take this distance. Only a few may be further. */
const FOREIGN = { distance: 96, share: 0.02 }

const pixelsOf = (sightings: readonly Sighting[]): number => sum(sightings.map(({ pixels }) => pixels))

/** JPEG of the best quality moves black and white by only a step or two. */
function isNearlyBinary(sightings: readonly Sighting[]): boolean {
  const has = (colour: number): boolean => sightings.some((own) => own.colour === colour)
  const isAtEnd = ({ colour }: Sighting): boolean =>
    isGrey(colour) && Math.min(colour & 255, 255 - (colour & 255)) <= GAPS.near
  return sightings.every(isAtEnd) && has(0x010101) && has(0xfefefe) && has(WHITE)
}

/** Numbered objects are many too, but each of them lies on one or two others. */
export function hasStrays(sightings: readonly Sighting[]): boolean {
  const strays = sightings.filter(({ pixels, mixed }) => 2 * mixed > pixels).length
  return (strays >= FEWEST_STRAYS && 2 * strays >= sightings.length) || isNearlyBinary(sightings)
}

/** JPEG's own colour space turns 255 into 254. */
function rounded(colour: number): number {
  const [red, green, blue] = partsOf(colour).map((part) => [0, 255].find((end) => Math.abs(part - end) <= 3) ?? part)
  return colourFrom(red, green, blue)
}

function distanceFromBlends(colour: number, classes: readonly number[][]): number {
  const point = partsOf(colour)
  const dot = (each: (axis: number) => number): number => each(0) + each(1) + each(2)
  function fromLine(a: number[], b: number[]): number {
    const along = dot((axis) => (point[axis] - a[axis]) * (b[axis] - a[axis])) / dot((axis) => (b[axis] - a[axis]) ** 2)
    const share = Math.max(0, Math.min(1, along))
    return Math.sqrt(dot((axis) => (point[axis] - a[axis] - share * (b[axis] - a[axis])) ** 2))
  }
  return Math.min(...classes.flatMap((a, index) => range(index).map((other) => fromLine(a, classes[other]))))
}

function explainAll(classes: readonly number[], sightings: readonly Sighting[]): boolean {
  const around = new Map(classes.map((colour) => [colour, { near: 0, beside: 0 }]))
  const strays = sightings.filter(({ colour, pixels }) => {
    const nearest = nearestOf(classes, colour)
    const gap = gapBetween(nearest, colour)
    const own = around.get(nearest)
    if (own && gap <= GAPS.apart) own[gap <= GAPS.near ? 'near' : 'beside'] += pixels
    return gap > GAPS.near
  })
  const points = classes.map(partsOf)
  const foreign = strays.filter(({ colour }) => distanceFromBlends(colour, points) > FOREIGN.distance)
  const counts = [...around.values()]
  return (
    counts.every(({ near, beside }) => near > beside) &&
    // A flat area that is no class would be lost.
    sum(strays.map(({ flat }) => flat)) < Math.min(...counts.map(({ near }) => near)) / 2 &&
    pixelsOf(strays) <= MOST_STRAY_SHARE * pixelsOf(sightings) &&
    pixelsOf(foreign) <= FOREIGN.share * pixelsOf(strays)
  )
}

/** The colours of the classes, the commonest first. Undefined unless a few evidently explain all the others. */
export function classesAmong(sightings: readonly Sighting[]): number[] | undefined {
  const usual = median(sightings.map(({ pixels }) => pixels))
  const classes: number[] = []
  for (const { colour, pixels, flat } of sightings) {
    // Thin white lines have no flat part.
    const standsOut = flat >= LEAST_FLAT_SHARE * pixels ? pixels >= usual : colour === WHITE && pixels >= 2 * usual
    if (standsOut && classes.every((own) => gapBetween(own, colour) > GAPS.apart)) classes.push(rounded(colour))
    if (classes.length > MOST_CLASSES) return undefined
  }
  return classes.length >= 2 && explainAll(classes, sightings) ? classes : undefined
}
