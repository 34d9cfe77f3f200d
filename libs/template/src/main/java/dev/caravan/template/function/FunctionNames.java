package dev.caravan.template.function;

import java.util.HashSet;
import java.util.Set;
import java.util.StringTokenizer;

/**
 * This class lists the names in {@link TemplateFunctions}, which are all that parsing needs. They are kept apart
 * because building the library would slow a command that only checks a job file. A test holds the two equal.
 */
public final class FunctionNames {
    private static final String PLAIN = """
            add and base64Decode base64Encode base64URLDecode base64URLEncode byKey byMeta byTag caLeaf caRoots call
            connect contains containsAll containsAny containsNone containsNotAll datacenters divide env envOrDefault
            eq executeTemplate explode explodeMap file ge gt hmacSHA256Hex html in indent index join js key keyExists
            keyOrDefault le len loop ls lt maximum md5sum mergeMap mergeMapWithOverride minimum modulo multiply
            mustEnv ne node nodes nomadService nomadServices nomadVar nomadVarExists nomadVarList nomadVarListSafe not
            or parseBool parseFloat parseInt parseJSON parseUint parseYAML pkiCert plugin print printf println
            regexMatch regexReplaceAll replaceAll safeLs safeTree scratch secret secrets service services sha256Hex
            slice sockaddr split splitToMap subtract timestamp toJSON toJSONPretty toLower toTOML toTitle
            toUnescapedJSON toUnescapedJSONPretty toUpper toYAML tree trim trimPrefix trimSpace trimSuffix urlquery
            writeToFile
            """;

    private static final String SPRIG = """
            abbrev add add1 add1f addf adler32sum ago all any append atoi b64dec b64enc base biggest camelcase cat
            ceil chunk clean coalesce compact concat contains date dateInZone dateModify date_in_zone date_modify
            deepCopy deepEqual default dict dig dir div divf duration empty env expandenv ext fail first float64 floor
            fromJson get has hasKey hasPrefix hasSuffix htmlDate indent initial initials int int64 isAbs join
            kebabcase keys kindIs kindOf last list lower max maxf merge mergeOverwrite min minf mod mul mulf
            mustAppend mustChunk mustCompact mustDateModify mustDeepCopy mustFirst mustFromJson mustHas mustInitial
            mustLast mustMerge mustMergeOverwrite mustPrepend mustPush mustRegexFind mustRegexFindAll mustRegexMatch
            mustRegexReplaceAll mustRegexReplaceAllLiteral mustRegexSplit mustRest mustReverse mustSlice mustToDate
            mustToJson mustToPrettyJson mustToRawJson mustUniq mustWithout must_date_modify nindent nospace now omit
            osBase osClean osDir osExt osIsAbs pick pluck plural prepend push quote randAlpha randAlphaNum randAscii
            randBytes randInt randNumeric regexFind regexFindAll regexMatch regexQuoteMeta regexReplaceAll
            regexReplaceAllLiteral regexSplit repeat replace rest reverse round seq set sha1sum sha256sum sha512sum
            slice snakecase sortAlpha split splitList splitn squote sub subf substr swapcase ternary title toDate
            toDecimal toJson toPrettyJson toRawJson toString toStrings trim trimAll trimPrefix trimSuffix trimall
            trunc tuple typeIs typeOf uniq unixEpoch unset until untilStep untitle upper urlParse uuidv4 values
            without wrap
            """;

    public static final Set<String> ALL = all();

    private FunctionNames() {}

    private static Set<String> all() {
        var names = new HashSet<String>();
        for (var words = new StringTokenizer(PLAIN); words.hasMoreTokens(); ) {
            names.add(words.nextToken());
        }
        for (var words = new StringTokenizer(SPRIG); words.hasMoreTokens(); ) {
            names.add("sprig_".concat(words.nextToken()));
        }
        return Set.copyOf(names);
    }
}
