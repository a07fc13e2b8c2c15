import { deflateSync, inflateSync } from 'node:zlib'
import { chunksOf, oraclePicture, png, pngOfChunks } from '../writers/pictures'
import { SERIES } from './series'

const rowOf = (values) => png({ height: 1, width: values.length, channels: 1, at: (_, __, column) => values[column] })

/** By the format's name, as in format-examples.ts. */
export const examples = {
  pictures: { dataset: rowOf(SERIES.flat()), hasNoLabels: true, sample: rowOf },
}

const SEEDS = `
  rgb8.png grey2-interlaced.png rgba16-interlaced.png palette-alpha.png turned6.png
  baseline.jpg progressive.jpg restarts.jpg grey.jpg cmyk.jpg cmyk-progressive.jpg turned7.jpg
  rgb-tiff_lzw.tif rgb-packbits.tif jpeg-YCbCr.tif jpeg-RGB.tif palette.tif cmyk.tif rgba.tif reversed-bits.tif white-is-zero.tif
  rgb16-tiles.tif rgb-planar.tif big.tif float.tif imagej-channels.tif pyramid.tif packed12.tif turned5.tif
  fax-runs.tif fax-3-2d.tif fax-4.tif`

/** What the fuzzer damages, as test/fuzz/seeds.ts describes. */
export const seeds = () =>
  SEEDS.trim()
    .split(/\s+/)
    .flatMap((name) => {
      const seed = { name, files: { [`a/${name}`]: oraclePicture(name) }, path: '.' }
      return name.endsWith('.png') ? [seed, unpacked(name)] : seed
    })

/** Its header and its rows are damaged before they get their checksums. */
function unpacked(name) {
  const chunks = chunksOf(oraclePicture(name))
  const files = Object.fromEntries(chunks.filter(([type]) => type !== 'IEND'))
  files.IDAT = inflateSync(Buffer.concat(chunks.flatMap(([type, data]) => (type === 'IDAT' ? [data] : []))))
  const pack = ({ IDAT = '', ...others }) => ({
    [`a/${name}`]: pngOfChunks([...Object.entries(others), ['IDAT', deflateSync(IDAT)]]),
  })
  return { name: `${name}, unpacked`, files, path: '.', pack }
}
