package dev.caravan.hcl;

import dev.caravan.hcl.diagnostic.SourceText;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The inputs are what a file may draw on from outside. A variable takes its value from a flag, else from the last file
 * that sets it, else from the environment, else from its default.
 *
 * @param flags values as typed on a command line, by variable name; an undeclared name is an error
 * @param varFiles files of {@code name = value} in either syntax; an undeclared name is an error
 * @param environment like flags, with any prefix already removed; an undeclared name is ignored
 * @param folder where {@code file()} and its kin start from; without one they are refused
 * @param keptRoots which unknown roots are no mistake: a reference from one evaluates to its own text, so that {@code
 *     attr.kernel.name} gives the string <code>${attr.kernel.name}</code>
 */
public record HclInputs(
        Map<String, String> flags,
        List<SourceText> varFiles,
        Map<String, String> environment,
        @Nullable Path folder,
        Predicate<String> keptRoots) {

    /** These inputs have no values and no files, and every unknown reference is a mistake. */
    public static final HclInputs NONE = new HclInputs(Map.of(), List.of(), Map.of(), null, _ -> false);

    public HclInputs withFlags(Map<String, String> flags) {
        return new HclInputs(flags, varFiles, environment, folder, keptRoots);
    }

    public HclInputs withVarFiles(List<SourceText> varFiles) {
        return new HclInputs(flags, varFiles, environment, folder, keptRoots);
    }

    public HclInputs withKeptRoots(Predicate<String> keptRoots) {
        return new HclInputs(flags, varFiles, environment, folder, keptRoots);
    }
}
