/**
 * The commands of the docs that need the network, root, a GPU or a second machine, so that following a page cannot run
 * them. Each has the file that checks it instead, and words of that file which show that it still does.
 */
export const CHECKED_ELSEWHERE = {
}
