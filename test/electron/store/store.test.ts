import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { readCurve } from '#electron/store/tables/curves'
import { Db } from '#electron/store/database'
import { isMountedRemotely, isUncPath } from '#electron/store/network-disk'
import { Owners } from '#electron/store/owners'
import { FIRST_FORMAT, MIGRATIONS } from '#electron/store/schema'
import { appendPoints, cutSeries, readPoints } from '#electron/store/tables/series'
import { openSqlite } from '#electron/store/sqlite'
import { range } from '#shared/arrays'
import { scratch } from '../../support/setting'

describe('series', () => {
  const db = new Db(join(scratch(), 'test.db'))
  db.run('PRAGMA foreign_keys = OFF')
  let folds = 0
  const newKey = () => ({ run: 'a', series: 'step/loss', fold: folds++ })

  test('any values, NaN and infinities too, come back whatever pieces they arrive in', () => {
    fc.assert(
      fc.property(fc.array(fc.array(fc.double(), { maxLength: 400, size: 'max' }), { maxLength: 5 }), (pieces) => {
        const key = newKey()
        let step = 0
        const points = pieces.map((values) => values.map((value) => ({ step: ++step, seconds: step / 4, value })))
        for (const piece of points) appendPoints(db, key, piece)
        expect(readPoints(db, key)).toEqual(points.flat())
      }),
      { numRuns: 30 },
    )
  })

  test('a series that is cut at any step and continued has each point once', () => {
    const points = range(700).map((index) => ({ step: 2 * index + 1, seconds: 0, value: index }))
    fc.assert(
      fc.property(fc.nat(1500), (step) => {
        const key = newKey()
        appendPoints(db, key, points)
        cutSeries(db, key, step)
        appendPoints(
          db,
          key,
          points.filter((point) => point.step > step),
        )
        expect(readPoints(db, key)).toEqual(points)
      }),
      { numRuns: 40, examples: [[0], [511], [512], [513]] },
    )
  })

  test.each([10, 1000])('a curve reduced to %i buckets keeps its ends, a spike, a dip and a NaN', (width) => {
    const key = newKey()
    const odd = { 31_337: 50, 31_338: -50, 70_001: NaN }
    appendPoints(
      db,
      key,
      range(100_000).map((index) => ({
        step: index + 1,
        seconds: 0,
        value: index + 1 in odd ? odd[index + 1] : Math.sin(index),
      })),
    )
    const { steps, values, nonFinite } = readCurve(db, key, { width })
    expect(steps.length).toBeLessThanOrEqual(2 * width + 4)
    expect(steps[0]).toEqual(1)
    expect(steps.at(-1)).toEqual(100_000)
    expect(nonFinite).toEqual([70_001])
    expect(steps[values.indexOf(50)]).toEqual(31_337)
    expect(steps[values.indexOf(-50)]).toEqual(31_338)
  })

  test('a zoomed curve has every point of a short stretch, and the extremes of a long one', () => {
    const key = newKey()
    const points = range(50_000).map((index) => ({
      step: index + 1,
      seconds: (index + 1) / 4,
      value: Math.sin(index * index),
    }))
    appendPoints(db, key, points)
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 49_000 }), fc.nat(30_000), fc.boolean(), (from, length, byTime) => {
        const to = from + length
        const scale = byTime ? 4 : 1
        const within = { of: byTime ? 'seconds' : 'step', from: from / scale, to: to / scale }
        const { steps, values } = readCurve(db, key, { width: 50, within })
        const inside = points.slice(from - 1, to)
        if (inside.length <= 98) {
          expect(steps.filter((step) => step >= from && step <= to)).toEqual(inside.map(({ step }) => step))
        }
        expect(steps.length).toBeLessThanOrEqual(102)
        expect(steps[0] <= from).toEqual(true)
        expect(steps.at(-1) >= inside.at(-1).step).toEqual(true)
        expect(Math.max(...values)).toBeGreaterThanOrEqual(Math.max(...inside.map(({ value }) => value)))
      }),
      {
        numRuns: 60,
        examples: [
          [256, 1, false],
          [1, 0, true],
          [20_000, 90, true],
        ],
      },
    )
  })

  test('smoothing is a mean of all the points, so rare spikes barely lift it and a line stays on itself', () => {
    const key = newKey()
    appendPoints(
      db,
      key,
      range(100_000).map((step) => ({ step, seconds: 0, value: step / 1000 + (step % 100 === 50 ? 100 : 0) })),
    )
    const { smoothed } = readCurve(db, key, { width: 100, smoothing: 0.1 })
    expect(smoothed.values).toEqual(smoothed.steps.map((step) => expect.closeTo(step / 1000 + 1, 6)))
    expect(smoothed.steps).toHaveLength(100)
  })

  test('a log that repeats one step keeps every point', () => {
    const key = newKey()
    const points = range(2000).map((index) => ({ step: Math.floor(index / 700), seconds: 0, value: index }))
    appendPoints(db, key, points)
    expect(readPoints(db, key)).toEqual(points)
  })
})

test('a database uses WAL, except on a network disk', () => {
  expect([false, true].map((onNetwork) => new Db(join(scratch(), 'test.db'), { onNetwork }).journal)).toEqual([
    'wal',
    'delete',
  ])
})

test('a database from a newer release is refused untouched', () => {
  const path = join(scratch(), 'test.db')
  const db = new Db(path, { onNetwork: true })
  db.run('PRAGMA user_version = 999')
  db.close()
  const before = readFileSync(path)
  expect(() => new Db(path)).toThrow('has format 999')
  expect(readFileSync(path).equals(before)).toBe(true)
})

test('migrations run in order after a backup, and one that fails changes nothing', () => {
  const path = join(scratch(), 'test.db')
  const old = new Db(path)
  old.run(`INSERT INTO dataset (source, stamp, fingerprint, info) VALUES ('kept', '', '', '')`)
  old.close()
  const later = [...MIGRATIONS, 'ALTER TABLE dataset ADD COLUMN added TEXT', `UPDATE dataset SET added = 'yes'`]
  const backup = `${path}.format-${FIRST_FORMAT + MIGRATIONS.length}`
  writeFileSync(`${backup}.backup`, 'an earlier backup')
  expect(() => new Db(path, { migrations: [...later, 'NOT SQL'] })).toThrow('could not be opened')
  const rowOf = (db) => [db.all('SELECT * FROM dataset')[0], db.close()][0]
  expect(rowOf(new Db(path))).not.toHaveProperty('added')

  expect(rowOf(new Db(path, { migrations: later }))).toMatchObject({ source: 'kept', added: 'yes' })
  expect(rowOf(new Db(`${backup}-2.backup`))).toMatchObject({ source: 'kept' })
  expect(readFileSync(`${backup}.backup`, 'utf8')).toBe('an earlier backup')
})

test("another program's database is refused untouched", () => {
  const path = join(scratch(), 'test.db')
  openSqlite(path, {}).exec('CREATE TABLE patients (name TEXT)').close()
  const before = readFileSync(path)
  expect(() => new Db(path)).toThrow('not the database of any release')
  expect(readFileSync(path).equals(before)).toBe(true)
})

test.each([false, true])('a durable write flushes all the way (on a network disk: %s)', (onNetwork) => {
  const db = new Db(join(scratch(), 'test.db'), { onNetwork })
  let during
  db.writeDurably(() => (during = { ...db.all('PRAGMA synchronous')[0], ...db.all('PRAGMA fullfsync')[0] }))
  expect(during).toEqual({ synchronous: 3, fullfsync: 1 })
})

test('network disks are told from local ones on macOS and Windows', () => {
  const mounts = [
    '/dev/disk3s1s1 on / (apfs, sealed, local, read-only, journaled)',
    '//ada@files/lab%20data on /Volumes/lab data (smbfs, nodev, nosuid, mounted by ada)',
    '/dev/disk5s1 on /Volumes/lab data 2 (exfat, local, nodev)',
  ].join('\n')
  const folders = ['/Users/ada', '/Volumes/lab data', '/Volumes/lab data/a', '/Volumes/lab data 2/a']
  expect(folders.filter((folder) => isMountedRemotely(folder, mounts))).toEqual(folders.slice(1, 3))
  const paths = String.raw`C:\a \\?\C:\a \\files\lab \\?\UNC\files\lab`.split(' ')
  expect(paths.filter(isUncPath)).toEqual(paths.slice(2))
})

test('an owner is alive for as long as it holds its lock', () => {
  const folder = scratch()
  const one = new Owners(folder)
  const other = new Owners(folder)
  expect(one.isAlive(other.self)).toEqual(true)
  expect(one.isAlive(other.self)).toEqual(true)
  expect(other.isAlive(one.self)).toEqual(true)
  other.leave()
  expect(one.isAlive(other.self)).toBe(false)
})
