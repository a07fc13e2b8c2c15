export const Role = { unused: 0, train: 1, validation: 2, test: 3 } as const
export type RoleName = keyof typeof Role

export interface FoldSplit {
  repeat: number
  fold: number
  /** One `Role` for each sample, so none can be on two sides. */
  roles: Uint8Array
  /** What a design holds out, as in `site B` or `block 2 of 5`. */
  part?: string
  /** The subject whose own model it is. */
  owner?: number
}

export function samplesIn(roles: Uint8Array, role: RoleName): number[] {
  const samples: number[] = []
  const code = Role[role]
  for (let sample = 0; sample < roles.length; sample++) if (roles[sample] === code) samples.push(sample)
  return samples
}
