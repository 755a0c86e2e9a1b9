# The steps that time edge betweenness on one CUDA device against all cores.
#
# A graph is dissected, and so kept from the kernels, only if half of its vertices are sources. So
# these take samples, or a radius.
# shellcheck shell=bash disable=SC2154

scale=${EDGEWISE_CHECK_SCALE:-20}
samples=$((scale < 20 ? 8 : 4096))

# time_on DEVICE GRAPH FLAG... leaves the scores, the job's report, what the program said, and the
# seconds of the compute phase and of the whole process.
time_on() {
  local start out=$work/$1
  start=$(now)
  "$edgewise" run edge-betweenness "${@:2}" --device "$1" --workers 1 --no-state --quiet \
    --output "$out.csv" --report "$out.json" 2>&1 | tee "$out.said" || return
  awk -F'[:,]' -v whole=$(($(now) - start)) '/"compute"/ { print $2 + 0, whole / 1000 }' \
    "$out.json" >"$out.seconds"
  echo "on $1: $(tr -s ' \n' ' ' <"$out.json")"
}

# A job whose device fails may go on without it, and still succeed.
stayed_on_its_device() {
  [[ ! -s $work/cuda.said ]] && grep -q '"warning": null' "$work/cuda.json" &&
    grep -q '"retried_tasks": 0,' "$work/cuda.json" &&
    ! grep -qE '"ran_on": "(host|cpu)"' "$work/cuda.json" && return
  echo "That run had a warning, lost a task or ran on the cores, so its time is not that of the device." && return 1
}

scores_agree() {
  paste -d, "$work/cpu.csv" "$work/cuda.csv" | awk -F, 'NR == 1 { columns = NF; next } {
    right = $(columns / 2)
    gap = ($NF - right) / (right > 1 ? right : 1)
    if (NF != columns || $NF !~ /^[0-9]/ || gap > 1e-12 || gap < -1e-12) ++wrong
  } END {
    printf "  %d of %d scores differ by more than 1e-12\n", wrong, NR - 1
    exit wrong > 0 || NR < 2
  }'
}

# race AIM GRAPH FLAG... The aim is a speed-up over 16 cores, or 0 if there is none.
race() {
  local cores
  time_on cuda "${@:2}" && stayed_on_its_device && time_on cpu "${@:2}" || return
  cores=$(awk '$2 == "cpu" { print $3 }' "$work/doctor")
  {
    echo "${2##*/}${3:+ ${*:3}}: one CUDA device against ${cores:=$(nproc)} cores"
    paste "$work"/{cuda,cpu}.seconds | awk -v aim="$1" -v cores="$cores" '{
      printf "  compute        %8.3f s against %8.3f s: %.2f times as fast\n", $1, $3, $3 / $1
      printf "  whole process  %8.3f s against %8.3f s: %.2f times as fast\n", $2, $4, $4 / $2
      if (aim == 0) exit
      printf "  compute against 16 cores%s: %.2f times as fast, of the %d that an H100 is to reach at scale 20\n",
        cores == 16 ? "" : ", if each were as fast as these", $3 / $1 * cores / 16, aim
    }'
    scores_agree
  } | tee -a "$work/figures"
}

# cube SIDE
cube() {
  awk -v side="$1" 'BEGIN {
    print "source,target"
    for (v = 0; v < side ^ 3; ++v)
      for (stride = 1; stride < side ^ 3; stride *= side)
        if (int(v / stride) % side < side - 1) print v "," v + stride
  }'
}

# town SIDE: blocks that take about 100 to pass. A third of them are missing, which leaves dead ends
# and 2.7 roads at a junction. Every 16th road is whole, and three times as fast.
town() {
  awk -v side="$1" 'function draw(count) { return (seed = seed * 16807 % 2147483647) % count }
  function road(from, to, is_main) {
    if (is_main || draw(3) > 0) print from "," to "," int((50 + draw(100)) / (is_main ? 3 : 1))
  }
  BEGIN {
    seed = 1
    print "source,target,weight"
    for (y = 0; y < side; ++y)
      for (x = 0; x < side; ++x) {
        v = y * side + x
        if (x + 1 < side) road(v, v + 1, y % 16 == 0)
        if (y + 1 < side) road(v, v + side, x % 16 == 0)
      }
  }'
}

check_small_world() {
  "$edgewise" generate rmat --scale "$scale" --output "$work/rmat-$scale.csv" &&
    race 20 "$work/rmat-$scale.csv" --samples "$samples"
}

check_mesh() {
  cube $((scale * scale * 4 / 25 + 1)) >"$work/mesh.csv" &&
    race 0 "$work/mesh.csv" --samples "$samples"
}

race_on_roads() {
  town $((scale * scale * 5 / 4)) >"$work/roads.csv" && race 0 "$work/roads.csv" --weighted "$@"
}
check_roads() { race_on_roads --samples "$samples"; }
check_radius() { race_on_roads --radius $((scale * 50)); }

check_given() {
  local graph status=0
  for graph in "$bundle"/graphs/*; do race 0 "$graph" || status=1; done
  return $status
}
