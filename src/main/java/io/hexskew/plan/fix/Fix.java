package io.hexskew.plan.fix;

import java.util.List;

/** One kind of change that a plan tries. {@link Fixes} lists them all. */
interface Fix {
  /** Its options for this topic, cheapest first; none where it does not apply. */
  List<Candidate> propose(PlanInput input);
}
