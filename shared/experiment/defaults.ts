/** For the settings that a run has only when they apply. */
export const USUAL = {
  momentum: 0.9,
  beta1: 0.9,
  threshold: 0,
  validateEvery: '1 epoch',
  factor: 0.5,
  every: '10 epochs',
  patience: 5,
  minLr: 0,
  waveletBands: [1, 1, 1, 1, 1, 0],
  cwtScales: 64,
  codeSize: 3,
}

export const croppedLength = (crop: number | undefined, length: number): number =>
  crop === undefined ? length : Math.max(1, Math.floor(crop < 1 ? crop * length : crop))
