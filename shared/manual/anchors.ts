/** Gives the anchors of one page's headings in turn, from their plain text, as GitHub does: links must work there and in the app. */
export function anchorMaker(): (heading: string) => string {
  const timesUsed = new Map<string, number>()
  return (heading) => {
    const anchor = heading
      .toLowerCase()
      .replace(/[^\p{L}\p{M}\p{N} _-]/gu, '')
      .replaceAll(' ', '-')
    const earlier = timesUsed.get(anchor) ?? 0
    timesUsed.set(anchor, earlier + 1)
    return earlier === 0 ? anchor : `${anchor}-${earlier}`
  }
}
