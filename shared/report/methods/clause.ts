// The methods are made of clauses, each of which says one thing of one run. Runs that share a clause share its sentence.
import { isNetwork } from '../../experiment/network'
import type { NetworkRun, Run, ScoredRun } from '../../runs/run'
import { namerFor } from '../../scores/compare/verdict'
import type { Reported } from '../contents'
import { capitalised, listOf } from '../words'

/** In lower case at its start, and without a full stop. Undefined where there is nothing to say. */
export type Clause<Of = Reported> = (run: Of) => string | undefined

export const ofScored =
  (words: Clause<Reported<ScoredRun>>): Clause =>
  (run) =>
    run.kind === 'logs' ? undefined : words(run)

export const ofTrained =
  (words: Clause<Reported<Run>>): Clause =>
  (run) =>
    run.kind === 'trained' ? words(run) : undefined

export const ofNetworks = (words: Clause<NetworkRun>): Clause =>
  ofTrained((run) => (isNetwork(run.settings) ? words({ ...run, settings: run.settings }) : undefined))

export const ofBlends = (words: Clause<Run>): Clause =>
  ofTrained((run) => (isNetwork(run.settings) ? undefined : words(run)))

const MOST_NAMED = 6

function sentencesOf(runs: readonly Reported[], clauseOf: Clause): string[] {
  const nameOf = namerFor(runs, (name) => `“${name}”`)
  const sharers = new Map<string, Reported[]>()
  for (const run of runs) {
    const clause = clauseOf(run)
    if (clause) sharers.set(clause, [...(sharers.get(clause) ?? []), run])
  }

  function whose(own: readonly Reported[]): string {
    const others = runs.filter((run) => !own.includes(run))
    const areJust = (isOne: (run: Reported) => boolean): boolean =>
      own.length > 1 && runs.every((run) => own.includes(run) === isOne(run))
    if (areJust(({ kind }) => kind === 'trained')) return 'the runs trained with Foldwise'
    if (areJust(({ kind }) => kind !== 'logs')) return 'the scored runs'
    const namesOf = (some: readonly Reported[]): string => listOf(some.map(({ id }) => nameOf(id)))
    return own.length > MOST_NAMED && others.length < own.length ? `all runs but ${namesOf(others)}` : namesOf(own)
  }
  return [...sharers].map(([clause, own]) =>
    own.length === runs.length ? `${capitalised(clause)}.` : `For ${whose(own)}, ${clause}.`,
  )
}

export const sentences = (runs: readonly Reported[], clauses: readonly Clause[]): string[] =>
  clauses.flatMap((clauseOf) => sentencesOf(runs, clauseOf))
