package io.hexskew.flink.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.lang.ref.WeakReference;
import java.util.Set;
import org.junit.jupiter.api.Test;

class GaugeScopeTest {
  private final RegisteredGauges registered = new RegisteredGauges();
  private final GaugeScope topic = new GaugeScope(registered.root(), "topic", "rides");
  private final GaugeScope.Each<String> groups =
      new GaugeScope.Each<>(group -> topic.with("group", group).gauge("lag", () -> 1));

  @Test
  void seriesComeAndGoAndComeBack() {
    groups.show(Set.of("a", "b"));
    groups.show(Set.of("b", "c"));
    assertThat(registered.values()).containsOnlyKeys("/rides/b/lag", "/rides/c/lag");

    groups.show(Set.of("a"));
    assertThat(registered.values()).containsOnlyKeys("/rides/a/lag");

    topic.remove();
    assertThat(registered.values()).isEmpty();
  }

  @Test
  void flinkKeepsNothingOfARemovedScope() {
    groups.show(Set.of("gone"));
    WeakReference<?> metricGroup =
        new WeakReference<>(registered.root().addGroup("topic", "rides").addGroup("group", "gone"));

    groups.show(Set.of("stays"));

    await()
        .until(
            () -> {
              System.gc();
              return metricGroup.get() == null;
            });
    assertThat(registered.values()).containsOnlyKeys("/rides/stays/lag");
  }
}
