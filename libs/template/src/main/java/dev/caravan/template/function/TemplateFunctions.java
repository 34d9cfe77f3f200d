package dev.caravan.template.function;

import java.util.Set;

/**
 * This class gathers every function that a template may call. To add one, register it in its family, name it in {@link
 * FunctionNames} and give it an example.
 */
public final class TemplateFunctions {
    public static final TemplateFunctionTable ALL = build();

    /** These are the functions through which one action can change what a later one sees. */
    public static final Set<String> STATEFUL = Set.of(
            "scratch",
            "mergeMap",
            "mergeMapWithOverride",
            "sprig_set",
            "sprig_unset",
            "sprig_merge",
            "sprig_mustMerge",
            "sprig_mergeOverwrite",
            "sprig_mustMergeOverwrite",
            "sprig_uuidv4",
            "sprig_randAlpha",
            "sprig_randAlphaNum",
            "sprig_randAscii",
            "sprig_randBytes",
            "sprig_randInt",
            "sprig_randNumeric");

    private TemplateFunctions() {}

    private static TemplateFunctionTable build() {
        var table = new TemplateFunctionTable();
        GoBuiltins.addTo(table);
        EscapeFunctions.addTo(table);
        KeyFunctions.addTo(table);
        CatalogFunctions.addTo(table);
        ClusterFunctions.addTo(table);
        VaultFunctions.addTo(table);
        HostFunctions.addTo(table);
        Sockaddr.addTo(table);
        ScratchFunctions.addTo(table);
        TemplateStringFunctions.addTo(table);
        WordFunctions.addTo(table);
        PathFunctions.addTo(table);
        TemplateRegexFunctions.addTo(table);
        TemplateNumberFunctions.addTo(table);
        TemplateListFunctions.addTo(table);
        TemplateMapFunctions.addTo(table);
        DefaultFunctions.addTo(table);
        TemplateEncodingFunctions.addTo(table);
        HashFunctions.addTo(table);
        TemplateTimeFunctions.addTo(table);
        return table;
    }
}
