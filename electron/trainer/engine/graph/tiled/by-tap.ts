// A convolution of a small image as one matrix product for each tap of the kernel. It skips the padding, which is most of
// such an image, and leaves the kernel as it is.
import { range } from '#shared/arrays'
import { BATCH, type Node } from '../../ir'
import { INT32, outputOf, type GraphBuilder, type Ref } from '../builder'
import type { Lowered } from '../lowering'

/** An input's position, and that of the output which a tap adds it to. */
type Link = Record<'from' | 'to', number>

/** For each tap along one axis. */
export const linksAlong = ({ inputs: [x, kernel], shape, attributes }: Node<'conv'>, axis: number): Link[][] =>
  range(kernel.shape[axis]).map((tap) =>
    range(shape[axis + 1])
      .map((to) => ({ from: to * attributes.strides[axis] + tap - attributes.padding[axis][0], to }))
      .filter(({ from }) => from >= 0 && from < x.shape[axis + 1]),
  )

/** For each tap of the kernel. */
export function linksByTap(node: Node<'conv'>): Link[][] {
  const widths = { from: node.inputs[0].shape[2], to: node.shape[2] }
  const along = linksAlong(node, 1)
  const linksOf = (ys: readonly Link[], xs: readonly Link[]): Link[] =>
    ys.flatMap((y) => xs.map((own) => ({ from: y.from * widths.from + own.from, to: y.to * widths.to + own.to })))
  return linksAlong(node, 0).flatMap((ys) => along.map((xs) => linksOf(ys, xs)))
}

export function convByTap(graph: GraphBuilder, [x, kernel]: readonly Ref[], node: Node<'conv'>): Lowered {
  const shapes = { from: node.inputs[0].shape, to: node.shape }
  const links = linksByTap(node)
  const used = range(links.length).filter((tap) => links[tap].length > 0)
  const positions = (own: readonly Link[], side: keyof Link): Ref => graph.ints(own.map((link) => link[side]))
  const swapped = (values: Ref): Ref => graph.float('Transpose', [values, graph.ints([1, 0, 2])])

  /** For each used tap, the rows that it links. */
  function cut(images: Ref, side: keyof Link): Ref[] {
    const [, height, width, channels] = shapes[side]
    const byPosition = swapped(graph.reshape(images, [BATCH, height * width, channels]))
    return used.map((tap) => graph.reshape(graph.gather(byPosition, positions(links[tap], side)), [BATCH, channels]))
  }
  function addUp(parts: readonly Ref[], side: keyof Link): Ref {
    const [, height, width, channels] = shapes[side]
    const all = links.flat()
    const rows = graph.reshape(graph.concat(parts), [all.length, BATCH, channels])
    const inputs = [rows, positions(all, side), graph.int(height * width)]
    return graph.reshape(swapped(graph.float('UnsortedSegmentSum', inputs, { Tindices: INT32 })), shapes[side])
  }

  const ofTap = node.inputs[1].shape.slice(2)
  const taps = graph.float('Unpack', [graph.reshape(kernel, [links.length, ...ofTap])], { num: { int: links.length } })
  const times = (rows: readonly Ref[], isBack = false): Ref[] =>
    used.map((tap, at) => graph.float('MatMul', [rows[at], outputOf(taps, tap)], { transpose_b: isBack }))
  const values = cut(x, 'from')
  return {
    output: addUp(times(values), 'to'),
    backward(dy) {
      const slopes = cut(dy, 'to')
      const ofTaps = links.map(() => graph.float('Fill', [graph.ints(ofTap), graph.scalar(0)]))
      used.forEach((tap, at) => (ofTaps[tap] = graph.float('MatMul', [values[at], slopes[at]], { transpose_a: true })))
      return [addUp(times(slopes, true), 'from'), graph.reshape(graph.concat(ofTaps), node.inputs[1].shape)]
    },
  }
}
