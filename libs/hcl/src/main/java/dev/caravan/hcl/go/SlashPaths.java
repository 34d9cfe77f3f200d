package dev.caravan.hcl.go;

import java.util.ArrayDeque;
import java.util.StringTokenizer;

/** This class treats paths as text, with no look at any disk. */
public final class SlashPaths {
    private SlashPaths() {}

    public static String base(String path) {
        int end = path.length();
        while (end > 0 && path.charAt(end - 1) == '/') {
            end--;
        }
        return path.isEmpty() ? "." : end == 0 ? "/" : path.substring(path.lastIndexOf('/', end - 1) + 1, end);
    }

    public static String dir(String path) {
        return clean(path.substring(0, path.lastIndexOf('/') + 1));
    }

    public static String clean(String path) {
        boolean absolute = path.startsWith("/");
        var kept = new ArrayDeque<String>();
        for (var parts = new StringTokenizer(path, "/"); parts.hasMoreTokens(); ) {
            String part = parts.nextToken();
            if (part.equals("..") && !kept.isEmpty() && !kept.getLast().equals("..")) {
                kept.removeLast();
            } else if (!part.equals(".") && !(absolute && part.equals(".."))) {
                kept.add(part);
            }
        }
        return absolute ? "/" + String.join("/", kept) : kept.isEmpty() ? "." : String.join("/", kept);
    }
}
