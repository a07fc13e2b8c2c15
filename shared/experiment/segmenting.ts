// The section of the schema for the task segment.
import { z } from 'zod'
import { LIMITS } from '../limits'
import { about, choice, someOf, whole } from './fields'

export const TARGETS = {
  classes: 'Each value of the mask is a class, and 0 is the background.',
  foreground: 'The mask numbers separate objects, and the model learns which voxels belong to any of them.',
  boundaries: 'The mask numbers separate objects, and the model learns their outlines. It suits cells that touch.',
  affinities:
    'The mask numbers separate objects, and the model learns whether the next voxel along each axis is in another.',
  channels: 'Each channel of the mask is a class of its own, and they may overlap.',
  values: 'The mask is an image to reproduce, as in denoising.',
} as const
export type TargetName = keyof typeof TARGETS

export const OF_OBJECTS: readonly unknown[] = ['foreground', 'boundaries', 'affinities']

export const VOXEL_LOSSES = {
  'cross-entropy':
    'Penalises each voxel by how unlikely its true class was judged. It follows any class and voxel weights.',
  bce: 'Binary cross-entropy judges each class by itself, so classes may overlap. It follows any weights.',
  dice: 'Rewards overlap with the mask, as 1 − the mean over classes of 2 Σpt / Σ(p + t). It helps with small structures.',
  'generalised-dice': 'Dice over all classes at once, each weighted by 1 / (Σt)², so that small classes count more.',
  mse: 'The mean squared error, for a mask that is an image to reproduce.',
  l1: 'The mean absolute error, which is less swayed by outliers than the squared error.',
} as const
export type VoxelLoss = keyof typeof VOXEL_LOSSES

export const VOLUME_AUGMENTATIONS = {
  flip: 'Mirrors each axis half of the time. Avoid it for classes that tell left from right.',
  rotate90: 'Makes quarter turns in the plane of height and width, or half turns if the patch is not square.',
  rotate: 'Turns the patch by up to 10 degrees, in a random plane.',
  elastic: 'Bends 30% of patches smoothly, by about a voxel.',
  contrast: 'Multiplies each channel by 0.5 to 1.5, for 30% of patches.',
  noise: 'Adds noise to 30% of patches, of up to a fifth of their standard deviation.',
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
  target: choice(
    TARGETS,
    'Target',
    'What the values in your masks stand for. Change it if they number separate objects, such as cells, and not kinds of tissue.',
    'classes, or foreground if the masks seem to number objects',
  ),
  patch: sides(whole(1, 1024)).meta(
    about(
      'Patch size',
      'The depth, height and width, in voxels, of the pieces that the network trains on; in 2D, height and width. Raise it for large structures.',
      'what suits the data and the machine',
    ),
  ),
  ignore: z
    .int()
    .optional()
    .meta(
      about(
        'Label to ignore',
        'Voxels with this value in the mask are neither learnt from nor scored. Set it if parts of your images were left unannotated.',
      ),
    ),
  loss: someOf(
    VOXEL_LOSSES,
    'Losses',
    'The errors that training reduces, which are added together. Change them to follow a published recipe.',
    'cross-entropy and dice; bce and dice where classes may overlap; mse for values',
  ),
  classWeights: z
    .array(z.number().min(0).max(1e6))
    .min(2)
    .max(LIMITS.voxelClasses)
    .optional()
    .meta(
      about(
        'Weight of each class',
        'How much each class counts in training, in order and with the background first. Raise the weight of a class that the model misses.',
      ),
    ),
  augment: someOf(
    VOLUME_AUGMENTATIONS,
    'Augmentations',
    'Random changes to training patches and their masks. Add some if you have few images and the network overfits.',
    'none in 3D. In 2D: flip, rotate90 and contrast; with several classes, rotate and contrast',
  ),
  sampling: choice(
    {
      random: 'Takes patches from anywhere in the volume.',
      grid: 'Takes patches on a regular grid, each once in an epoch.',
    },
    'Patch sampling',
    'Where in a volume the training patches are taken. Choose grid if every part must be seen in each epoch.',
    'random',
  ),
  stride: sides(whole(1, 1024)).meta(
    about(
      'Grid stride',
      'The voxels from one patch of the grid to the next. Lower it for more overlap and longer epochs.',
      'half of the patch',
    ),
  ),
  foreground: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .meta(
      about(
        'Foreground share',
        'The share of training patches that are centred on a labelled voxel. Raise it if the structures are small and the model misses them.',
        '0.33; 0 on a grid',
      ),
    ),
  halo: sides(whole(0, 512)).meta(
    about(
      'Tile margin',
      'A volume is predicted in tiles, and this many voxels at their inner edges are discarded. Raise it if predictions show seams.',
      'an eighth of the patch',
    ),
  ),
  spacing: sides(millimetres).meta(
    about(
      'Working voxel size',
      'The voxel size, in the unit of length, that images are resampled to for the model. Raise it to shrink large images: in pixels, 2 halves each side.',
      "the dataset's median",
    ),
  ),
  unit: choice(
    { mm: 'Measures in millimetres, by the voxel size of each file.', pixels: 'Counts each pixel or voxel as 1 wide.' },
    'Unit of length',
    'The unit of the working voxel size and of distances in the scores. Choose pixels if the sizes in your files mean nothing.',
    'mm; pixels for images without a pixel size',
  ),
  voxelSizes: choice(
    {
      resample: 'Brings scans to one voxel size for the model, and scores each on its original grid.',
      keep: 'Gives each scan to the model at its own voxel size.',
    },
    'Unequal voxel sizes',
    'What is done when scans differ in voxel size. Choose keep if resampling would blur thin structures.',
    'resample',
  ),
})

export type Segment = z.output<typeof segment>
