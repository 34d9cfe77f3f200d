package dev.caravan.e2e.architecture;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** These rules are about top-level classes as they are written. Each gives the full names of those that break it. */
record SourceRules(List<Declared> classes) {
    record Declared(String packageName, String name, boolean hasComment) {
        String fullName() {
            return packageName + "." + name;
        }
    }

    static SourceRules of(List<Path> folders) throws IOException {
        var sources = new ArrayList<Path>();
        for (Path folder : folders) {
            try (Stream<Path> files = Files.walk(folder)) {
                files.filter(it -> it.toString().endsWith(".java")).forEach(sources::add);
            }
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
            var task = (JavacTask) compiler.getTask(
                    null, files, null, List.of("-proc:none"), null, files.getJavaFileObjectsFromPaths(sources));
            var classes = new ArrayList<Declared>();
            for (CompilationUnitTree file : task.parse()) {
                for (Tree type : file.getTypeDecls()) {
                    if (type instanceof ClassTree it) {
                        String comment = Trees.instance(task).getDocComment(new TreePath(new TreePath(file), it));
                        classes.add(new Declared(
                                String.valueOf(file.getPackageName()),
                                it.getSimpleName().toString(),
                                comment != null && !comment.isBlank()));
                    }
                }
            }
            return new SourceRules(classes);
        }
    }

    List<String> sharingAName() {
        Map<String, Long> counts =
                classes.stream().collect(Collectors.groupingBy(Declared::name, Collectors.counting()));
        return classes.stream()
                .filter(it -> counts.getOrDefault(it.name(), 0L) > 1)
                .map(Declared::fullName)
                .toList();
    }

    List<String> withoutAComment() {
        return classes.stream()
                .filter(it -> !it.hasComment())
                .map(Declared::fullName)
                .toList();
    }
}
