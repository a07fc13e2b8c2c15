// Tells a mask's classes from the stray values that JPEG, antialiasing and resizing leave at their edges.
import { median, range, sum } from '#shared/arrays'
import { colourFrom, gapBetween, isGrey, partsOf, WHITE } from './colours'
import type { Sighting } from './survey'

/** With fewer, they may be thin classes such as outlines. */
const FEWEST_STRAYS = 3
const MOST_CLASSES = 32
/** In red, green or blue: within `near` a pixel is of that colour, two classes are more than `apart`, and JPEG may be off by `ringing`. */
export const GAPS = { near: 8, apart: 24, ringing: 48 }
const LEAST_FLAT_SHARE = 0.25
/** As shares of all pixels, but the last of the smallest class: a flat area of one colour is a class that would be lost. */
const MOST_STRAYS = { all: 0.4, flat: 0.1, flatOfOne: 0.1 }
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

/** Whether more pixels are at a colour than around it. */
function isPeak(colour: number, sightings: readonly Sighting[]): boolean {
  const within = (gap: number): number => pixelsOf(sightings.filter((own) => gapBetween(own.colour, colour) <= gap))
  return 2 * within(GAPS.near) > within(GAPS.apart)
}

function explainAll(classes: readonly number[], sightings: readonly Sighting[]): boolean {
  const isOf = (own: number, { colour }: Sighting): boolean => gapBetween(own, colour) <= GAPS.near
  const smallest = Math.min(...classes.map((own) => pixelsOf(sightings.filter((sighting) => isOf(own, sighting)))))
  const strays = sightings.filter((sighting) => !classes.some((own) => isOf(own, sighting)))
  const points = classes.map(partsOf)
  const foreign = strays.filter(({ colour }) => distanceFromBlends(colour, points) > FOREIGN.distance)
  const all = pixelsOf(sightings)
  return (
    pixelsOf(strays) <= MOST_STRAYS.all * all &&
    sum(strays.map(({ flat }) => flat)) <= MOST_STRAYS.flat * all &&
    strays.every(({ flat }) => flat <= MOST_STRAYS.flatOfOne * smallest) &&
    pixelsOf(foreign) <= FOREIGN.share * pixelsOf(strays)
  )
}

/** The colours of the classes, the commonest first. Undefined unless a few evidently explain all the others. */
export function classesAmong(sightings: readonly Sighting[]): number[] | undefined {
  const usual = median(sightings.map(({ pixels }) => pixels))
  const classes: number[] = []
  const tried: number[] = []
  for (const { colour, pixels, flat } of sightings) {
    // Thin white lines have no flat part.
    const standsOut = flat >= LEAST_FLAT_SHARE * pixels ? pixels >= usual : colour === WHITE && pixels >= 2 * usual
    if (!standsOut || tried.some((own) => gapBetween(own, colour) <= GAPS.apart)) continue
    if (tried.push(colour) > MOST_CLASSES) return undefined
    const isRinging = classes.some((own) => gapBetween(own, colour) <= GAPS.ringing)
    if (isPeak(colour, sightings)) classes.push(rounded(colour))
    else if (!isRinging) return undefined
  }
  return classes.length >= 2 && explainAll(classes, sightings) ? classes : undefined
}
