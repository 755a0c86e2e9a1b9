# What `run` checks. Each step is a function check_NAME, whose output goes into the report. It runs
# in a process of its own, and so leaves what later steps need in the folder $work.
# shellcheck shell=bash disable=SC2154

# The most telling first: a name, a share of the time, and a title. With the whole bound and no
# graphs given, a share is a second.
steps=(
  'device       15  a usable CUDA device'
  'machine      10  its driver, the cores beside it, and NCCL'
  'kernels      60  the kernels and Thrust, against the reference'
  'small_world 115  a large small world, against all cores'
  'analytics    30  the other algorithms, against their definitions'
  'mesh         20  a mesh, against all cores'
  'roads        25  a road network, against all cores'
  'radius       20  the same within a radius, against all cores'
)
[[ -z $(ls "$bundle/graphs") ]] || steps+=('given 90 the edge lists that were given, against all cores')
steps+=(
  'jobs         30  jobs on three ranks'
  'sanitizer    25  small cases under compute-sanitizer'
  'nccl         35  the contract of communicators, and no context on another device'
  'recovery     60  recovery from lost workers'
  'profile      20  the kernel of betweenness under Nsight'
)
left_out=77 # The status of a step that lacks its tool.

edgewise=$bundle/bin/edgewise
# The toolkit's programs are seldom on the PATH.
for folder in "${CUDA_HOME:-/usr/local/cuda}/bin" /usr/local/{cuda*,nvidia}/bin \
  /opt/nvidia/{nsight-compute/*,nsight-systems/*/bin}; do
  PATH+=:$folder
done

# shellcheck source=tests/gpu/bundle/races.sh
source "$bundle/races.sh"

# If this machine's C library is too old, the programs are pointed at the bundle's.
settle_libc() {
  "$edgewise" --version &>/dev/null && return
  for program in edgewise gpu_tests; do
    "$bundle/libc/ld.so" --library-path "$bundle/libc:$bundle/lib" "$bundle/bin/patchelf" \
      --set-interpreter "$bundle/libc/ld.so" \
      --force-rpath --set-rpath "\$ORIGIN/../libc:\$ORIGIN/../lib" "$bundle/bin/$program"
  done
}

check_device() {
  settle_libc
  "$edgewise" --version && "$edgewise" doctor | tee "$work/doctor" &&
    grep -q '^ok  *cuda:[0-9]' "$work/doctor"
}

# Often the only NCCL is that of NVIDIA's wheel, which PyTorch and JAX bring. It may belong to any
# Python on the PATH, or to an environment that is not active.
wheels_of_nccl() {
  local python prefix
  while read -r python; do
    "$python" -c 'import nvidia.nccl as n; print(*(p + "/lib/libnccl.so.2" for p in n.__path__))' \
      </dev/null 2>/dev/null
  done < <(type -ap python3 python)
  for prefix in {.,~}/{.local,.venv,venv} {~,/opt}/*conda*{,/envs/*} /opt/*{,/.venv,/venv} /usr{/local,}; do
    compgen -G "$prefix/lib/python3*/*-packages/nvidia/nccl/lib/libnccl.so.2"
  done
}

find_nccl() {
  local library
  grep -q '^ok  *nccl' "$work/doctor" && return
  while read -r library; do
    library=$(realpath "$library")
    grep '^ok  *nccl' <(EDGEWISE_NCCL_LIBRARY=$library "$edgewise" doctor </dev/null) &&
      echo "$library" >"$work/nccl" && return
  done < <(wheels_of_nccl)
  echo "No wheel has a usable NCCL either. Name one with EDGEWISE_NCCL_LIBRARY." && return 1
}

check_machine() {
  local status=0
  find_nccl || status=$?
  {
    sed -nE 's/^[a-z]+ +(cpu|driver|cuda:[0-9]+) +/\1: /p' "$work/doctor"
    sed -n '/^model name/ { s/.*: /processor: /p; q }' /proc/cpuinfo
    ! command -v nvidia-smi >/dev/null ||
      nvidia-smi --format=csv --query-gpu=name,driver_version,clocks.max.sm,memory.used,utilization.gpu
  } | tee -a "$work/figures"
  return $status
}

# tests FILTER [WRAPPER...]. A test that was skipped, or never ran, has shown nothing.
tests() {
  "${@:2}" "$bundle/bin/gpu_tests" --gtest_filter="$1" | tee "$work/tests" &&
    grep -q 'PASSED.*] [1-9]' "$work/tests" && ! grep -q SKIPPED "$work/tests"
}

check_kernels() { tests 'Kernels*:Thrust.*'; }
check_analytics() { tests '*/Analytics.*:*/Communities.*:*/Hubs.*'; }
check_jobs() { tests 'Jobs.*'; }
check_nccl() { tests 'Comms/*:Nccl.*:Contexts.*'; }
# Cutting a link takes root and iproute2.
check_recovery() { tests '*/Recovery.*-*/Cut*'; }

check_sanitizer() {
  command -v compute-sanitizer || { echo "There is no compute-sanitizer." && return $left_out; }
  tests 'Kernels/Case.*:Thrust.*' \
    compute-sanitizer --error-exitcode 1 --target-processes application-only
}

# ncu runs each launch many times, so the graph is small. The self-test's launches come first.
check_profile() {
  local job=("$edgewise" run edge-betweenness "$work/profiled.csv" --samples "$samples" --top 1
    --device cuda --workers 1 --no-state --quiet)
  "$edgewise" generate rmat --scale $((scale > 16 ? 16 : scale)) --output "$work/profiled.csv" || return
  if command -v ncu; then
    ncu --clock-control none --kernel-name RunBatches \
      --section={SpeedOfLight,MemoryWorkloadAnalysis,WarpStateStats,LaunchStats,Occupancy} \
      "${job[@]}" | tail -n 150 && return
  fi
  if command -v nsys; then
    nsys profile --trace cuda --stats true --output "$work/profile" "${job[@]}" && return
  fi
  echo "Neither ncu nor nsys is here and works." && return $left_out
}
