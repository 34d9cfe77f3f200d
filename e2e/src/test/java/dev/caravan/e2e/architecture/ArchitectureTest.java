package dev.caravan.e2e.architecture;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchRule;
import dev.caravan.cli.cluster.CaravanInstallation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Each rule holds for the project, and catches exactly the breaches planted in the package {@code broken}. */
class ArchitectureTest {
    private static final Path HOME = CaravanInstallation.current().home();
    private static final String PLANTED = ArchitectureTest.class.getPackageName() + ".broken";

    private static JavaClasses project;
    private static JavaClasses planted;
    private static SourceRules projectSources;
    private static SourceRules plantedSources;

    @BeforeAll
    static void readClasses() throws IOException {
        project = new ClassFileImporter()
                .importPaths(modules().stream().map(ArchitectureTest::compiled).toList());
        planted = new ClassFileImporter().importPackages(PLANTED);
        projectSources = SourceRules.of(modulesAndE2e()
                .map(it -> it.resolve("src/main/java"))
                .filter(Files::exists)
                .toList());
        plantedSources =
                SourceRules.of(List.of(HOME.resolve("e2e/src/test/java").resolve(PLANTED.replace('.', '/'))));
    }

    @Test
    void nothingUsesAService() {
        check(Rules::nothingUsesAService, "scheduler.UsesAnotherService", "model.UsesAService");
    }

    @Test
    void onlyTheEdgeOfAServiceUsesFrameworks() {
        check(Rules::onlyTheEdgeOfAServiceUsesFrameworks, "api.CoreUsesKafka", "model.edge.LibraryUsesKafka");
    }

    @Test
    void hclKnowsNothingOfJobs() {
        check(Rules::hclKnowsNothingOfJobs, "hcl.KnowsOfJobs");
    }

    @Test
    void noPackagesFormACycle() throws IOException {
        new Rules("dev.caravan")
                .noPackagesFormACycle()
                .check(new ClassFileImporter()
                        .importPaths(
                                modulesAndE2e().map(ArchitectureTest::compiled).toList()));

        assertThat(new Rules(PLANTED)
                        .noPackagesFormACycle()
                        .evaluate(planted)
                        .getFailureReport()
                        .getDetails())
                .singleElement()
                .asString()
                .contains("JobsUseTheirParts", "PartsUseJobs");
    }

    @Test
    void jobApiKeepsToItsLayers() {
        check(
                Rules::jobApiKeepsToItsLayers,
                "api.CoreUsesKafka",
                "api.edge.EdgeUsesKafka",
                "api.config.ConfigUsesTheStore",
                "api.store.StoreUsesPlumbing",
                "api.plumbing.PlumbingUsesAFeature");
    }

    @Test
    void noTwoClassesShareAName() {
        assertThat(plantedSources.sharingAName()).containsOnly(PLANTED + ".hcl.Twin", PLANTED + ".model.Twin");
        assertThat(projectSources.sharingAName()).isEmpty();
    }

    @Test
    void everyClassHasAComment() {
        assertThat(plantedSources.withoutAComment()).containsOnly(PLANTED + ".model.Uncommented");
        assertThat(projectSources.withoutAComment()).isEmpty();
    }

    @Test
    void everyPlaceholderOfALogCallIsFilled() throws IOException {
        assertThat(LogCalls.unfilled(
                        List.of(HOME.resolve("e2e/target/test-classes").resolve(PLANTED.replace('.', '/')))))
                .containsExactly("cause {0}", "the node's {0}", "{0} and {1}", "printf %s");
        assertThat(LogCalls.unfilled(
                        modulesAndE2e().map(ArchitectureTest::compiled).toList()))
                .isEmpty();
    }

    /** The rules go by package, so a class elsewhere, or a module that was not compiled, would escape them. */
    @Test
    void eachModuleKeepsToItsOwnPackage() throws IOException {
        for (Path module : modules()) {
            String name = module.getFileName().toString();
            classes()
                    .should()
                    .resideInAPackage("dev.caravan." + Rules.SERVICES.getOrDefault(name, name) + "..")
                    .check(new ClassFileImporter().importPath(compiled(module)));
        }
    }

    private static void check(Function<Rules, ArchRule> rule, String... breaches) {
        rule.apply(new Rules("dev.caravan")).check(project);

        List<String> found = rule.apply(new Rules(PLANTED))
                .evaluate(planted)
                .getFailureReport()
                .getDetails();
        assertThat(found)
                .map(breach -> breach.replaceFirst(".*?<" + PLANTED + "\\.([a-z.]+\\w+).*", "$1"))
                .containsOnly(breaches);
    }

    private static List<Path> modules() throws IOException {
        var modules = new ArrayList<>(List.of(HOME.resolve("cli")));
        for (String group : List.of("libs", "services")) {
            try (Stream<Path> folders = Files.list(HOME.resolve(group))) {
                folders.filter(folder -> Files.exists(folder.resolve("pom.xml")))
                        .forEach(modules::add);
            }
        }
        return modules;
    }

    private static Stream<Path> modulesAndE2e() throws IOException {
        return Stream.concat(modules().stream(), Stream.of(HOME.resolve("e2e")));
    }

    private static Path compiled(Path module) {
        return module.resolve("target/classes");
    }
}
