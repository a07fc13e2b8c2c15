// Synthetic conversations, in which the last turn can only be told from the first.
import { range } from '#shared/arrays'
import { fileWith } from './data'

export const DRINKS = ['tea', 'latte', 'mocha', 'cocoa', 'juice']

export const orders = (count = 100) =>
  range(count).map((index) => [
    `for table ${index} , one ${DRINKS[index % 5]}`,
    'is that all ?',
    'yes',
    `here is your ${DRINKS[index % 5]}`,
  ])

export const sesOf = (conversations) => conversations.map((turns) => `${turns.join('\t')}\n`).join('')

export const suggesting = ({ model = {}, train = {}, ...more } = {}) => ({
  task: 'suggest',
  data: { path: fileWith('orders.ses', sesOf(orders())) },
  split: { folds: 2 },
  model: { embedding: 16, units: 24, ...model },
  train: { steps: 300, batch: 16, lr: 0.01, select: 'last', ...train },
  runtime: { threads: 1 },
  ...more,
})
