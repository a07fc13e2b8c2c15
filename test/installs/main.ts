// `npm run installs [-- CHECK...]`: installs Foldwise as a user would, and uses it. See docs/measurements.md.
import { measure } from '../support/targets'
import { deb, tarball } from './linux'
import { git, pack } from './npm'

await measure({ deb, tarball, pack, git })
