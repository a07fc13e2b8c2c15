// The works that a report cites. Its list of references is those whose citation its text has.
interface Reference {
  /** As it stands in the text. */
  cited: string
  entry: string
}

/** `authors` are as the list gives them. */
function work(authors: string, year: number, title: string, source: string): Reference {
  const surnames = authors.split(', ').map((author) => author.replace(/ \p{Lu}+$/u, ''))
  const named = surnames.length > 2 || surnames.includes('et al.') ? `${surnames[0]} et al.` : surnames.join(' and ')
  return { cited: `${named}, ${year}`, entry: `${authors} (${year}). ${title}. ${source}.` }
}

const DMKD = 'Data Mining and Knowledge Discovery'
const TBME = 'IEEE Transactions on Biomedical Engineering'
const JMLR = 'Journal of Machine Learning Research'
const CVPR = 'IEEE Conference on Computer Vision and Pattern Recognition'
const ICLR = 'International Conference on Learning Representations'

const REFERENCES = {
  minirocket: work(
    'Dempster A, Schmidt DF, Webb GI',
    2021,
    'MiniRocket: a very fast (almost) deterministic transform for time series classification',
    'ACM SIGKDD Conference on Knowledge Discovery and Data Mining, 248–257',
  ),
  multirocket: work(
    'Tan CW, Dempster A, Bergmeir C, Webb GI',
    2022,
    'MultiRocket: multiple pooling operators and transformations for fast and effective time series classification',
    `${DMKD} 36, 1623–1646`,
  ),
  hydra: work(
    'Dempster A, Schmidt DF, Webb GI',
    2023,
    'Hydra: competing convolutional kernels for fast and accurate time series classification',
    `${DMKD} 37, 1779–1805`,
  ),
  quant: work(
    'Dempster A, Schmidt DF, Webb GI',
    2024,
    'QUANT: a minimalist interval method for time series classification',
    `${DMKD} 38, 2377–2402`,
  ),
  shapelets: work(
    'Guillaume A, Vrain C, Elloumi W',
    2022,
    'Random dilated shapelet transform: a new approach for time series shapelets',
    'International Conference on Pattern Recognition and Artificial Intelligence',
  ),
  tangent: work(
    'Barachant A, Bonnet S, Congedo M, Jutten C',
    2012,
    'Multiclass brain–computer interface classification by Riemannian geometry',
    `${TBME} 59, 920–928`,
  ),
  shrinkage: work(
    'Chen Y, Wiesel A, Eldar YC, Hero AO',
    2010,
    'Shrinkage algorithms for MMSE covariance estimation',
    'IEEE Transactions on Signal Processing 58, 5016–5029',
  ),
  extraTrees: work('Geurts P, Ernst D, Wehenkel L', 2006, 'Extremely randomized trees', 'Machine Learning 63, 3–42'),
  timeDomain: work(
    'Hudgins B, Parker P, Scott RN',
    1993,
    'A new strategy for multifunction myoelectric control',
    `${TBME} 40, 82–94`,
  ),
  welch: work(
    'Welch PD',
    1967,
    'The use of fast Fourier transform for the estimation of power spectra: a method based on time averaging over short, modified periodograms',
    'IEEE Transactions on Audio and Electroacoustics 15, 70–73',
  ),
  temperature: work(
    'Guo C, Pleiss G, Sun Y, Weinberger KQ',
    2017,
    'On calibration of modern neural networks',
    'International Conference on Machine Learning, 1321–1330',
  ),
  platt: work(
    'Platt JC',
    1999,
    'Probabilistic outputs for support vector machines and comparisons to regularized likelihood methods',
    'Advances in Large Margin Classifiers, 61–74',
  ),

  fcn: work(
    'Wang Z, Yan W, Oates T',
    2017,
    'Time series classification from scratch with deep neural networks: a strong baseline',
    'International Joint Conference on Neural Networks, 1578–1585',
  ),
  inceptionTime: work(
    'Ismail Fawaz H, et al.',
    2020,
    'InceptionTime: finding AlexNet for time series classification',
    `${DMKD} 34, 1936–1962`,
  ),
  eegnet: work(
    'Lawhern VJ, et al.',
    2018,
    'EEGNet: a compact convolutional neural network for EEG-based brain–computer interfaces',
    'Journal of Neural Engineering 15, 056013',
  ),
  shallowConvNet: work(
    'Schirrmeister RT, et al.',
    2017,
    'Deep learning with convolutional neural networks for EEG decoding and visualization',
    'Human Brain Mapping 38, 5391–5420',
  ),
  resnet: work('He K, Zhang X, Ren S, Sun J', 2016, 'Deep residual learning for image recognition', `${CVPR}, 770–778`),
  lstm: work('Hochreiter S, Schmidhuber J', 1997, 'Long short-term memory', 'Neural Computation 9, 1735–1780'),
  mobilenet: work(
    'Sandler M, Howard A, Zhu M, Zhmoginov A, Chen LC',
    2018,
    'MobileNetV2: inverted residuals and linear bottlenecks',
    `${CVPR}, 4510–4520`,
  ),
  densenet: work(
    'Huang G, Liu Z, van der Maaten L, Weinberger KQ',
    2017,
    'Densely connected convolutional networks',
    CVPR,
  ),
  squeezenet: work(
    'Iandola FN, et al.',
    2016,
    'SqueezeNet: AlexNet-level accuracy with 50x fewer parameters and <0.5MB model size',
    'arXiv:1602.07360',
  ),
  unet: work(
    'Çiçek Ö, Abdulkadir A, Lienkamp SS, Brox T, Ronneberger O',
    2016,
    '3D U-Net: learning dense volumetric segmentation from sparse annotation',
    'Medical Image Computing and Computer-Assisted Intervention, 424–432',
  ),
  unet2d: work(
    'Ronneberger O, Fischer P, Brox T',
    2015,
    'U-Net: convolutional networks for biomedical image segmentation',
    'Medical Image Computing and Computer-Assisted Intervention, 234–241',
  ),
  residualUnet: work(
    'Lee K, Zung J, Li P, Jain V, Seung HS',
    2017,
    'Superhuman accuracy on the SNEMI3D connectomics challenge',
    'arXiv:1706.00120',
  ),
  hred: work(
    'Sordoni A, et al.',
    2015,
    'A hierarchical recurrent encoder-decoder for generative context-aware query suggestion',
    'ACM Conference on Information and Knowledge Management',
  ),
  dann: work('Ganin Y, et al.', 2016, 'Domain-adversarial training of neural networks', `${JMLR} 17(59), 1–35`),
  adam: work('Kingma DP, Ba J', 2015, 'Adam: a method for stochastic optimization', ICLR),
  adamw: work('Loshchilov I, Hutter F', 2019, 'Decoupled weight decay regularization', ICLR),

  euclideanAlignment: work(
    'He H, Wu D',
    2020,
    'Transfer learning for brain–computer interfaces: a Euclidean space data alignment approach',
    `${TBME} 67, 399–410`,
  ),
  recentring: work(
    'Zanini P, Congedo M, Jutten C, Said S, Berthoumieu Y',
    2018,
    'Transfer learning: a Riemannian geometry framework with applications to brain–computer interfaces',
    `${TBME} 65, 1107–1116`,
  ),

  correctedT: work(
    'Nadeau C, Bengio Y',
    2003,
    'Inference for the generalization error',
    'Machine Learning 52, 239–281',
  ),
  multiBootstrap: work('Sellam T, et al.', 2022, 'The MultiBERTs: BERT reproductions for robustness analysis', ICLR),
  holm: work(
    'Holm S',
    1979,
    'A simple sequentially rejective multiple test procedure',
    'Scandinavian Journal of Statistics 6, 65–70',
  ),
  wilson: work(
    'Wilson EB',
    1927,
    'Probable inference, the law of succession, and statistical inference',
    'Journal of the American Statistical Association 22, 209–212',
  ),
  effectiveSize: work(
    'Korn EL, Graubard BI',
    1998,
    'Confidence intervals for proportions with small expected number of positive counts estimated from survey data',
    'Survey Methodology 24, 193–201',
  ),
  youden: work('Youden WJ', 1950, 'Index for rating diagnostic tests', 'Cancer 3, 32–35'),
  permutation: work(
    'Ojala M, Garriga GC',
    2010,
    'Permutation tests for studying classifier performance',
    `${JMLR} 11, 1833–1863`,
  ),
  importance: work('Breiman L', 2001, 'Random forests', 'Machine Learning 45, 5–32'),
}

/** To be put in brackets. */
export const cite = (...names: (keyof typeof REFERENCES)[]): string =>
  names.map((name) => REFERENCES[name].cited).join('; ')

export const referencesIn = (text: string): string[] =>
  Object.values(REFERENCES)
    .flatMap(({ cited, entry }) => (text.includes(cited) ? entry : []))
    .sort(new Intl.Collator('en').compare)
