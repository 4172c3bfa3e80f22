#!/bin/bash
#SBATCH --job-name=workbook
#SBATCH --output=workbook-%j.out
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=4
#SBATCH --mem=16G
#SBATCH --time=00:30:00

# Submit from the workbook's folder, with your site's CUDA, GCC, CMake and Python modules loaded:
# the job inherits them. Add --partition and --account as your site requires.
set -euo pipefail
cd "${SLURM_SUBMIT_DIR:-.}"

# A node has many more cores than this job was given.
export CMAKE_BUILD_PARALLEL_LEVEL="${SLURM_CPUS_PER_TASK:-4}"
export CTEST_PARALLEL_LEVEL="$CMAKE_BUILD_PARALLEL_LEVEL"
export OMP_NUM_THREADS="$CMAKE_BUILD_PARALLEL_LEVEL"

if [ $# -gt 0 ]; then
  exec python3 scripts/workbook.py "$@"
fi
python3 scripts/workbook.py doctor
python3 scripts/workbook.py run --backend cuda
python3 scripts/workbook.py test --backend cuda
