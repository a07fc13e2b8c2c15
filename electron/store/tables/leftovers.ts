// Files that must go if their process dies. Each is entered before it is made or let go of, so that whoever finds it
// later can prove that it is Foldwise's and that nobody wants it.
import type { Db } from '../database'

export interface Leftover {
  /** `run`: the folder of the run with the id `name`. `aside`: an output that is being written at the path `name`. */
  kind: 'run' | 'aside'
  name: string
  owner: string
  /** For an aside that is whole: the folder that its contents are being moved into. */
  target: string | null
  firstSweptAt: number | null
}

type Key = Pick<Leftover, 'kind' | 'name'>

const WHICH = 'kind = @kind AND name = @name'

export function enterLeftover(db: Db, { kind, name }: Key, owner: string, target: string | null = null): void {
  db.run('INSERT OR REPLACE INTO leftover (kind, name, owner, target) VALUES (?, ?, ?, ?)', kind, name, owner, target)
}

export function dropLeftover(db: Db, { kind, name }: Key): void {
  db.run(`DELETE FROM leftover WHERE ${WHICH}`, { kind, name })
}

export function markSwept(db: Db, { kind, name }: Key): void {
  db.run(`UPDATE leftover SET first_swept_at = @now WHERE ${WHICH} AND first_swept_at IS NULL`, {
    kind,
    name,
    now: Date.now(),
  })
}

export const ownerOfLeftover = (db: Db, { kind, name }: Key): string | undefined =>
  db.all<{ owner: string }>(`SELECT owner FROM leftover WHERE ${WHICH}`, { kind, name }).at(0)?.owner

export const listLeftovers = (db: Db): Leftover[] =>
  db.all('SELECT kind, name, owner, target, first_swept_at AS firstSweptAt FROM leftover')
