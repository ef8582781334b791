package io.hexskew.plan.fix;

import static java.util.Objects.requireNonNull;

import io.hexskew.model.Plan;
import io.hexskew.model.Words;
import io.hexskew.plan.table.TableFitter;
import io.hexskew.plan.traffic.ProducerModel;
import java.util.List;

/** A table that spreads each hot cell or key over several partitions, which gives up its order. */
final class SpreadHotKeys implements Fix {
  private static final String ID = "spread";
  private static final Plan.Order ORDER = Plan.Order.LOST_IN_HOT_CELLS;

  @Override
  public List<Candidate> propose(PlanInput input) {
    ProducerModel producer = input.producer();
    if (!producer.knowsKeys()) {
      return List.of();
    }
    String hot = "hot " + producer.noun();
    Candidate unscored = input.option(ID, "Spread " + hot + "s").costing(ORDER, false);
    if (producer.hasSuffix()) {
      return List.of(
          unscored
              .noting("a spread cell is placed by its keys' salts, which are not in the run")
              .as(Candidate.Role.CHOICE, null)
              .step("Let the producers give the hottest cells more salts.", null));
    }
    Candidate spread =
        input.tabled(
            ID,
            TableFitter::spread,
            table -> "Spread " + Words.count(TableFitter.spreadKeys(table), hot));
    if (TableFitter.spreadKeys(requireNonNull(spread.table())) == 0) {
      return List.of(unscored.noting("no " + producer.noun() + " is hot enough to need it"));
    }
    if (!input.allowSpread()) {
      spread.as(Candidate.Role.CHOICE, "it gives up order, which takes --allow-spread");
    }
    return List.of(
        spread
            .costing(ORDER, false)
            .noting("gives up their order; places records by their values, which must differ"));
  }
}
