/**
 * What hooks must not forget across a resume. Each keeps a plain object here and changes it in place; a checkpoint
 * stores them all as JSON, so they hold no NaN, infinity or undefined.
 */
export class Memory {
  constructor(private readonly entries: Record<string, object> = {}) {}

  /** The object stored under `name`, which is `initial` unless a checkpoint had one. */
  recall<State extends object>(name: string, initial: State): State {
    return (this.entries[name] ??= initial) as State
  }

  copy(): Record<string, object> {
    return structuredClone(this.entries)
  }
}
