#!/bin/bash
# Grades a class on a Slurm cluster, and writes marks.csv and feedback/ in the working folder.
#     slurm-grade.sh TASKS LAB SUBMISSION...
# Each task of a job array grades a share. cutor saves marks in its cache, so a last job that runs
# the same command on the whole class only collects them, and grades what a failed task left.
# The nodes must share this folder, cutor and ~/.cache. SBATCH_PARTITION and its like apply.
set -euo pipefail
if [ $# -lt 3 ]; then
    echo "usage: $0 TASKS LAB SUBMISSION..." >&2
    exit 2
fi
tasks=$1 lab=$2 submissions=("${@:3}")

# Status 1 only means that somebody lost marks.
grade() {
    "${CUTOR:-cutor}" grade "$lab" "$@" --jobs "${SLURM_CPUS_PER_TASK:-1}" || [ $? -eq 1 ]
}

case ${GRADE_STAGE:-submit} in
submit)
    mkdir -p slurm-logs
    array=$(GRADE_STAGE=share sbatch --parsable --array="0-$((tasks - 1))" \
        --output=slurm-logs/%A_%a.txt "$0" "$@")
    GRADE_STAGE=collect sbatch --dependency="afterany:${array%%;*}" \
        --output=slurm-logs/%j.txt "$0" "$@"
    ;;
share)
    share=()
    for ((i = SLURM_ARRAY_TASK_ID; i < ${#submissions[@]}; i += tasks)); do
        share+=("${submissions[i]}")
    done
    [ ${#share[@]} -eq 0 ] || grade "${share[@]}"
    ;;
collect)
    grade "${submissions[@]}" --csv marks.csv --feedback feedback
    ;;
esac
