package dev.caravan.e2e.architecture;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.lang.CompositeArchRule;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** These rules say which package may use which, below a root package. */
record Rules(String root) {
    /** Each service's folder, and its package. */
    static final Map<String, String> SERVICES =
            Map.of("job-api", "api", "scheduler", "scheduler", "node-agent", "agent", "consul-sync", "consul");

    /** The lowest layer comes first. The plumbing lies above the store, since it reads tokens and waits for commits. */
    private static final List<String> API_LAYERS = List.of("config", "store", "plumbing", "features");

    private static final String[] FRAMEWORKS = {
        "io.quarkus..",
        "jakarta..",
        "org.eclipse.microprofile..",
        "io.smallrye..",
        "io.vertx..",
        "io.netty..",
        "org.hibernate..",
        "org.apache.kafka.."
    };

    /** Neither another service, nor a library, nor the command. */
    ArchRule nothingUsesAService() {
        return CompositeArchRule.of(SERVICES.values().stream()
                .map(service -> noClasses()
                        .that()
                        .resideOutsideOfPackage(below(service))
                        .should()
                        .dependOnClassesThat()
                        .resideInAPackage(below(service)))
                .toList());
    }

    /** Of the libraries only {@code runtime}, which the services share, has an edge. */
    ArchRule onlyTheEdgeOfAServiceUsesFrameworks() {
        return noClasses()
                .that()
                .resideOutsideOfPackages(Stream.concat(SERVICES.values().stream(), Stream.of("runtime"))
                        .map(service -> below(service) + "edge..")
                        .toArray(String[]::new))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(FRAMEWORKS);
    }

    ArchRule hclKnowsNothingOfJobs() {
        return noClasses()
                .that()
                .resideInAPackage(below("hcl"))
                .should()
                .dependOnClassesThat(resideInAPackage(root + "..").and(resideOutsideOfPackage(below("hcl"))));
    }

    /** Every package counts by itself, so one may not form a cycle with its own subpackage either. */
    ArchRule noPackagesFormACycle() {
        return slices().matching(root + ".(**)").should().beFreeOfCycles();
    }

    /** Each class of job-api lies in a layer, and uses none above its own. */
    ArchRule jobApiKeepsToItsLayers() {
        CompositeArchRule rule = CompositeArchRule.of(
                classes().that().resideInAPackage(below("api")).should().resideInAnyPackage(layersFrom(0)));
        for (int i = 1; i < API_LAYERS.size(); i++) {
            rule = rule.and(noClasses()
                    .that()
                    .resideInAPackage(below("api." + API_LAYERS.get(i - 1)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(layersFrom(i)));
        }
        return rule;
    }

    private String[] layersFrom(int lowest) {
        return API_LAYERS.stream().skip(lowest).map(it -> below("api." + it)).toArray(String[]::new);
    }

    private String below(String name) {
        return root + "." + name + "..";
    }
}
