// A page of the list of runs. It sorts and filters on the index run_listed and the table score, which are small.
import type { Parsed, Result } from '#shared/api/contract'
import { fieldFor, parseFilter, type Field, type Filter, type Operator, type RUN_FIELDS } from '#shared/runs/history'
import { METRIC_NAMES, METRICS } from '#shared/scores/metrics'
import { codeOf } from '../../files/disk'
import { wholeJson, type Db } from '../database'
import { IS_HELD, SUMMARY_COLUMNS, toSummary, type SummaryRow } from './runs'

const scoreIn = (metric: string): string =>
  `(SELECT mean FROM score WHERE metric = '${metric}' AND run_number = number)`

/** As `stateOf` has it. */
const STATE = `iif(status = 'stopped' AND ${IS_HELD}, 'held', status)`

const COLUMNS: Record<keyof typeof RUN_FIELDS, string> = {
  name: 'name',
  status: STATE,
  score: `coalesce(${['lead', ...METRIC_NAMES.filter((name) => METRICS[name].isMain)].map(scoreIn).join()})`,
  model: 'model',
  dataset: 'dataset',
  created: `date(created_at / 1000, 'unixepoch', 'localtime')`,
  id: 'id',
  kind: 'kind',
  tag: `tags ->> '$[0]'`,
  notes: `nullif(notes, '')`,
  starred: 'starred',
  sweep: 'sweep',
  folds: 'fold_count',
  parameters: 'parameters',
  seconds: 'seconds',
}

/** A field's key is one of our own, never the user's text. */
function sqlFor({ key, section }: Field): string {
  if (section === 'Score') return scoreIn(key)
  return section === 'Setting' ? `settings ->> '$.${key}'` : COLUMNS[key as keyof typeof COLUMNS]
}

function jsonFor(field: Field): string {
  if (field.section === 'Setting') return `settings -> '$.${field.key}'`
  if (field.key === 'status') return 'status'
  if (field.type === 'switch') return `json(iif(${sqlFor(field)}, 'true', 'false'))`
  return field.type === 'tags' ? 'json(tags)' : sqlFor(field)
}

/** Compares with the two ends of the day, since working out each run's local date is slow. */
function conditionOnDay(operator: Operator, parameter: string): string {
  const start = `1000 * unixepoch(${parameter}, 'utc')`
  const end = `1000 * unixepoch(${parameter}, '+1 day', 'utc')`
  if (operator === '<' || operator === '>=') return `created_at ${operator} ${start}`
  if (operator === '<=') return `created_at < ${end}`
  if (operator === '>') return `created_at >= ${end}`
  return `created_at ${operator === '!=' ? 'NOT ' : ''}BETWEEN ${start} AND ${end} - 1`
}

function comparedBy(field: Field, value: Filter['value']): string {
  if (field.type === 'tags' && value !== null) return 'value'
  // A held run is a stopped one too: that is its `status`, by which programs filter.
  return field.key === 'status' && String(value).toLowerCase() !== 'held' ? 'status' : sqlFor(field)
}

function conditionFor({ field, operator, value }: Filter, parameter: string): string {
  if (field.key === 'created' && value !== null) return conditionOnDay(operator, parameter)
  const own = comparedBy(field, value)
  const isWords = typeof value === 'string'
  let holds = `${isWords ? `fold_case(${own})` : own} ${operator === '!=' ? '=' : operator} ${parameter}`
  if (operator === '~') holds = `instr(fold_case(${own}), ${parameter}) > 0`
  if (value === null) holds = `${own} IS NULL`
  else if (field.type === 'tags') holds = `EXISTS (SELECT 1 FROM json_each(tags) WHERE ${holds})`
  return operator === '!=' ? `(${holds}) IS NOT TRUE` : holds
}

function rankingBy(field: Field): string {
  if (field.key === 'created') return 'number'
  // Notes may be very long, and their start is enough.
  return field.type === 'text' || field.type === 'tags'
    ? `natural_key(substr(${sqlFor(field)}, 1, 200))`
    : sqlFor(field)
}

/** Each word must occur somewhere in the run's text. */
const HAS_WORDS = `has_words(concat_ws(' ', id, name, status, ${STATE}, model, dataset, tags, notes, sweep), @words)`

/** The table, with what is damaged taken as empty. Checking every row is slow, so it is only used once one has failed. */
const WITHOUT_DAMAGE = `(SELECT number, id, kind, name, status, place, model, dataset, notes, starred, sweep, created_at, started_at,
  ended_at, deleted_at, seconds, progress, time_left, fold_count, finished_folds, sparkline, error, caveats, parameters,
  iif(json_valid(tags), tags, '[]') AS tags, ${wholeJson('summary')} AS summary, ${wholeJson('settings')} AS settings FROM run)`

export function listRuns(db: Db, query: Parsed<'listRuns'>): Result<'listRuns'> {
  try {
    return listFrom('run', db, query)
  } catch (error) {
    // Malformed JSON has no code of its own. Any other cause fails the second try too.
    if (codeOf(error) !== 'SQLITE_ERROR') throw error
    return listFrom(WITHOUT_DAMAGE, db, query)
  }
}

function listFrom(table: string, db: Db, query: Parsed<'listRuns'>): Result<'listRuns'> {
  const { trash, ids, search, descending, offset, limit } = query
  const filters = query.where.map(parseFilter)
  const columns = query.columns.map(fieldFor)
  const sort = fieldFor(query.sort)
  const conditions = [
    `deleted_at IS ${trash ? 'NOT ' : ''}NULL`,
    ...(ids ? ['id IN (SELECT value FROM json_each(@ids))'] : []),
    ...filters.map((filter, index) => conditionFor(filter, `@value${index}`)),
    ...(search.trim() === '' ? [] : [HAS_WORDS]),
  ]
  const values = filters.map(({ value }) => (typeof value === 'string' ? value.toLowerCase() : value))
  const bound = {
    ...Object.fromEntries(values.map((value, index) => [`value${index}`, value])),
    ids: JSON.stringify(ids ?? []),
    words: search.trim().toLowerCase().split(/\s+/).join(' '),
  }
  const order = `${rankingBy(sort)} ${descending ? 'DESC' : 'ASC'} NULLS LAST, number DESC`
  const chosen = `json_object(${columns.map((field) => `'${field.key}', ${jsonFor(field)}`).join()})`

  return db.read(() => {
    const found = db.all<{ number: number }>(
      `SELECT number FROM ${table} WHERE ${conditions.join(' AND ')} ORDER BY ${order}`,
      bound,
    )
    const rows = db.all<SummaryRow & { chosen: string }>(
      `SELECT ${SUMMARY_COLUMNS}, ${chosen} AS chosen
       FROM (SELECT key AS rank, value AS number FROM json_each(?)) JOIN ${table} USING (number) ORDER BY rank`,
      JSON.stringify(found.slice(offset, offset + limit).map(({ number }) => number)),
    )
    return {
      runs: rows.map(({ chosen, ...row }) => ({
        ...toSummary(row),
        values: JSON.parse(chosen) as Record<string, unknown>,
      })),
      total: found.length,
    }
  })
}
