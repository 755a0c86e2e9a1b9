// Compute tasks stay unpinned: the scheduler gives each to whoever is free.
#include "coordinator/planner/plan.h"

namespace edgewise {

void Place(Plan& plan, const RankTable& ranks) {
  for (Task& task : plan.tasks) {
    if (task.kind == TaskKind::kLoad) task.site = Rank{task.index % ranks.size()};
    if (task.kind == TaskKind::kPrepare || task.kind == TaskKind::kFinish) task.site = ranks.root;
  }
}

}  // namespace edgewise
