package io.hexskew;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.GeneralCodingRules;
import io.hexskew.kafka.KafkaAdmin;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final String ROOT = "io.hexskew.";
  private static final JavaClasses MAIN =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.hexskew");

  /** Every package. Each may use only those before it. */
  private static final List<String> LAYERS =
      List.of(
          "model",
          "key.grid",
          "key",
          "key.format",
          "place",
          "routing.internal",
          "routing",
          "count",
          "placement",
          "lag",
          "skew",
          "run",
          "finding",
          "diff",
          "page",
          "report",
          "plan.traffic",
          "plan.table",
          "plan.fix",
          "plan",
          "plan.page",
          "kafka",
          "launch.spec",
          "kafka.lag",
          "preflight",
          "read",
          "inspect",
          "scan",
          "why",
          "fileimport",
          "rollout",
          "demo",
          "flink.state",
          "flink.message",
          "flink.savepoint",
          "flink.sink",
          "flink.source",
          "flink.operator",
          "flink",
          "flink.format1",
          "launch",
          "cli.options",
          "cli.text",
          "cli");

  @Test
  void everyPackageIsALayer() {
    assertThat(MAIN.stream().map(JavaClass::getPackageName).collect(toSet()))
        .containsExactlyInAnyOrder(qualified(LAYERS.stream()));
  }

  @Test
  void packagesDependOneWay() {
    for (int i = 0; i < LAYERS.size() - 1; i++) {
      noClasses()
          .that()
          .resideInAPackage(ROOT + LAYERS.get(i))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(qualified(LAYERS.stream().skip(i + 1)))
          .check(MAIN);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "org.apache.flink.., flink.. launch cli cli.options",
    "picocli.., cli..",
    "com.uber.., key.grid",
    "org.apache.kafka.clients.., placement fileimport routing.. kafka.. preflight read inspect scan why rollout demo flink.. cli..",
    "io.hexskew.flink.format1, flink.format1 launch"
  })
  void onlyThesePackagesUseTheLibrary(String library, String packages) {
    noClasses()
        .that()
        .resideOutsideOfPackages(qualified(Stream.of(packages.split(" "))))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(MAIN);
  }

  @Test
  void onlyTheAdminFacadeDescribesTopicsAndTheirSettings() {
    noClasses()
        .that()
        .doNotBelongToAnyOf(KafkaAdmin.class)
        .should()
        .callMethodWhere(target(nameMatching("describe(Topics|Configs)")))
        .check(MAIN);
  }

  @Test
  void aClassNameMeansOneThing() {
    Set<String> seen = new HashSet<>();
    assertThat(
            MAIN.stream()
                .filter(JavaClass::isTopLevelClass)
                .map(JavaClass::getSimpleName)
                .filter(name -> !name.equals("package-info") && !seen.add(name)))
        .isEmpty();
  }

  @Test
  void onlyCommandsPrint() {
    noClasses()
        .that()
        .resideOutsideOfPackage(ROOT + "cli..")
        .should(GeneralCodingRules.ACCESS_STANDARD_STREAMS)
        .check(MAIN);
  }

  private static String[] qualified(Stream<String> packages) {
    return packages.map(name -> ROOT + name).toArray(String[]::new);
  }
}
