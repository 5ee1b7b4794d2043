package org.balanceservice;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.methods;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.balanceservice.api.Endpoint;
import org.balanceservice.db.RoundTrip;
import org.junit.jupiter.api.Test;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.bind.annotation.RequestMapping;

class ArchitectureTest {
  private static final String ROOT = "org.balanceservice";

  /** From the top. A package may use those in the rows below its own. */
  private static final List<List<String>> LAYERS =
      List.of(
          List.of("web", "ops"),
          List.of("ledger.batches", "ledger.bulk", "ledger.feed", "ledger.search"),
          List.of(
              "ledger.accounts",
              "ledger.transfers",
              "ledger.holds",
              "ledger.currencies",
              "ledger.metadata",
              "ledger.history"),
          List.of("ledger.commit", "ledger.log"),
          List.of("ledger.tables"),
          List.of("db"),
          List.of("cache"),
          List.of("kafka", "api"),
          List.of("settings", "support"),
          List.of("ledger.rules"));

  private static final JavaClasses MAIN =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages(ROOT);

  @Test
  void dependenciesPointDown() {
    for (int row = 0; row < LAYERS.size(); row++) {
      for (String name : LAYERS.get(row)) {
        Stream<String> notBelow = LAYERS.stream().limit(row + 1).flatMap(List::stream);
        noClasses()
            .that()
            .resideInAPackage(within(name))
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage(within(notBelow.filter(other -> !other.equals(name))))
            .check(MAIN);
      }
    }
  }

  @Test
  void everyPackageHasALayer() {
    classes()
        .that()
        .resideOutsideOfPackage(ROOT)
        .should()
        .resideInAnyPackage(within(LAYERS.stream().flatMap(List::stream)))
        .check(MAIN);
  }

  @Test
  void noPackagesFormACycle() {
    slices().matching(ROOT + ".(**)").should().beFreeOfCycles().check(MAIN);
  }

  /** So that the money rules stay a pure function. */
  @Test
  void accountsKnowNoFrameworkAndNoClock() {
    noClasses()
        .that()
        .resideInAPackage(within("ledger.rules"))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.springframework..", "java.sql..", "java.io..", "java.net..")
        .orShould()
        .callMethod(Instant.class, "now")
        .check(MAIN);
  }

  @Test
  void roundTripsServeOnlyWritesBeatsAndLoads() {
    noClasses()
        .that()
        .resideOutsideOfPackages(within("db"), within("ledger.commit"), within("ledger.tables"))
        .and()
        .haveNameNotMatching(".*[.](AccountReader|ImportTransactions)")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(RoundTrip.class)
        .check(MAIN);
  }

  @Test
  void everyEndpointDeclaresItsScopeAndLane() {
    methods()
        .that()
        .areMetaAnnotatedWith(RequestMapping.class)
        .should()
        .beAnnotatedWith(Endpoint.class)
        .check(MAIN);
  }

  @Test
  void onlyH2sSyncReachesIntoALibrary() {
    noClasses()
        .that()
        .doNotHaveSimpleName("H2Durability")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..internal..", "sun..", "org.h2.engine..", "org.redisson.command..")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(ReflectionUtils.class)
        .orShould()
        .callMethodWhere(target(name("setAccessible")))
        .check(MAIN);
  }

  @Test
  void theCacheKnowsNothingOfMoneySqlOrHttp() {
    noClasses()
        .that()
        .resideInAPackage(within("cache"))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            within("ledger"),
            within("api"),
            "..sql..",
            "..jdbc..",
            "..jpa..",
            "..persistence..",
            "..transaction..",
            "..http..",
            "..servlet..",
            "..web..",
            "..jetty..")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(BigDecimal.class)
        .check(MAIN);
  }

  @Test
  void theCachesOwnTestsUseNoAccount() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(within("ledger"))
        .check(
            new ClassFileImporter()
                .withImportOption(new ImportOption.OnlyIncludeTests())
                .importPackages(ROOT + ".cache"));
  }

  /** So that the simulation can run the real protocol. */
  @Test
  void freshnessIsPlainJavaWithNoIo() {
    classes()
        .that()
        .resideInAPackage(within("cache.freshness"))
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            within("cache.freshness"),
            "java.lang..",
            "java.time..",
            "java.util..",
            "org.jspecify..",
            "com.google.common.base",
            "com.google.common.collect",
            "com.google.common.util.concurrent")
        .check(MAIN);
  }

  private static String within(String name) {
    return ROOT + "." + name + "..";
  }

  private static String[] within(Stream<String> names) {
    return names.map(ArchitectureTest::within).toArray(String[]::new);
  }
}
