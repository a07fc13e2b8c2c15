// The sections of the schema that say what is done to a sample on its way to the model.
import { z } from 'zod'
import { ALIGNED_BY, ALIGNMENTS } from '../alignment/alignment'
import { LIMITS } from '../limits'
import { AUGMENTATIONS, FILTERS, NORMALISATIONS, SPECTRA, WAVELETS } from './catalogue'
import { about, choice, someOf, whole } from './fields'

export const preprocess = z.strictObject({
  normalize: choice(
    NORMALISATIONS,
    'Normalisation',
    'How values are scaled.',
    'standardize; per-feature for named features; z-score for volumes and before a mel spectrum',
  ),
  align: choice(
    { none: 'Subjects stay as they are.', ...ALIGNMENTS },
    'Alignment',
    "Brings subjects to a common scale. It uses a held-out subject's own samples, without their labels.",
    'none',
  ),
  alignBy: choice(ALIGNED_BY, 'Align each', 'Whose samples are aligned together.', 'subject'),
  filter: choice(FILTERS, 'Filter', 'A band-pass or band-stop filter. Needs the sampling rate.'),
  bands: z
    .array(z.number().min(0).max(1e12))
    .min(2)
    .max(40)
    .optional()
    .meta(about('Bands', 'Cut-offs in Hz, in pairs. From 0 is a low-pass, and up to half the rate a high-pass.')),
  bandStop: z.boolean().optional().meta(about('Band-stop', 'Removes the bands instead of keeping them.')),
  wavelet: choice(WAVELETS, 'Wavelet filter', 'Rebuilds the signal from some of its wavelet bands.'),
  waveletBands: z
    .array(whole(0, 1))
    .min(2)
    .max(16)
    .optional()
    .meta(
      about(
        'Wavelet bands',
        '1 keeps and 0 drops: the approximation, then the details from coarse to fine.',
        '1, 1, 1, 1, 1, 0',
      ),
    ),
  crop: z
    .number()
    .positive()
    .max(LIMITS.valuesPerSample)
    .optional()
    .meta(
      about('Crop', 'Points to keep, or below 1 a share of them: at a random place in training, else in the middle.'),
    ),
  spectrum: choice(
    SPECTRA,
    'Spectrum',
    'Splits each channel into frequencies over time.',
    'mel for sound; else stft for a 2D model on signals',
  ),
  decimate: whole(1, 10_000)
    .optional()
    .meta(about('Keep every', 'Before the spectrum, keeps only every so many points, with no filter.', '1')),
  stftSize: whole(4, 4096)
    .optional()
    .meta(
      about(
        'STFT window',
        'Points in a frame; an even number.',
        'what makes the picture about square, up to 512; for mel, about 25 ms',
      ),
    ),
  stftHop: whole(1, 4096)
    .optional()
    .meta(about('STFT hop', 'Points from one frame to the next.', 'a quarter of the window; for mel, 10 ms')),
  stftScale: choice(
    { log: 'ln(1 + magnitude), with the low frequencies stretched.', linear: 'Magnitudes as they are.' },
    'STFT scale',
    'How magnitudes and frequencies are laid out.',
    'log',
  ),
  melBands: whole(2, 256)
    .optional()
    .meta(about('Mel bands', 'How many there are.', '40; 64 above a rate of 16 kHz')),
  melHighest: z
    .number()
    .positive()
    .max(1e12)
    .optional()
    .meta(
      about('Highest frequency', 'In Hz: where the highest mel band ends.', 'half the rate, or what all files hold'),
    ),
  cwtScales: whole(3, 256)
    .optional()
    .meta(about('CWT scales', 'The picture has one row and one column fewer.', '64')),
})

/** In the order in which they are applied. */
export const IMAGE_AUGMENTATIONS = {
  shift: 'Moves the image by up to an eighth of each side, and repeats its edge.',
  mirror: 'Swaps left and right in half of the images. Not for writing, or where the side matters.',
  upend: 'Swaps top and bottom in half of the images. For views from above, as through a microscope.',
} as const
export type ImageAugmentation = keyof typeof IMAGE_AUGMENTATIONS

export const augment = z.strictObject({
  methods: someOf(
    AUGMENTATIONS,
    'Augmentations',
    'For training only. With m of them, each is on for a batch with probability m / (m + 1).',
  ),
  images: someOf(
    IMAGE_AUGMENTATIONS,
    'Augmentations of images',
    'For training only. An empty list turns them off.',
    'shift, for pictures that are not labelled by measurements',
  ),
  level: z
    .number()
    .positive()
    .max(1000)
    .optional()
    .meta(about('Noise level', 'The strength of spikes, steps, slopes and noise.', '1')),
})
