/** Okabe and Ito's palette for colour-blind readers, without its black and its faint yellow, and two of Paul Tol's. */
const PALETTE = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', '#d55e00', '#999933', '#8877dd']

export const colourOf = (index: number): string => PALETTE[index % PALETTE.length]
