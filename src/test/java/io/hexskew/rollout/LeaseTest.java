package io.hexskew.rollout;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LeaseTest implements Pacer {
  private final List<Lease.Note> log = new ArrayList<>();
  private final Lease first = lease("first");
  private final Lease second = lease("second");
  private Instant now = Instant.EPOCH;
  private Runnable whileSleeping = () -> {};
  private Runnable beforeNextNote = () -> {};

  @Test
  void refusesASecondRolloutUntilTheFirstEnds() throws InterruptedException {
    first.acquire("rides", this);
    whileSleeping = first::renew;
    assertThatThrownBy(() -> second.acquire("rides", this))
        .hasMessageContaining("Another rollout of rides is running");
    second.release();
    assertThat(first.isHeld()).isTrue();

    first.release();
    second.acquire("rides", this);
    assertThat(now).isBefore(Instant.EPOCH.plusSeconds(1));
  }

  @Test
  void takesOverFromOneThatIsSilentWhichThenCannotComeBack() throws InterruptedException {
    first.acquire("rides", this);
    second.acquire("rides", this);

    assertThat(now).isEqualTo(Instant.EPOCH.plus(Lease.EXPIRY));
    first.renew();
    assertThat(first.isHeld()).isFalse();
    assertThat(second.isHeld()).isTrue();
  }

  @Test
  void ofTwoThatStartTogetherTheFirstInTheLogWins() {
    beforeNextNote = () -> log.add(new Lease.Note("first", 1, false));

    assertThatThrownBy(() -> second.acquire("rides", this)).hasMessageContaining("Another");
    assertThat(first.isHeld()).isTrue();
  }

  @Override
  public Instant now() {
    return now;
  }

  @Override
  public void sleep(Duration span) {
    now = now.plus(span);
    whileSleeping.run();
  }

  private Lease lease(String name) {
    Lease[] lease = new Lease[1];
    int[] read = {0};
    lease[0] =
        new Lease(
            name,
            note -> {
              beforeNextNote.run();
              log.add(note);
            },
            () -> {
              while (read[0] < log.size()) {
                lease[0].see(log.get(read[0]++));
              }
            });
    return lease[0];
  }
}
