package io.hexskew.plan;

import io.hexskew.key.grid.Cells;

/**
 * Keys by the cells of a finer resolution, as the run counted them.
 *
 * @param observedHomes by cell number, to tell which records move
 */
record FinerCells(CellTraffic traffic, Producer producer, int resolution, int[] observedHomes)
    implements Scenario {

  @Override
  public int partitions() {
    return traffic.partitions();
  }

  @Override
  public void place(Batch batch, Ledger ledger) {
    for (int i = 0; i < batch.finerCells().length; i++) {
      long cell = batch.finerCells()[i];
      if (Cells.resolution(cell) == resolution) {
        int parent = traffic.number(Cells.parent(cell, traffic.resolution()));
        int from = parent < 0 ? Layout.STAYS : observedHomes[parent];
        int to = producer.partition(cell, producer.partitioner(), partitions());
        ledger.book(batch.window(), parent, from, to, batch.finerEvents()[i]);
      }
    }
  }
}
