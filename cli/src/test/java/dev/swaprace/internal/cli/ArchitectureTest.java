package dev.swaprace.internal.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMembers;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final Map<String, List<String>> MAY_USE =
      Map.of(
          "harness",
          List.of(),
          "safedir",
          List.of(),
          "attacks",
          List.of("harness"),
          "reports",
          List.of("harness"),
          "engine",
          List.of("attacks", "reports", "harness"),
          "agent",
          List.of("attacks", "harness", "reports"),
          "targets",
          List.of("safedir", "attacks", "harness"),
          "cli",
          List.of("attacks", "reports", "targets", "harness"));

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPaths(
              MAY_USE.keySet().stream()
                  .map(
                      module ->
                          Path.of("..", module, "target/classes").toAbsolutePath().normalize())
                  .toList());

  @Test
  void modulesDependOnlyDownwards() {
    var architecture = layeredArchitecture().consideringOnlyDependenciesInLayers();
    for (String module : MAY_USE.keySet()) {
      architecture =
          architecture
              .layer(module)
              .definedBy(
                  DescribedPredicate.describe(
                      module,
                      (JavaClass type) ->
                          type.getSource()
                              .map(
                                  source ->
                                      source
                                          .getUri()
                                          .toString()
                                          .contains("/" + module + "/target/classes/"))
                              .orElse(false)));
    }
    for (var module : MAY_USE.entrySet()) {
      var layer = architecture.whereLayer(module.getKey());
      architecture =
          module.getValue().isEmpty()
              ? layer.mayNotAccessAnyLayer()
              : layer.mayOnlyAccessLayers(module.getValue().toArray(String[]::new));
    }
    architecture.check(CLASSES);
  }

  @Test
  void internalPackagesHaveNoCycles() {
    SlicesRuleDefinition.slices()
        .matching("dev.swaprace.internal.(*)..")
        .should()
        .beFreeOfCycles()
        .check(CLASSES);
    SlicesRuleDefinition.slices()
        .matching("dev.swaprace.internal.(**)")
        .should()
        .beFreeOfCycles()
        .check(CLASSES);
  }

  @Test
  void theHarnessPartsDependOnlyDownwards() {
    List<String> parts = List.of("system", "model", "audit", "intercept", "run", "targets");
    for (int i = 1; i < parts.size(); i++) {
      String[] below =
          parts.subList(0, i).stream()
              .map(part -> "dev.swaprace.internal." + part + "..")
              .toArray(String[]::new);
      noClasses()
          .that()
          .resideInAnyPackage(below)
          .should()
          .dependOnClassesThat()
          .resideInAPackage("dev.swaprace.internal." + parts.get(i) + "..")
          .check(CLASSES);
    }
  }

  @Test
  void thePublicApiShowsNoInternalType() {
    List<String> leaks = new ArrayList<>();
    for (JavaClass type : CLASSES) {
      if (!isInternal(type) && type.getModifiers().contains(JavaModifier.PUBLIC)) {
        type.getAllRawInterfaces().stream()
            .filter(ArchitectureTest::isInternal)
            .forEach(above -> leaks.add(type.getName()));
        type.getAllRawSuperclasses().stream()
            .filter(ArchitectureTest::isInternal)
            .forEach(above -> leaks.add(type.getName()));
        type.getMembers().stream()
            .filter(
                member ->
                    member.getModifiers().contains(JavaModifier.PUBLIC)
                        || member.getModifiers().contains(JavaModifier.PROTECTED))
            .filter(
                member ->
                    member.getAllInvolvedRawTypes().stream().anyMatch(ArchitectureTest::isInternal))
            .forEach(member -> leaks.add(member.getFullName()));
      }
    }
    assertThat(leaks).isEmpty();
  }

  @Test
  void nothingIsKeptOnlyForOldPrograms() {
    noClasses().should().beAnnotatedWith(Deprecated.class).check(CLASSES);
    noMembers().should().beAnnotatedWith(Deprecated.class).check(CLASSES);
  }

  private static boolean isInternal(JavaClass type) {
    return type.getPackageName().startsWith("dev.swaprace.internal");
  }

  @Test
  void oneClassKnowsJqwik() {
    noClasses()
        .that()
        .haveNameNotMatching(".*\\.Draws(\\$.*)?")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("net.jqwik..")
        .check(CLASSES);
  }

  @Test
  void nothingSleeps() {
    noClasses().should().callMethod(Thread.class, "sleep", long.class).check(CLASSES);
  }
}
