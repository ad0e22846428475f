#!/usr/bin/env bash
# Segments a cohort as a Slurm job array, then merges the shards' tables.
#   slurm-array.sh SHARDS INPUT OUT [options of tffm segment]
# tffm must be on PATH, and INPUT and OUT on a file system that every node sees. Run it again to resume.
set -euo pipefail
shards=${1:?SHARDS} input=${2:?INPUT} out=${3:?OUT}
shift 3

array=$(sbatch --parsable --job-name=tffm --array="1-$shards" --cpus-per-task="${CPUS:-2}" --mem="${MEMORY:-3G}" \
  /dev/stdin "$shards" "$input" --out "$out" "$@" <<'JOB'
#!/bin/sh
shards=$1
shift
exec tffm segment "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --threads "$SLURM_CPUS_PER_TASK"
JOB
)

# afterany, because a shard with one bad file exits with 2. The merge itself checks that every shard finished.
sbatch --job-name=tffm-merge --dependency="afterany:${array%%;*}" --mem=1G /dev/stdin "$out" <<'JOB'
#!/bin/sh
exec tffm merge "$1"
JOB
