import { createRouter, createWebHashHistory } from 'vue-router'

// `serve` has turned the token into a cookie by now, so it need not stay in the address bar.
if (location.search) history.replaceState(null, '', location.pathname + location.hash)

/** It gets its routes at the start, since what the views import may import this. */
export const router = createRouter({ history: createWebHashHistory(), routes: [] })
