#!/bin/bash
# A Slurm job with a rank for each GPU, which submits itself again until the run has finished.
#     sbatch slurm.sh CASE FOLDER
#SBATCH --job-name=hugoniot
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --time=01:00:00

case_file=${1:?usage: sbatch slurm.sh CASE FOLDER}
folder=${2:?usage: sbatch slurm.sh CASE FOLDER}

restart=()
for checkpoint in "$folder"/checkpoint_*.h5; do
  [[ -e $checkpoint ]] && restart=(--restart latest)
done

# Somewhat less than the job's own limit, which also has to cover starting the ranks.
srun --mpi=pmix hugoniot run "$case_file" -o "$folder" --wall-time "${WALL_TIME:-57m}" "${restart[@]}"
status=$?

# Status 4 also follows a signal or a lack of memory, which another job would not mend.
if ((status == 4)) && grep -q "the wall time is used up" "$folder/summary.json"; then
  exec sbatch "$0" "$@"
fi
exit "$status"
