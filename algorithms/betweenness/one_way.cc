#include "algorithms/betweenness/one_way.h"

#include <algorithm>

namespace edgewise::algorithms::betweenness {

OneWay::OneWay(const Core& core)
    : core_(core),
      mass_(core.mass),
      needed_(mass_.size()),
      moved_(mass_.size()),
      reached_(mass_.size()) {}

void OneWay::Trim(Batch batch, Tape& tape) {
  for (Position position = 0; const VertexId v : tape.reached) {
    const std::uint32_t times = TimesCounted(core_.searched_as[v], batch);
    mass_[v].targets = times * core_.mass[v].targets;
    needed_[position++] = times == 0 ? 0 : ~LaneMask{0};
  }
  const auto [first_visit, first_step] = KeepNeededSteps(tape);

  Position count = 0;
  for (Position position = 0; const VertexId v : tape.reached) {
    reached_[count] = v;
    moved_[position] = count;
    count += needed_[position++] != 0;
  }
  tape.reached = std::span(reached_).first(count);

  tape.visit_count -= first_visit;
  for (std::size_t i = 0; i < tape.visit_count; ++i) {
    const Tape::Visit visit = tape.visit_list[first_visit + i];
    tape.visit_list[i] = {moved_[visit.tail], visit.step_count};
  }
  if (first_step > 0) {
    for (auto* const list : {&tape.edge, &tape.lanes})
      std::copy(list->data() + first_step, list->data() + tape.step_count, list->data());
  }
  tape.step_count -= first_step;
  for (std::size_t i = 0; i < tape.step_count; ++i)
    tape.head[i] = moved_[tape.head[first_step + i]];
}

// Backward, and without a branch. They end up at the end of the tape.
OneWay::Kept OneWay::KeepNeededSteps(Tape& tape) {
  Position* const heads = tape.head.data();
  EdgeId* const edges = tape.edge.data();
  LaneMask* const lanes = tape.lanes.data();
  LaneMask* const needed = needed_.data();
  Kept kept{tape.visit_count, tape.step_count};
  for (std::size_t i = tape.visit_count, step = tape.step_count; i-- > 0;) {
    const auto [tail, step_count] = tape.visit_list[i];
    const std::size_t end = kept.first_step;
    LaneMask onward = 0;
    for (const std::size_t first = step - step_count; step != first;) {
      const Position head = heads[--step];
      const LaneMask useful = lanes[step] & needed[head];
      const std::size_t to = kept.first_step - 1;
      edges[to] = edges[step];
      heads[to] = head;
      lanes[to] = useful;
      kept.first_step -= useful != 0;
      onward |= useful;
    }
    needed[tail] |= onward;
    tape.visit_list[kept.first_visit - 1] = {tail,
                                             static_cast<std::uint32_t>(end - kept.first_step)};
    kept.first_visit -= onward != 0;
  }
  return kept;
}

}  // namespace edgewise::algorithms::betweenness
