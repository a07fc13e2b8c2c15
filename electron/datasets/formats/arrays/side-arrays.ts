// The arrays beside the signals that have a value for each sample. They get their roles as a table's columns do.
import { range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { listSome, quote } from '#shared/format'
import { FIXED_BY_FORMAT } from '#shared/samples/roles'
import type { Roles } from '../../roles/roles'
import { assignRoles, BY_NAME } from '../../roles/table'
import { meaningOf } from '../../roles/words'
import type { Findings, RawSample, Source } from '../reader'
import { originReader } from '../tables/columns'
import { WrongShape } from './lists'

type Origin = Pick<RawSample, 'group' | 'id' | 'session' | 'recording' | 'cells'>
/** From the labels, if any, and the number of samples: where each sample comes from. */
export type Describer = (labels: string[] | undefined, samples: number) => (sample: number) => Origin

export interface SideArrays {
  signals: string
  labels: string | undefined
  /** The one that the format or a setting makes the subjects. */
  subjects: string | undefined
  /** With those of the subjects. Each gives a value for each sample, or throws. */
  others: Map<string, (samples: number) => string[]>
  /** The names of those that belong to no sample. */
  unread?: string[]
}

const HEAD_ROWS = 500

export function describerFor(arrays: SideArrays, source: Source, findings: Findings): Describer {
  return (labels, samples) => {
    const lists = new Map(labels ? [[arrays.labels ?? '', labels]] : [])
    const unread = (arrays.unread ?? []).map(quote)
    for (const [name, read] of arrays.others) {
      try {
        lists.set(name, read(samples))
      } catch (error) {
        if (
          !(error instanceof InputError) ||
          name === arrays.subjects ||
          (!arrays.subjects && !source.literal && meaningOf(name) === 'subject' && !(error instanceof WrongShape))
        ) {
          throw error
        }
        unread.push(quote(name))
      }
    }
    if (unread.length > 0) {
      findings.warnings.push({ code: 'unread-arrays', message: `Not read: the arrays ${listSome(unread)}.` })
    }

    const header = [...lists.keys()]
    const columns = [...lists.values()]
    const cellsOf = (sample: number): string[] => columns.map((column) => column[sample])
    function byFormat(own: Roles): void {
      if (labels) own.overrule(0, { role: 'label', why: FIXED_BY_FORMAT })
      if (arrays.subjects !== undefined && own.first('subject') === undefined) {
        own.give(header.indexOf(arrays.subjects), { role: 'subject', why: BY_NAME })
      }
    }
    function* rows(): Generator<{ cells: string[] }> {
      for (let sample = 0; sample < samples; sample++) yield { cells: cellsOf(sample) }
    }
    const head = range(Math.min(samples, HEAD_ROWS)).map(cellsOf)
    const { roles: set, literal, like } = source
    const roles = assignRoles(
      { header, width: header.length, place: source.path, rowIs: 'file', head, rows, byFormat },
      { roles: set, literal, like },
    )
    findings.roles.unshift({ name: arrays.signals, role: 'signal', why: FIXED_BY_FORMAT }, ...roles.entries())
    const originOf = originReader(roles)
    return (sample) => originOf((column) => columns[column][sample])
  }
}
