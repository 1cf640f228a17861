package io.refcache.settings.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A properties file or {@code .env} in UTF-8, with line numbers. The format has no syntax errors,
 * so a broken line shows as an unknown name. This refuses only what would change a value without a
 * trace. No problem quotes a value, which may be a password.
 */
public final class SettingsFile {
  /** A setting as written, with its profile if it has one. */
  public record Entry(String name, String value, int line) {}

  private static final String OURS = "(?i)(nessie|refcache|quarkus)[._]";
  private static final Pattern ACCESS =
      Pattern.compile("(?i)(nessie[._]server|quarkus[._]oidc)[._]");

  /** Any of ours that a continuation has swallowed, or one of access anywhere after a name. */
  private static final Pattern SECOND_SETTING =
      Pattern.compile(
          "(\n|^export\\s)\\s*(export\\s+)?(%[^.\\s]+\\.|_[^_\\s]+_)?"
              + OURS
              + "[^\\s=]*\\s*(=|:\\s)|[=:\\s][^=:]*?(?<!\\$\\{)"
              + ACCESS
              + "[\\w.-]+[=:\\s]");

  private static final Pattern VARIABLE =
      Pattern.compile("\\s*(?:export\\s+)?([%\\w][\\w.,\"\\[\\]/-]*)\\s*[=:](?!=)");
  private static final String HARMLESS_ESCAPE = "\\\\[\\\\tnrfu:=#! '\"/\n]";
  private static final String CEL_STRING = "'(?:\\\\.|[^'\\\\])*+'|\"(?:\\\\.|[^\"\\\\])*+\"";

  private final String name;
  private final List<Entry> entries = new ArrayList<>();
  private final List<String> problems = new ArrayList<>();

  private SettingsFile(String name) {
    this.name = name;
  }

  static SettingsFile properties(String name, byte[] content) {
    var file = new SettingsFile(name);
    file.statements(content).forEach((line, text) -> file.parse(text, line, false));
    return file;
  }

  /**
   * Reads a {@code .env}, which other programs share.
   *
   * @param exported variables that are set already, perhaps by a shell that read this very file
   */
  static SettingsFile variables(String name, byte[] content, Set<String> exported) {
    var file = new SettingsFile(name);
    file.statements(content)
        .forEach(
            (line, text) -> {
              Matcher variable = VARIABLE.matcher(text);
              if (!variable.lookingAt()) {
                file.problem(line, "is not of the form name=value");
              } else if (!exported.contains(variable.group(1))) {
                file.parse(text, line, true);
              }
            });
    return file;
  }

  /** A file whose content is one value. Editors add a line end. */
  static SettingsFile ofOneValue(String name, String setting, byte[] content) {
    var file = new SettingsFile(name);
    String value = CharMatcher.anyOf("\r\n").trimTrailingFrom(file.text(content));
    file.entries.add(new Entry(setting, value, 1));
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
    var part = new SettingsFile(name);
    entries.stream()
        .filter(entry -> ACCESS.matcher(entry.name()).lookingAt())
        .map(entry -> new Entry("%" + profile + "." + entry.name(), entry.value(), entry.line()))
        .forEach(part.entries::add);
    return part;
  }

  private String text(byte[] content) {
    try {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(content)).toString();
      if (text.indexOf(0) >= 0) {
        throw new CharacterCodingException();
      }
      return text.replaceFirst("^\uFEFF", "");
    } catch (CharacterCodingException e) {
      problems.add(name + ": is not UTF-8 text; save the file as UTF-8");
      return "";
    }
  }

  /** The lines that are no comments, each with those that continue it, by their numbers. */
  private Map<Integer, String> statements(byte[] content) {
    Map<Integer, String> statements = new LinkedHashMap<>();
    List<String> lines = text(content).lines().toList();
    for (int first = 0, end; first < lines.size(); first = end) {
      end = first + 1;
      if (!lines.get(first).matches("(?s)[ \\t\\f]*([#!].*)?")) {
        while (end < lines.size() && lines.get(end - 1).replace("\\\\", "").endsWith("\\")) {
          end++;
        }
        statements.put(first + 1, String.join("\n", lines.subList(first, end)) + "\n");
      }
    }
    return statements;
  }

  private void parse(String text, int line, boolean isVariable) {
    var parsed = new Properties();
    try {
      parsed.load(new StringReader(text));
    } catch (IOException | IllegalArgumentException e) {
      problem(line, e.getMessage() + " Please write \\\\ for a backslash");
    }
    for (String key : parsed.stringPropertyNames()) {
      String value = parsed.getProperty(key);
      entries.add(new Entry(key, value, line));
      HiddenCharacters.in(key).ifPresent(cause -> problem(line, cause));
      boolean rule = key.matches("(?i).*authorization[._]rules[._].*");
      boolean ours = !isVariable || key.matches("(?i)(.*[._])?" + OURS + ".*");
      if (SECOND_SETTING.matcher(text.stripLeading()).find()) {
        problem(
            line, "has another setting in its value; give each a line of its own, as name=value");
      } else if (ours
          && text.replaceAll(HARMLESS_ESCAPE, "")
              .matches(rule ? "(?s).*\\\\.*" : "(?s).*\\\\\\w.*")) {
        problem(line, "has a \\ that would be dropped; write \\\\ for a backslash");
      } else if (rule
          && text.lines().count() > 1
          && value.replaceAll(CEL_STRING + "|//.*\n", "").contains("//")) {
        problem(line, "has a // comment, which would hide the lines that continue the rule");
      } else if (ours && isVariable && !rule && value.strip().matches("([\"']).*\\1")) {
        problem(line, "has quotes that would become part of the value; leave them out");
      }
    }
  }

  private void problem(int line, String cause) {
    problems.add(place(line) + ": " + cause);
  }
}
