// A thread of a trainer that makes batches.
import { parentPort, workerData } from 'node:worker_threads'
import { BatchMaker, type Order } from './feeder'
import type { Recipe } from './pipeline'
import { PatchMaker, type PatchRecipe } from '../volumes/patches'

const recipe = workerData as Recipe | PatchRecipe
const maker = 'plan' in recipe ? new PatchMaker(recipe) : new BatchMaker(recipe)
parentPort?.on('message', (order: Order) => {
  const values = maker.make(order)
  parentPort?.postMessage(values, [values.buffer as ArrayBuffer])
})
