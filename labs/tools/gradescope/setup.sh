#!/bin/bash
# Gradescope runs this once, to build the image. A lab that is not sound fails the build.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
bash "$here/install-cutor.sh"
cutor lab check "$here"/labs/* --jobs 1
