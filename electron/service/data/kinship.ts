// What two datasets have in common: samples, points or subjects.
import type { DatasetInfo, Relations, SampleIndex, Timeline } from '#shared/samples/dataset'
import { relativesOf } from '#shared/samples/splits/relatives'
import { findTwins } from '../../datasets/merging'
import { personsIn, subjectKey } from '../../datasets/roles/subject-names'

export type Side = Pick<DatasetInfo, 'areGroupsFiles'> &
  Pick<SampleIndex, 'groups'> & { samples: number; groupNames: readonly string[] }

/** Between the samples of one dataset and those of another, which `relations` lists after them. */
export class Kinship {
  /** For each side's groups: a number that those of one person share. */
  private readonly persons: number[][]

  constructor(
    private readonly ours: Side,
    private readonly theirs: Side,
    private readonly relations: Relations,
    keepsNames: boolean,
  ) {
    const names = [...ours.groupNames, ...theirs.groupNames]
    const areNamed = !ours.areGroupsFiles && !theirs.areGroupsFiles
    const keys = keepsNames ? names : personsIn(names).map(subjectKey)
    const firsts = new Map<string, number>()
    const all = keys.map((key, code) => (areNamed ? (firsts.get(key) ?? (firsts.set(key, code), code)) : code))
    if (ours.groups && theirs.groups && !keepsNames) {
      const groups = new Int32Array(ours.samples + theirs.samples)
      groups.set(ours.groups)
      groups.set(
        theirs.groups.map((group) => group + ours.groupNames.length),
        ours.samples,
      )
      for (const [a, b] of findTwins(groups, { copies: relations.copies })) all[b] = all[a]
    }
    this.persons = [all.slice(0, ours.groupNames.length), all.slice(ours.groupNames.length)]
  }

  /** 1 for each of our samples that is a copy of one of those, or shares points with one. */
  sharingValues(theirs: (sample: number) => boolean): Uint8Array {
    const { samples } = this.ours
    const isChosen = (sample: number): boolean => sample >= samples && theirs(sample - samples)
    return relativesOf(this.relations, samples + this.theirs.samples, isChosen).subarray(0, samples)
  }

  /** 1 for each of our samples whose subject has one of those. */
  sharingSubjects(theirs: (sample: number) => boolean): Uint8Array {
    const present = new Set<number>()
    this.theirs.groups?.forEach((group, sample) => theirs(sample) && present.add(this.persons[1][group]))
    const { groups, samples } = this.ours
    return new Uint8Array(samples).map((_, sample) =>
      Number(groups !== null && present.has(this.persons[0][groups[sample]])),
    )
  }
}

/** Of a dataset's samples followed by the same again. */
export function withItself({ stated, found, copies }: Relations, samples: number): Relations {
  const twice = (own?: Timeline): Timeline | undefined =>
    own && {
      gap: own.gap,
      lines: new Int32Array(2 * samples).map((_, at) => own.lines[at % samples]),
      starts: new Float64Array(2 * samples).map((_, at) => own.starts[at % samples]),
      ends: new Float64Array(2 * samples).map((_, at) => own.ends[at % samples]),
    }
  return {
    stated: twice(stated),
    found: twice(found),
    copies: new Int32Array(2 * samples).map((_, at) => copies?.[at % samples] ?? at % samples),
  }
}
