// The augmentations of images that are samples.

/** In the order in which they are applied. */
export const IMAGE_AUGMENTATIONS = {
  shift: 'Moves the image by up to an eighth of each side, and repeats its edge.',
  mirror: 'Swaps left and right in half of the images. Not for writing, or where the side matters.',
  upend: 'Swaps top and bottom in half of the images. For views from above, as through a microscope.',
} as const
export type ImageAugmentation = keyof typeof IMAGE_AUGMENTATIONS

const DONE_BY: Record<ImageAugmentation, string> = {
  shift: 'random shifts of up to an eighth of each side',
  mirror: 'random horizontal flips',
  upend: 'random vertical flips',
}

/** For the methods of a report. */
export const imageAugmentationWords = (names: readonly ImageAugmentation[]): string[] =>
  names.map((name) => DONE_BY[name])
