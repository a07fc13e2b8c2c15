/** Sets of the numbers below a size, which can be joined. Each goes by its least member. */
export class DisjointSets {
  private readonly parents: Int32Array

  constructor(size: number) {
    this.parents = new Int32Array(size).map((_, member) => member)
  }

  find(member: number): number {
    const { parents } = this
    let root = member
    while (parents[root] !== root) root = parents[root] = parents[parents[root]]
    return root
  }

  join(a: number, b: number): void {
    const first = this.find(a)
    const second = this.find(b)
    this.parents[Math.max(first, second)] = Math.min(first, second)
  }

  /** Joins those that have one key. A negative key is none. */
  joinBy(keys: Int32Array): void {
    const firsts = new Map<number, number>()
    keys.forEach((key, member) => {
      const first = firsts.get(key)
      if (first !== undefined) this.join(first, member)
      else if (key >= 0) firsts.set(key, member)
    })
  }

  roots(): Int32Array {
    return this.parents.map((_, member) => this.find(member))
  }
}
