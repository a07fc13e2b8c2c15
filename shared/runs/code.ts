// The user's own code, which only runs once somebody has said that it may.
export const CODE_PARTS = ['model', 'loss', 'hook'] as const
export type CodePart = (typeof CODE_PARTS)[number]

/** A run's copy, in its folder. JavaScript is read as TypeScript too. */
export const CODE_FILE = 'code.ts'

export interface CodeRecord {
  /** Of the file, without its folder. */
  name: string
  /** Of its text. This is what is trusted. */
  sha256: string
  defines: CodePart[]
}

export interface CodeFile extends Omit<CodeRecord, 'defines'> {
  path: string
  isTrusted: boolean
}

export const untrustedMessage = (name: string): string =>
  `${name} is code that has not been allowed to run here. Read it first: it can do whatever you can. Then allow it in the window, or with "trust".`
