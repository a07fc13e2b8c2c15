# A band-pass filter, augmentation, and a 2D model on each channel's spectrum.
name: spectra
data: { path: 'builtin:example', rate: 50 }
split: { folds: 3 }
preprocess: { filter: iir, bands: [0.5, 20], spectrum: stft }
augment: { methods: [scale, white], level: 0.3 }
model: { name: light }
train: { epochs: 8, batch: 16 }
