// The section of the schema for the task segment.
import { z } from 'zod'
import { LIMITS } from '../limits'
import { about, choice, someOf, whole } from './fields'

export const TARGETS = {
  classes: 'Each value of the mask is a class, and 0 is the background.',
  foreground: 'The mask numbers objects. Learn what belongs to any of them.',
  boundaries: 'The mask numbers objects. Learn where they meet each other or the background.',
  affinities: 'The mask numbers objects. Learn, along each axis, whether the next voxel is in another.',
  channels: 'Each channel of the mask is a class of its own, and they may overlap.',
  values: 'The mask is an image to reproduce, as in denoising.',
} as const
export type TargetName = keyof typeof TARGETS

export const OF_OBJECTS: readonly unknown[] = ['foreground', 'boundaries', 'affinities']

export const VOXEL_LOSSES = {
  'cross-entropy': 'On a softmax over the classes, with any class and voxel weights.',
  bce: 'Binary cross-entropy on a sigmoid for each class, with any weights.',
  dice: '1 − the mean over classes of 2 Σpt / Σ(p + t), summed over the batch.',
  'generalised-dice': 'Dice over all classes at once, each weighted by 1 / (Σt)².',
  mse: 'The mean squared error.',
  l1: 'The mean absolute error.',
} as const
export type VoxelLoss = keyof typeof VOXEL_LOSSES

export const VOLUME_AUGMENTATIONS = {
  flip: 'Mirrors each axis half of the time. Not for classes that tell left from right.',
  rotate90: 'Quarter turns in the plane of height and width; half turns if the patch is not square.',
  rotate: 'Up to 10 degrees, in a random plane.',
  elastic: 'A smooth distortion of about a voxel, for 30% of patches.',
  contrast: 'Multiplies each channel by 0.5 to 1.5, for 30% of patches.',
  noise: "Adds noise of up to a fifth of the patch's sd, for 30% of patches.",
} as const
export type VolumeAugmentation = keyof typeof VOLUME_AUGMENTATIONS

/** Depth, height and width; height and width for images; or one number for all. */
export const sides = (side: z.ZodNumber): z.ZodOptional<z.ZodArray<z.ZodNumber>> =>
  z
    .array(side)
    .refine(({ length }) => length >= 1 && length <= 3, 'one number, two for images, or three')
    .optional()

export const millimetres = z.number().min(1e-9).max(1e6)

export const segment = z.strictObject({
  target: choice(TARGETS, 'Target', 'What the masks mean.', 'classes; foreground if they seem to number objects'),
  patch: sides(whole(1, 1024)).meta(
    about(
      'Patch size',
      'Depth, height and width in voxels, or height and width for a 2D model.',
      'what suits the data and the machine',
    ),
  ),
  ignore: z
    .int()
    .optional()
    .meta(about('Label to ignore', 'Voxels with this value in the mask are neither learnt from nor scored.')),
  loss: someOf(VOXEL_LOSSES, 'Losses', 'Their sum is minimised.', 'cross-entropy and dice; bce and dice; or mse'),
  classWeights: z
    .array(z.number().min(0).max(1e6))
    .min(2)
    .max(LIMITS.voxelClasses)
    .optional()
    .meta(about('Weight of each class', 'In their order, with the background first.')),
  augment: someOf(
    VOLUME_AUGMENTATIONS,
    'Augmentations',
    'For training only. Image, mask and weights move together.',
    'none in 3D. In 2D: flip, rotate90 and contrast; with several classes, rotate and contrast',
  ),
  sampling: choice(
    { random: 'Anywhere in the volume.', grid: 'On a grid, each once in an epoch.' },
    'Patches',
    'Where training patches are taken.',
    'random',
  ),
  stride: sides(whole(1, 1024)).meta(about('Grid stride', 'Voxels from one patch to the next.', 'half of the patch')),
  foreground: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .meta(about('Foreground share', 'The share of patches that are moved onto a labelled voxel.', '0.33; 0 on a grid')),
  halo: sides(whole(0, 512)).meta(
    about('Halo', "Voxels at a tile's inner faces that a prediction does not use.", 'an eighth of the patch'),
  ),
  spacing: sides(millimetres).meta(
    about(
      'Working voxel size',
      'In segment.unit, so 2 halves images that have no pixel size. What is over 5% from it is resampled.',
      "the dataset's median",
    ),
  ),
  unit: choice(
    { mm: 'By the voxel size of each file.', pixels: 'Each pixel or voxel is 1 wide.' },
    'Unit of length',
    'Of distances in the scores, and of the working voxel size.',
    'mm; pixels for images without a pixel size',
  ),
  voxelSizes: choice(
    {
      resample: 'The model sees one voxel size. Scores are on the original grid.',
      keep: 'Volumes are used as they are.',
    },
    'Unequal voxel sizes',
    'What is done about them.',
    'resample',
  ),
})

export type Segment = z.output<typeof segment>
