import { hydra } from './hydra'
import { rocket } from './rocket'
import { together } from './transform'
import { atLeast, difference, onView } from './views'

export const miniRocket = onView(atLeast(9), rocket(10_000, 1))

const multiRocket = rocket(6250, 4)

/** Where there must be fewer features, Hydra gets more than its usual share, so that each dilation keeps a few groups. */
export const multiRocketHydra = onView(
  atLeast(10),
  together({
    rocket: [multiRocket, 0.35],
    rocketOfDifference: [onView(difference, multiRocket), 0.35],
    hydra: [hydra, 0.15],
    hydraOfDifference: [onView(difference, hydra), 0.15],
  }),
)
