package io.refcache.settings.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A properties file or {@code .env}, with line numbers. The format has no syntax errors: any damage
 * gives some other setting, or none. So this looks for the usual kinds. Lines that are meant for
 * other programs pass, and no problem quotes a value, which may be a password.
 */
public final class SettingsFile {
  /** A setting as written, with its profile if it has one. */
  public record Entry(String name, String value, int line) {}

  private static final String NO_TEXT =
      "is UTF-16, as PowerShell's > writes, or no text; save the file as UTF-8";
  private static final String PREFIX = "(?i:nessie|refcache|quarkus)";
  private static final String OURS = "(?:%[^.\\s]+\\.|_[^_\\s]+_)?" + PREFIX + "[._]";

  private static final Pattern OUR_NAME = Pattern.compile(OURS);
  private static final Pattern OUR_SETTING =
      Pattern.compile("\\s*(?:export\\s+)?" + OURS + "[^\\s=]*\\s*(?:=|:\\s)");
  private static final Pattern MENTION =
      Pattern.compile(PREFIX + "(?:[._]\\w\\S*[\\h\"']*[=:]|[._]\\S*]|:\\s*$|]\\s*$)");
  private static final Pattern ACCESS_SETTING =
      Pattern.compile("(?i)(?:nessie[._]server|quarkus[._]oidc)[._][\\w.-]+\\s*=");
  private static final Pattern RULE = Pattern.compile("(?i)authorization[._]rules[._]");
  private static final Pattern EXPORT = Pattern.compile("\\s*export\\s+(\\w+)");
  private static final Pattern ANY_SETTING =
      Pattern.compile("\\s*(?:export\\s+)?[%\\w][\\w.,\"\\[\\]/-]*\\s*(?:=(?!=)|:.*\\S)");
  private static final Pattern COMMENT = Pattern.compile("[ \\t\\f]*(?:[#!].*)?", Pattern.DOTALL);

  /** Not comments to Java, but they do no harm. */
  private static final Pattern DECORATION =
      Pattern.compile("\\h*(?:(?://|;|#).*|[-=*_~]{3,}|\\[(?!" + PREFIX + ")[\\w -]+])?\\h*");

  private static final Pattern ESCAPE = Pattern.compile("\\\\(.)");
  private static final Pattern CEL_STRING =
      Pattern.compile("'(?:\\\\.|[^'\\\\])*+'|\"(?:\\\\.|[^\"\\\\])*+\"");

  private final String name;
  private final boolean variables;
  private final List<Entry> entries = new ArrayList<>();
  private final List<String> problems = new ArrayList<>();

  /** The setting of ours that a stray line would be the rest of; empty if there is none. */
  private String above = "";

  private SettingsFile(String name, boolean variables) {
    this.name = name;
    this.variables = variables;
  }

  static SettingsFile properties(String name, byte[] content) {
    return new SettingsFile(name, false).read(content, Set.of());
  }

  /**
   * Reads a {@code .env}.
   *
   * @param exported variables that are set already, perhaps by a shell that read this very file
   */
  static SettingsFile variables(String name, byte[] content, Set<String> exported) {
    return new SettingsFile(name, true).read(content, exported);
  }

  static SettingsFile ofOneValue(String name, String setting, String value) {
    var file = new SettingsFile(name, true);
    file.entries.add(new Entry(setting, value, 1));
    if (value.indexOf(0) >= 0) {
      file.problem(1, NO_TEXT);
    }
    return file;
  }

  /** In the order of the file, with each one that is given twice. */
  public List<Entry> entries() {
    return entries;
  }

  public String place(int line) {
    return name + ", line " + line;
  }

  Map<String, String> values() {
    Map<String, String> values = new LinkedHashMap<>();
    entries.forEach(entry -> values.put(entry.name(), entry.value()));
    return values;
  }

  List<String> problems() {
    return problems;
  }

  /** What the file says of access, as settings of {@code profile}. */
  SettingsFile accessUnder(String profile) {
    var part = new SettingsFile(name, variables);
    entries.stream()
        .filter(entry -> ACCESS_SETTING.matcher(entry.name() + "=").lookingAt())
        .map(entry -> new Entry("%" + profile + "." + entry.name(), entry.value(), entry.line()))
        .forEach(part.entries::add);
    return part;
  }

  static boolean mentionsASetting(byte[] content) {
    return new String(content, UTF_8).replace("\0", "").lines().anyMatch(MENTION.asPredicate());
  }

  private SettingsFile read(byte[] content, Set<String> exported) {
    // Files that were joined have a byte-order mark each.
    List<String> lines =
        new String(content, UTF_8).lines().map(line -> line.replaceFirst("^\uFEFF", "")).toList();
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).indexOf(0) >= 0) {
        if (!variables || mentionsASetting(content)) {
          problem(i + 1, NO_TEXT);
        }
        return this;
      }
    }
    for (int first = 0, end; first < lines.size(); first = end) {
      end = first + 1;
      String line = lines.get(first);
      if (!COMMENT.matcher(line).matches()) {
        while (end < lines.size() && endsInBackslash(lines.get(end - 1))) {
          end++;
        }
        readSetting(lines.subList(first, end), first + 1, exported);
      } else if (endsInBackslash(line)
          && OUR_SETTING.matcher(line.replaceFirst("[#!]+", "")).lookingAt()) {
        // The rest of a setting whose first line is commented out is meant to be lost.
        above = "";
      }
    }
    return this;
  }

  private void readSetting(List<String> lines, int number, Set<String> exported) {
    String first = lines.get(0);
    for (int i = 1; i < lines.size(); i++) {
      if (OUR_SETTING.matcher(lines.get(i)).lookingAt()) {
        problem(number + i - 1, "ends in \\, which swallows the setting on the next line");
        return;
      }
    }
    Matcher export = EXPORT.matcher(first);
    if (DECORATION.matcher(first).matches()
        || (export.lookingAt() && exported.contains(export.group(1)))) {
      return;
    }
    var parsed = new Properties();
    try {
      parsed.load(new StringReader(String.join("\n", lines)));
    } catch (IOException | IllegalArgumentException malformedEscape) {
      problem(number, "has a \\u without four hexadecimal digits; write \\\\ for a backslash");
    }
    for (String key : parsed.stringPropertyNames()) {
      var entry = new Entry(key, parsed.getProperty(key), number);
      entries.add(entry);
      boolean ours = OUR_NAME.matcher(key).lookingAt();
      if (exported.contains(key)) {
        above = "";
      } else if (ACCESS_SETTING.matcher(entry.value()).find() && !key.equals("export")) {
        problem(number, "has a setting inside a value; give it a line of its own");
      } else if (ours || !isStray(first, number)) {
        above = ours ? key + "=" + entry.value() : "";
        if (ours || !variables) {
          checkValue(entry, lines);
        }
      }
    }
  }

  /**
   * Whether a line is no setting. That is a problem if it was meant as one of ours, or its rest.
   */
  private boolean isStray(String line, int number) {
    boolean setting = ANY_SETTING.matcher(line).lookingAt();
    boolean exports = EXPORT.matcher(line).lookingAt();
    String visible = line.replaceAll("[\\p{Cf}\\x{FFFD}]", "");
    if (exports && OUR_SETTING.matcher(line).lookingAt()) {
      problem(number, "starts with export, which only a shell reads; leave that word out");
    } else if (!setting && MENTION.matcher(visible).find()) {
      problem(number, HiddenCharacters.in(line).orElse("is not of the form name=value"));
    } else if (!above.isEmpty() && (!setting || (!variables && above.matches(".*[,&?]\\s*")))) {
      problem(
          number,
          "is not of the form name=value; if it continues the setting above, end the line before"
              + " it with \\");
    } else {
      return !setting;
    }
    above = "";
    return true;
  }

  private void checkValue(Entry entry, List<String> lines) {
    int before = problems.size();
    boolean rule = RULE.matcher(entry.name()).find();
    HiddenCharacters.in(entry.name()).ifPresent(cause -> problem(entry.line(), cause));
    if (variables && !rule && lines.get(0).matches("[^=]*=\\s*([\"']).*\\1\\s*")) {
      problem(entry.line(), "has quotes that would become part of the value; leave them out");
    }
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i);
      String trimmed = line.replaceFirst("(?<![\\h\\p{Cf}])[\\h\\p{Cf}]++$", "");
      int number = entry.line() + i;
      if (!trimmed.equals(line) && endsInBackslash(trimmed)) {
        problem(number, "has a space after \\, so the next line does not continue it");
      } else if (i > 0 && line.stripLeading().startsWith("#")) {
        problem(number, "is a comment inside a continued value; move it above the setting");
      } else if (losesABackslash(line, rule)) {
        problem(number, "has a \\ that would be dropped; write \\\\ for a backslash");
      } else if (rule && i + 1 < lines.size() && opensAComment(line)) {
        problem(number, "has a // comment, which would hide the lines that continue the rule");
      }
    }
    if (problems.size() > before) {
      above = "";
    }
  }

  /** Needless escapes of punctuation are common and harmless, except in a regular expression. */
  private static boolean losesABackslash(String line, boolean rule) {
    return ESCAPE
        .matcher(line)
        .results()
        .map(escape -> escape.group(1).charAt(0))
        .filter(escaped -> "\\tnrfu:=#! '\"/".indexOf(escaped) < 0)
        .anyMatch(escaped -> rule || Character.isLetterOrDigit(escaped));
  }

  private static boolean opensAComment(String line) {
    return !line.endsWith("\\n\\") && CEL_STRING.matcher(line).replaceAll("").contains("//");
  }

  private static boolean endsInBackslash(String line) {
    return line.replace("\\\\", "").endsWith("\\");
  }

  private void problem(int line, String cause) {
    problems.add(place(line) + ": " + cause);
  }
}
