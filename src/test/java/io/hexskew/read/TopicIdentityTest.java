package io.hexskew.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.read.Split.Seen;
import java.util.Map;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A topic of four partitions, whose first has reached offset 1,000. */
class TopicIdentityTest {
  private static final String NONE = Uuid.ZERO_UUID.toString();

  private final TopicIdentity identity = new TopicIdentity();

  @BeforeEach
  void reach() {
    identity.reached(0, 1_000);
  }

  @Test
  void idsDecideWhereBothAreKnown() {
    assertThat(identity.isAnother(seen("a"), ends(0, "b", 4, 2_000))).isTrue();
    assertThat(identity.isAnother(seen("a"), ends(0, "a", 3, 0))).isFalse();
  }

  @Test
  void anUpgradeThatGivesItAnIdChangesNothing() {
    assertThat(identity.isAnother(seen(NONE), ends(0, "a", 4, 1_000))).isFalse();
    assertThat(identity.isAnother(seen("a"), ends(0, NONE, 4, 1_000))).isFalse();
  }

  @Test
  void aLogThatLostItsTailIsTheSameUnlessTheTopicWasAway() {
    assertThat(identity.isAnother(seen(NONE), ends(0, NONE, 4, 900))).isFalse();
    assertThat(identity.isAnother(seen(NONE), ends(0, NONE, 4, 10))).isTrue();

    identity.missing();

    assertThat(identity.isAnother(seen(NONE), ends(0, NONE, 4, 900))).isTrue();
    assertThat(identity.isAnother(seen(NONE), ends(0, NONE, 4, 1_000))).isFalse();
    assertThat(identity.isInDoubt(seen(NONE), ends(0, NONE, 4, 1_000))).isTrue();
  }

  @Test
  void fewerPartitionsRightAfterGrowthAreOldMetadata() {
    identity.followed(ends(0, NONE, 4, 1_000), true);

    assertThat(identity.isAnother(seen(NONE), ends(5_000, NONE, 2, 1_000))).isFalse();
    assertThat(identity.isAnother(seen(NONE), ends(120_000, NONE, 2, 1_000))).isTrue();
  }

  private static Seen seen(String id) {
    return new Seen(0, id, 4, 0);
  }

  private static EndOffsets ends(long time, String id, int partitions, long end) {
    return new EndOffsets(time, time, id, partitions, Map.of(0, end));
  }
}
