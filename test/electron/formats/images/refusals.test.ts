import { deflateSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { lookAtPicture, readPicture } from '#electron/datasets/pictures/read'
import { InputError } from '#shared/errors'
import { fileWith } from '../../../support/data'
import { chunksOf, oraclePicture, plainPng, pngOfChunks } from '../../../support/writers/pictures'

function pngClaiming(height: number, width: number, data: Uint8Array): Buffer {
  const [[, header]] = chunksOf(plainPng(1, 1, [0]))
  header.writeUInt32BE(width, 0)
  header.writeUInt32BE(height, 4)
  return pngOfChunks([
    ['IHDR', header],
    ['IDAT', deflateSync(data)],
  ])
}

/** Replaces the bytes from `offset` after the first place that has `found`. Both are in hexadecimal. */
function changed(name: string, found: string, offset: number, bytes: string): Buffer {
  const file = oraclePicture(name)
  file.write(bytes, file.indexOf(found, 0, 'hex') + offset, 'hex')
  return file
}

function withScans(count: number): Buffer {
  const file = oraclePicture('progressive.jpg')
  const scan = file.subarray(file.lastIndexOf('ffda', -1, 'hex'), -2)
  return Buffer.concat([file.subarray(0, -2), ...Array.from({ length: count }, () => scan), file.subarray(-2)])
}

const withoutMiddle = (file: Buffer): Buffer => Buffer.concat([file.subarray(0, -40), file.subarray(-2)])

test.each([
  ['a huge PNG', pngClaiming(20_000, 20_000, Buffer.alloc(9)), /20000 × 20000 pixels, and the most is 67,108,864/],
  ['a huge JPEG', changed('baseline.jpg', 'ffc0', 5, 'ffffffff'), /65535 × 65535 pixels/],
  ['a JPEG without data for its size', changed('baseline.jpg', 'ffc0', 5, '10001000'), /too little data/],
  ['a JPEG of 12 bits', changed('baseline.jpg', 'ffc0', 4, '0c'), /JPEG of 12 bits.*magick/],
  ['a lossless JPEG', changed('baseline.jpg', 'ffc0', 1, 'c3'), /lossless JPEG.*magick/],
  ['an arithmetic JPEG', changed('baseline.jpg', 'ffc0', 1, 'c9'), /arithmetic coding/],
  ['a TIFF in Lab', changed('rgb-raw.tif', '0601030001000000', 8, '08'), /neither grey, RGB, CMYK nor a palette/],
  ['a TIFF in JPEG 2000', changed('rgb-raw.tif', '0301030001000000', 8, '9887'), /JPEG 2000.*deflate or LZW/],
  ['WebP', 'RIFF....WEBPVP8 ', /WebP.*magick/],
  ['HEIC', '\0\0\0\x18ftypheic', /HEIC/],
  ['a page of text', '<html>', /does not start as a PNG, JPEG or TIFF/],
  ['a PNG that is cut short', oraclePicture('rgb8.png').subarray(0, 200), /cut short/],
  ['a PNG with a changed header', changed('rgb8.png', '49484452', 7, '05'), /checksum of its IHDR/],
])('%s is refused by its header', (_, content, message) => {
  const path = fileWith('a.jpg', content)
  expect(() => lookAtPicture(path)).toThrow(InputError)
  expect(() => lookAtPicture(path)).toThrow(message)
  expect(() => lookAtPicture(path)).toThrow(path)
})

test.each([
  ['a PNG with more data than its size', pngClaiming(2, 2, Buffer.alloc(2 ** 20)), /cannot be decoded/],
  ['a PNG with less', pngClaiming(8, 8, Buffer.alloc(9)), /ends early/],
  ['a PNG with far less', pngClaiming(8000, 8000, Buffer.alloc(9)), /too little data/],
  ['a JPEG that is cut short', oraclePicture('baseline.jpg').subarray(0, -20), /cut short/],
  ['a JPEG with a hole', withoutMiddle(oraclePicture('baseline.jpg')), /premature end/],
  ['a JPEG with a bad table', changed('baseline.jpg', 'ffc4', 5, 'ffff'), /Huffman/],
  ['a JPEG of endless scans', withScans(100), /over 100 scans/],
])('%s is refused, and does no harm to the next', (_, content, message) => {
  expect(() => readPicture(fileWith('a.jpg', content))).toThrow(message)
  expect(readPicture(fileWith('b.jpg', oraclePicture('baseline.jpg'))).width).toBe(19)
})
