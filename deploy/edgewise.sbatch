#!/usr/bin/env bash
# Runs one edgewise job on a Slurm allocation, with a worker for each task:
#
#   sbatch --nodes 4 --ntasks-per-node 1 --cpus-per-task 32 \
#     edgewise.sbatch STATE-FOLDER scores.csv edge-betweenness roads.csv --weighted
#
# All nodes must see STATE-FOLDER. If time runs out, submit the same line again: the job goes on from
# its checkpoint.
#SBATCH --job-name edgewise
set -euo pipefail

mkdir -p "$1"
folder=$(realpath "$1")
output=$2
shift 2
host=$(hostname)

# A token and a certificate for this allocation alone.
secrets=$(mktemp -d "$folder/secrets.XXXXXX")
export EDGEWISE_ADDRESS_FILE=$secrets/address
export EDGEWISE_TOKEN_FILE=$secrets/token
export EDGEWISE_TLS_CA=$secrets/cert
openssl rand -hex 32 >"$EDGEWISE_TOKEN_FILE"
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365 -subj /CN=edgewise \
  -addext "subjectAltName=DNS:$host" -keyout "$secrets/key" -out "$EDGEWISE_TLS_CA" 2>/dev/null

edgewise coordinator --listen 0.0.0.0:0 --advertise "$host" --address-file "$EDGEWISE_ADDRESS_FILE" \
  --tls-cert "$EDGEWISE_TLS_CA" --tls-key "$secrets/key" --token-file "$EDGEWISE_TOKEN_FILE" \
  --state-dir "$folder/state" &
coordinator=$!
trap 'kill "$coordinator" 2>/dev/null || true; wait; rm -rf "$secrets"' EXIT

# The loss of a worker or a node must not end the step. Not every srun inherits --cpus-per-task.
srun --no-kill --kill-on-bad-exit=0 --wait=0 \
  ${SLURM_CPUS_PER_TASK:+"--cpus-per-task=$SLURM_CPUS_PER_TASK"} edgewise worker --reconnect-timeout 5 &
workers=$!

until [[ -s $EDGEWISE_ADDRESS_FILE ]]; do
  kill -0 "$coordinator"
  sleep 0.2
done
edgewise run "$@" --output "$output" --request-id "$(printf '%s\0' "$@" | sha256sum | cut -c1-32)"

scancel --signal TERM "$SLURM_JOB_ID"  # Only its steps, which are the workers.
wait "$workers" || true
