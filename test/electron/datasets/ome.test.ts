import { expect, test } from 'vitest'
import { omeStack } from '#electron/datasets/volumes/formats/tiff/ome'

const SIZES = 'DimensionOrder="XYZCT" SizeZ="2" SizeC="1" SizeT="1" PhysicalSizeX="2" PhysicalSizeY="2"'
const pixels = (inside = '') =>
  `<ome:Pixels ${SIZES} PhysicalSizeZ='4' PhysicalSizeZUnit="&#181;m">${inside}</ome:Pixels>`
const stackOf = (inside) => omeStack('a.tif', `<?xml version="1.0"?><ome:OME>${inside}</ome:OME>`, 1, 2)

test.each([
  ['a comment', `<!-- <Pixels SizeZ="9"/> -->${pixels()}`],
  ['quoted XML', `<Value><![CDATA[<Pixels SizeZ="9"/>]]></Value>${pixels()}`],
  ['a bare ampersand', `<Image Name="H&E">${pixels()}</Image>`],
])('%s does not disturb an OME description', (_, inside) => {
  expect(stackOf(inside).spacing).toEqual([0.004, 0.002, 0.002])
})

test('planes may be in one file only', () => {
  const planes = (...ids) =>
    pixels(ids.map((id, z) => `<TiffData FirstZ="${z}" IFD="${1 - z}"><UUID>${id}</UUID></TiffData>`))
  expect(stackOf(planes('a', 'a')).order).toEqual([1, 0])
  expect(() => stackOf(planes('a', 'b'))).toThrow('several OME-TIFF files')
})

test('endless nesting is refused', () => {
  expect(() => stackOf('<a>'.repeat(2000))).toThrow('a.tif: its OME description is damaged, at line 1')
})
