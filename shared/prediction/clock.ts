// A recording's own clock.

export interface Clock {
  /** What the file's seconds read at its start. */
  origin: number
  /** Where the file tells the time of day: what that was at 0 s, in seconds since the local midnight of 1 January 1970. */
  wall?: { seconds: number; hasDate: boolean; zone: string }
}

/** Takes away what rounding has added to a sum of times. */
export const toMicroseconds = (seconds: number): number => Number(seconds.toFixed(6))

/** As in 2024-03-01T23:00:30.250, with the date and the zone only if the file has them. */
export function wallTime(wall: NonNullable<Clock['wall']>, seconds: number): string {
  const stamp = new Date(Math.round(1000 * (wall.seconds + seconds))).toISOString().replace(/(\.000)?Z$/, '')
  return (wall.hasDate ? stamp : stamp.slice(stamp.indexOf('T') + 1)) + wall.zone
}
