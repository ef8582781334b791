package io.hexskew;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.GeneralCodingRules;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses MAIN =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.hexskew");

  /** What each package may use besides itself and {@code model}. {@code cli} may use all. */
  private static final Map<String, List<String>> MAY_USE =
      Map.ofEntries(
          Map.entry("model", List.of()),
          Map.entry("grid", List.of()),
          Map.entry("lag", List.of()),
          Map.entry("run", List.of("grid", "skew")),
          Map.entry("decode", List.of("grid")),
          Map.entry("skew", List.of("grid")),
          Map.entry("routing", List.of("grid", "decode")),
          Map.entry("plan", List.of("grid", "decode", "skew", "routing", "run")),
          Map.entry("report", List.of("grid", "skew", "run")),
          Map.entry("source", List.of("grid", "decode", "routing", "lag")),
          Map.entry("job", List.of("grid", "skew", "lag", "source", "run")),
          Map.entry("demo", List.of("grid")));

  @Test
  void packagesDependOneWay() {
    MAY_USE.forEach(
        (name, allowed) -> {
          String[] others =
              Stream.concat(MAY_USE.keySet().stream(), Stream.of("cli"))
                  .filter(
                      other ->
                          !other.equals(name) && !other.equals("model") && !allowed.contains(other))
                  .map(ArchitectureTest::inside)
                  .toArray(String[]::new);
          noClasses()
              .that()
              .resideInAPackage(inside(name))
              .should()
              .dependOnClassesThat()
              .resideInAnyPackage(others)
              .check(MAIN);
        });
  }

  @Test
  void onlySourcesTheJobAndCommandsKnowFlink() {
    noClasses()
        .that()
        .resideOutsideOfPackages(inside("source"), inside("job"), inside("cli"))
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.flink..")
        .check(MAIN);
  }

  @Test
  void onlyGridCallsH3() {
    noClasses()
        .that()
        .resideOutsideOfPackage(inside("grid"))
        .should()
        .dependOnClassesThat()
        .resideInAPackage("com.uber..")
        .check(MAIN);
  }

  @Test
  void onlyCommandsPrint() {
    noClasses()
        .that()
        .resideOutsideOfPackage(inside("cli"))
        .should(GeneralCodingRules.ACCESS_STANDARD_STREAMS)
        .check(MAIN);
  }

  private static String inside(String name) {
    return "io.hexskew." + name + "..";
  }
}
