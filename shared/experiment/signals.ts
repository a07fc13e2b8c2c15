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
    'How values are scaled before the model sees them. Choose z-score if amplitude varies for reasons that do not matter, such as electrode contact.',
    'standardize; per-feature for named features; z-score for volumes and before a mel spectrum',
  ),
  align: choice(
    { none: "Leaves each subject's data as it is.", ...ALIGNMENTS },
    'Alignment',
    'Brings each subject to a common scale, using their own unlabelled samples. Try it if people differ more than classes, but not for a diagnosis.',
    'none',
  ),
  alignBy: choice(
    ALIGNED_BY,
    'Align each',
    'Which samples are brought to the common scale together. Choose session if the sensors were put on again between visits.',
    'subject',
  ),
  filter: choice(
    FILTERS,
    'Filter',
    'Keeps or removes bands of frequencies, and needs the sampling rate. Use it against drift, mains hum or other noise outside your band.',
  ),
  bands: z
    .array(z.number().min(0).max(1e12))
    .min(2)
    .max(40)
    .optional()
    .meta(
      about(
        'Bands',
        'The lower and upper edge of each band, in Hz, as in `1, 40`. Start at 0 for a low-pass filter, or end at half the sampling rate for a high-pass.',
      ),
    ),
  bandStop: z
    .boolean()
    .optional()
    .meta(
      about(
        'Band-stop',
        'Removes the bands instead of keeping them. Turn it on, with a band such as `48, 52`, to take out mains hum.',
      ),
    ),
  wavelet: choice(
    WAVELETS,
    'Wavelet filter',
    'Splits the signal into wavelet bands and rebuilds it from some of them. Use it to remove noise while keeping sharp peaks, as in an ECG.',
  ),
  waveletBands: z
    .array(whole(0, 1))
    .min(2)
    .max(16)
    .optional()
    .meta(
      about(
        'Wavelet bands',
        'A 1 keeps a band and a 0 drops it, from the slowest band to the fastest. Start with 0 to remove drift, or end with 0 to remove fast noise.',
        '1, 1, 1, 1, 1, 0',
      ),
    ),
  crop: z
    .number()
    .positive()
    .max(LIMITS.valuesPerSample)
    .optional()
    .meta(
      about(
        'Crop',
        'Keeps this many points of each sample, or this share if below 1: a random stretch in training, and the middle for scoring. Try 0.9 against overfitting.',
      ),
    ),
  spectrum: choice(
    SPECTRA,
    'Spectrum',
    'Turns each channel into frequencies over time. Use it for sound, or to give signals to a network that is made for pictures.',
    'mel for sound; stft for a 2D model on signals; otherwise none',
  ),
  decimate: whole(1, 10_000)
    .optional()
    .meta(
      about(
        'Decimation',
        'Keeps only every nth point before the spectrum is made. Raise it to shrink long signals, and low-pass them first to avoid aliasing.',
        '1',
      ),
    ),
  stftSize: whole(4, 4096)
    .optional()
    .meta(
      about(
        'STFT window',
        'The points in each frame of the spectrum, as an even number. Raise it for finer frequencies, or lower it for finer timing.',
        'what makes the picture about square, up to 512; for mel, about 25 ms',
      ),
    ),
  stftHop: whole(1, 4096)
    .optional()
    .meta(
      about(
        'STFT hop',
        'The points from one frame of the spectrum to the next. Raise it for fewer frames and quicker training.',
        'a quarter of the window; for mel, 10 ms',
      ),
    ),
  stftScale: choice(
    {
      log: 'Takes ln(1 + magnitude), and gives the low frequencies more room.',
      linear: 'Leaves magnitudes as they are, with evenly spaced frequencies.',
    },
    'STFT scale',
    "How the spectrum's magnitudes and frequencies are scaled. Choose linear if high frequencies matter as much as low ones.",
    'log',
  ),
  melBands: whole(2, 256)
    .optional()
    .meta(
      about(
        'Mel bands',
        'How many frequency bands the mel spectrum has. Raise it if fine differences in pitch matter.',
        '40; 64 above a rate of 16 kHz',
      ),
    ),
  melHighest: z
    .number()
    .positive()
    .max(1e12)
    .optional()
    .meta(
      about(
        'Highest frequency',
        'The top of the mel spectrum, in Hz. Lower it if your sounds have nothing of interest above some frequency.',
        'half the rate, or what all files hold',
      ),
    ),
  cwtScales: whole(3, 256)
    .optional()
    .meta(
      about(
        'CWT scales',
        'The size of the wavelet picture, whose height and width are one less than this. Raise it for more detail, at the cost of time.',
        '64',
      ),
    ),
})

/** In the order in which they are applied. */
export const IMAGE_AUGMENTATIONS = {
  shift: 'Moves the image by up to an eighth of each side, and repeats its edge.',
  mirror: 'Swaps left and right in half of the images. Avoid it for writing, or where the side matters.',
  upend: 'Swaps top and bottom in half of the images. It suits views from above, as through a microscope.',
} as const
export type ImageAugmentation = keyof typeof IMAGE_AUGMENTATIONS

export const augment = z.strictObject({
  methods: someOf(
    AUGMENTATIONS,
    'Augmentations',
    "Random changes to training signals, which help a network that overfits. Choose only those that would not change a sample's label.",
  ),
  images: someOf(
    IMAGE_AUGMENTATIONS,
    'Augmentations of images',
    "Random changes to training pictures, which help a network that overfits. Choose only those that would not change a picture's label.",
    'shift, for pictures that are not labelled by measurements',
  ),
  level: z
    .number()
    .positive()
    .max(1000)
    .optional()
    .meta(
      about(
        'Noise level',
        'The strength of the added noise, spikes, steps and slopes. Lower it if they drown the signal and the network stops learning.',
        '1',
      ),
    ),
})
