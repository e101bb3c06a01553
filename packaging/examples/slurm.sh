#!/usr/bin/env bash
# Usage: slurm.sh SHARDS OUTPUT CHECK [ARGUMENT]...
# Runs a check as a Slurm job array of SHARDS tasks, waits, and merges them into OUTPUT. The nodes have to share this
# folder. A task that is preempted or requeued resumes from its corpus. SBATCH_PARTITION and the like apply.
set -euo pipefail
shards=$1 output=$2
shift 2
mkdir -p "$output/shards"
# A shard that never starts must not be taken from an earlier run.
rm -f "$output"/shards/*/report.json

# The merge names a shard that failed.
sbatch --wait --requeue --array "1-$shards" --job-name harnessgen --open-mode append --output "$output/shards/%a.log" \
  /dev/stdin "$shards" "$output" "$@" <<'TASK' || true
#!/usr/bin/env bash
harnessgen "$3" --shard "$SLURM_ARRAY_TASK_ID/$1" -o "$2/shards/$SLURM_ARRAY_TASK_ID-of-$1" \
  -j "${SLURM_CPUS_PER_TASK:-1}" "${@:4}"
status=$?
# A shard that a signal killed, as when memory runs out, goes back into the queue twice at most.
if ((status > 128 && ${SLURM_RESTART_COUNT:-0} < 2)); then
  scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
fi
((status <= 1)) # Status 1 means findings.
TASK
exec harnessgen merge -o "$output" "$output"/shards/*-of-"$shards"
