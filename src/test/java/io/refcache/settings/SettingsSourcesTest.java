package io.refcache.settings;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refcache.access.RulesInForce;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Settings mean what their author saw, or are refused with their place and the cause. */
class SettingsSourcesTest {
  private static final String MAIN = "config/application.properties";
  private static final String RULE =
      "'readers' in roles && ref == 'main' && op == 'VIEW_REFERENCE'";
  private static final String CLEAN =
      """
      nessie.server.authentication.enabled=true
      quarkus.oidc.auth-server-url=https://login.example.com/realms/data
      quarkus.oidc.token.audience=refcache
      nessie.server.authorization.enabled=true
      nessie.server.authorization.rules.read='readers' in roles \\
        && ref == 'main' \\
        && op == 'VIEW_REFERENCE'
      refcache.lease.term=3s
      """;

  @TempDir Path folder;
  private final Map<String, String> options = new HashMap<>();
  private final Map<String, String> variables = new HashMap<>();

  static Stream<String> harmless() {
    return Stream.of(
        CLEAN,
        "\uFEFF" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.strip(),
        CLEAN.replace("=true", " = true  "),
        CLEAN.replace("enabled=", "enabled: ").replace("term=", "term "),
        CLEAN.replace("https:", "https\\:"),
        CLEAN
            + "nessie.catalog.service.s3.default-options.access-key=urn:nessie-secret:quarkus:my.s3\nmy.s3.name=a\nmy.s3.secret=b\n",
        CLEAN + "nessie.server.authentication.enabled=true\n",
        "nessie.server.authentication.enabled=false\n" + CLEAN,
        CLEAN + "quarkus.log.level=INFO\nquarkus.log.level=WARN\n",
        CLEAN + "# C:\\users \\\nquarkus.log.category.\"io.refcache.access\".level=DEBUG\n",
        CLEAN + "%dev.nessie.server.authentication.enabled=false\n",
        CLEAN + "%dev.nessie.server.authorization.rules.all=op == 'VIEW_REFERENCE'\n",
        CLEAN + "quarkus.oidc.enabled=true\nquarkus.oidc.token.required-claims.azp=a\n",
        CLEAN + "quarkus.oidc.roles.role-claim-path=\"https://example.com/roles\"\n",
        CLEAN + "quarkus.oidc.credentials.secret=\"a #$$\"\nquarkus.oidc.token.issuer=\n",
        CLEAN + "nessie.catalog.service.s3.default-options.auth-type=STATIC\n",
        CLEAN + "nessie.server.authentication.anonymous-path-prefixes=/a\n",
        "branch=main\n" + CLEAN.replace("'main'", "'${branch}'"),
        CLEAN.replace("nessie.", "%prod.nessie."));
  }

  @ParameterizedTest
  @MethodSource("harmless")
  void aFileAsPeopleSaveItMeansTheSame(String text) throws IOException {
    write(MAIN, text);

    assertGuarded();
  }

  /** A change to the clean file, in which ⏎ is a line break, and the line that is then named. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
          roles \\ ¦ `roles \\ ` ¦ 6 ¦ neither a setting
          roles \\ ¦ `roles \\\t` ¦ 5 ¦ would be dropped
          roles \\ ¦ roles \\\u00A0 ¦ 5 ¦ would be dropped
          roles \\ ¦ roles ¦ 6 ¦ neither a setting
          roles \\ ¦ roles \\⏎ ¦ 7 ¦ neither a setting
          roles \\ ¦ roles \\\\ ¦ 6 ¦ neither a setting
          ' in roles \\ ¦ '⏎ in roles \\ ¦ 6 ¦ neither a setting
          roles \\ ¦ roles \\ # only them ¦ 6 ¦ neither a setting
          REFERENCE' ¦ REFERENCE' \\ ¦ 5 ¦ a line of its own
          roles \\ ¦ roles \\⏎  # only main \\ ¦ 5 ¦ error at: '#'
          roles \\ ¦ roles // only them \\ ¦ 5 ¦ // comment
          ref == 'main' ¦ ref.matches('^v1\\.0') ¦ 5 ¦ write \\\\ for a backslash
          ref == 'main' ¦ ref.matches(r'a\\\\$') ¦ 5 ¦ would be read as $
          'main' ¦ 'ma$$in' ¦ 5 ¦ would be read as $
          'main' ¦ '${BRANCH}' ¦ 5 ¦ not set
          'main' ¦ 'main\u200B' ¦ 5 ¦ U+200B (ZERO WIDTH SPACE)
          rules.read= ¦ rules.read\u00A0= ¦ 5 ¦ U+00A0
          quarkus.oidc.token ¦ \u00A0quarkus.oidc.token ¦ 3 ¦ U+00A0
          quarkus.oidc.token ¦ export quarkus.oidc.token ¦ 3 ¦ a line of its own
          quarkus.oidc.token ¦ - quarkus.oidc.token ¦ 3 ¦ a line of its own
          quarkus.oidc.token. ¦ [quarkus.oidc.token]⏎ ¦ 4 ¦ neither a setting
          nessie.server.authentication. ¦ `nessie:⏎  ` ¦ 1 ¦ neither a setting
          data⏎ ¦ data ¦ 2 ¦ a line of its own
          =refcache ¦ ="refcache" ¦ 3 ¦ quotes
          =refcache ¦ =“refcache” ¦ 3 ¦ quotes
          =refcache ¦ =refcache # ours ¦ 3 ¦ comment
          =refcache ¦ =refcache,⏎ api:catalog ¦ 4 ¦ neither a setting
          =refcache ¦ = ¦ 3 ¦ is empty
          =refcache ¦ =${AUDIENCE} ¦ 3 ¦ not set
          token.audience ¦ token.audiance ¦ 3 ¦ did you mean quarkus.oidc.token.audience
          token.audience ¦ audience ¦ 3 ¦ not a setting
          token.audience ¦ corp.token.audience ¦ 3 ¦ not a setting
          oidc.token.audience ¦ oicd.token.audience ¦ 3 ¦ did you mean
          quarkus.oidc.token.audience ¦ mp.jwt.verify.audiences ¦ 3 ¦ not applied
          quarkus.oidc.token.audience ¦ %production.quarkus.oidc.token.audience ¦ 3 ¦ not active
          audience=refcache ¦ subject-required=ture ¦ 3 ¦ true or false
          https:// ¦ `` ¦ 2 ¦ a URL
          authentication.enabled=true ¦ authentication.enabled= ¦ 1 ¦ is empty
          authentication.enabled=true ¦ authentication.enabled=${SIGN_IN} ¦ 1 ¦ not set
          authentication.enabled ¦ auth.enabled ¦ 1 ¦ not a setting
          server.authentication ¦ authentication ¦ 1 ¦ not a setting
          nessie.server.authentication ¦ %production.nessie.server.authentication ¦ 1 ¦ not active
          nessie.server.authentication.enabled=true ¦ # ¦ 2 ¦ write nessie.server.authentication.enabled=true, or =false
          authorization.enabled=true ¦ authorization.enabled=false ¦ 4 ¦ enabled=true, or remove the rules
          =refcache ¦ =, ¦ 3 ¦ write the audience
          refcache.lease.term=3s ¦ %prod.nessie.server.authorization.rules.read=false ¦ 8 ¦ several texts
          nessie.server.authorization.rules ¦ nesie.server.authorization.rules ¦ 5 ¦ did you mean
          authorization.rules ¦ authorisation.rules ¦ 5 ¦ did you mean
          refcache.lease.term=3s ¦ nessie.server.authorization.rules.read=true ¦ 5 ¦ line 8
          refcache.lease.term=3s ¦ nessie.server.authorization.enabled=false ¦ 4 ¦ line 8
          refcache.lease.term=3s ¦ quarkus.oidc.token.header=X-Token ¦ 8 ¦ not applied
          refcache.lease.term=3s ¦ nessie.server.authorization.rules.more= ¦ 8 ¦ is empty
          refcache.lease.term=3s ¦ quarkus.http.ssl.client-auth=required ¦ 8 ¦ when Refcache is built
          lease.term=3s ¦ embedded.directory=C:\\users ¦ 8 ¦ write \\\\ for a backslash
          lease.term=3s ¦ embedded.directory=C:\\data ¦ 8 ¦ write \\\\ for a backslash
          3s ¦ 3s⏎// a note ¦ 9 ¦ start a comment with #
          3s ¦ soon ¦ 8 ¦ a duration
          """)
  void damageIsNamedWithItsLine(String clean, String damaged, int line, String cause)
      throws IOException {
    String text = CLEAN.replace(clean.replace("⏎", "\n"), damaged.replace("⏎", "\n"));
    for (String lineEnd : List.of("\n", "\r\n")) {
      write(MAIN, text.replace("\n", lineEnd));

      assertRefused(MAIN + ", line " + line + ": ", cause);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16", "UTF-16LE", "x-UTF-16LE-BOM", "UTF-32"})
  void aWideEncodingIsRefusedInEveryKindOfFile(String encoding) throws IOException {
    write(MAIN, "");
    options.put("quarkus.config.locations", uri("more.properties"));
    var names = List.of(MAIN, "config/application-prod.properties", ".env", "more.properties");
    for (String name : names) {
      Files.writeString(folder.resolve(name), CLEAN, Charset.forName(encoding));
    }

    names.forEach(name -> assertRefused(name + ": ", "save the file as UTF-8"));
  }

  @Test
  void latin1IsRefused() throws IOException {
    write(MAIN, CLEAN.replace("'readers' in roles", "role != 'jörg'"), ISO_8859_1);
    assertRefused(MAIN + ": ", "save the file as UTF-8");
  }

  @Test
  void aRuleKeepsItsRegularExpressionsAndItsLanguage() throws IOException {
    String rule = "ref.matches(r'^v\\d+$') && path != 'a//b' && role != 'O’Brien می\u200Cخواهم'";
    write(
        MAIN,
        CLEAN + "nessie.server.authorization.rules.b=" + rule.replace("\\", "\\\\") + " \\\n");

    assertThat(read().access().rules().values()).containsExactlyInAnyOrder(RULE, rule);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "config/application.properties.txt",
        "config/application.yaml",
        "config/application.yml",
        "config/Application.Properties",
        "config/refcache.properties",
        "config/application-prod.properties",
        "application.properties",
        "config",
        ".env.txt"
      })
  void aFileThatNothingReadsIsRefused(String name) throws IOException {
    write(name, name.endsWith("ml") ? "nessie:\n  server: {}\n" : CLEAN);

    assertRefused(name + ": ", "is not read");
  }

  @Test
  void backupsAndOtherProgramsFilesAreLeftAlone() throws IOException {
    write(MAIN, CLEAN);
    write(MAIN + ".bak", CLEAN);
    write("config/node2.properties", CLEAN);
    write("config/application-dev.properties", "nessie.version.store.type=IN_MEMORY\nx\\u\n");
    write("config/application.yml", "spring:\n  main: {}\n");
    write(".env/pyvenv.cfg", "");

    assertGuarded();
  }

  @Test
  void accessThatOnlyAnotherProfileHasIsRefusedUnlessOneWasChosen() throws IOException {
    write(MAIN, "");
    write("config/application-production.properties", CLEAN);
    assertRefused("config/application-production.properties, line 1: ", "not active");

    variables.put("QUARKUS_PROFILE", "production");
    assertGuarded();

    variables.put("QUARKUS_PROFILE", "dev");
    assertThat(read().access().signIn()).isFalse();
  }

  @Test
  void aFileThatCannotBeHadIsRefused() throws IOException {
    Files.createDirectories(folder.resolve(MAIN));
    assertRefused(MAIN + ": is a folder");

    Files.delete(folder.resolve(MAIN));
    Files.createSymbolicLink(folder.resolve(MAIN), folder.resolve("gone"));
    assertRefused(MAIN + ": is a link to nothing");
  }

  @Test
  void theLibrarysOwnNamesChooseFilesAndProfilesToo() throws IOException {
    write("elsewhere/a.properties", CLEAN.replace("nessie.", "%qa.nessie."));
    variables.put("SMALLRYE_CONFIG_LOCATIONS", uri("elsewhere/a.properties"));
    variables.put("SMALLRYE_CONFIG_PROFILE", "qa");

    assertGuarded();
  }

  @Test
  void everyLocationIsReadOrRefused() throws IOException {
    write("elsewhere/a.properties", CLEAN);
    write("b.yaml", CLEAN);
    for (String good : List.of(uri("elsewhere"), folder + "/elsewhere/a.properties")) {
      variables.put("QUARKUS_CONFIG_LOCATIONS", good);
      assertGuarded();
    }
    Map.of(
            folder + "/gone.properties",
            "cannot be found",
            uri("gone.properties"),
            "cannot be found",
            uri("b.yaml"),
            "does not end in .properties",
            "my settings.properties",
            "%20 for a space")
        .forEach(
            (location, cause) -> {
              variables.put("QUARKUS_CONFIG_LOCATIONS", location);
              assertRefused("quarkus.config.locations", cause);
            });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "export NESSIE_SERVER_AUTHENTICATION_ENABLED=true",
        "NESSIE_SERVER_AUTHENTICATION_ENABLED=\"true\"",
        "NESSIE_SERVER_AUTHENTICATION_ENABLED=true # for now",
        "QUARKUS_DATASOURCE_PASSWORD='hush'",
        "QUARKUS_DATASOURCE_PASSWORD=hush\\hush"
      })
  void shellSyntaxInDotEnvIsRefusedUnlessAShellHasReadIt(String line) throws IOException {
    write(".env", "export OTHER=\"C:\\data\" # theirs\n" + line + "\nexport MORE=1\n");
    assertThatThrownBy(this::read)
        .hasMessageContaining(".env, line 2: ")
        .hasMessageNotContainingAny("line 1", "line 3", "hush");

    variables.put(line.replaceAll("export |=.*", ""), "false");
    assertThat(read().access().rules()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
          nessie.server.authentication.enabled ¦ false ¦ disagrees with
          NESSIE_SERVER_AUTHORIZATION_ENABLED ¦ `` ¦ is empty
          NESSIE_SERVER_AUTHORIZATION_RULES_READ ¦ true ¦ several texts
          NESSIE_SERVER_AUTHORIZATION_RULES_B ¦ `` ¦ is empty
          NESSIE_SERVER_AUTHORIZATION_RULES_B ¦ path.startsWith('${EMPTY}') ¦ EMPTY, which is empty
          NESSIE_SERVER_AUTHORIZATION_RULES_B ¦ role != 'j\uFFFD\uFFFDrg' ¦ LC_ALL
          NESSIE_SERVER_AUTHZ_ENABLED ¦ true ¦ not a setting
          QUARKUS_OIDC_TOKEN_AUDIENCES ¦ a ¦ did you mean QUARKUS_OIDC_TOKEN_AUDIENCE?
          QUARKUS_OIDC_TOKEN_AUDIENCE ¦ 'a' ¦ quotes
          export QUARKUS_OIDC_TOKEN_ISSUER ¦ a ¦ not a setting
          QUARKUS_CONFIG_LOCATION ¦ a ¦ did you mean
          JAVA_OPTS ¦ -Xmx1g -Dquarkus.oidc.token.issuer=a ¦ did not reach Java
          """)
  void aDamagedVariableIsRefused(String name, String value, String cause) throws IOException {
    write(MAIN, CLEAN);
    variables.putAll(Map.of("NESSIE_SERVER_AUTHENTICATION_ENABLED", "true", "EMPTY", ""));
    assertGuarded();

    variables.put(name, value);
    assertRefused(cause);
  }

  @ParameterizedTest
  @ValueSource(strings = {".env", MAIN})
  void aSwitchThatAnotherLineSwallowsIsRefused(String file) throws IOException {
    for (String text :
        List.of(
            "TOOLS=C:\\tools\\\nNESSIE_SERVER_AUTHORIZATION_ENABLED=true",
            "TZ=UTC NESSIE_SERVER_AUTHENTICATION_ENABLED=true",
            "refcache.ui.scope=openid \\\nnessie.server.authentication.enabled: true",
            "refcache.ui.scope=openid \\\n  %prod.nessie.server.authentication.enabled true",
            "refcache.ui.scope=openid \\\nrefcache.lease.term=3s")) {
      write(file, text);
      assertRefused(file + ", line 1: ", "a line of its own");
    }
  }

  @Test
  void aValueMayReferToASwitchOrNameAHost() throws IOException {
    write(
        MAIN,
        CLEAN
            + "quarkus.log.console.enabled=${nessie.server.authentication.enabled:true}\nrefcache.ui.hosts=a.example.com,\\\n  refcache.example.com\n");
    assertGuarded();
  }

  @Test
  void aLineWithNoSeparatorIsNotQuoted() throws IOException {
    write(MAIN, "quarkus.datasource.password-S3cretTwo");
    assertThatThrownBy(this::read)
        .hasMessageContaining("line 1: ")
        .hasMessageNotContaining("S3cret");
  }

  @Test
  void oneSourceMayOverrideAnother() throws IOException {
    write(MAIN, CLEAN.replace("=true", "=false") + "nessie.server.authorization.rules.all=true\n");
    options.put("nessie.server.authentication.enabled", "true");
    variables.putAll(
        Map.of(
            "JAVA_OPTS", "-Dnessie.server.authentication.enabled=true",
            "NESSIE_SERVER_AUTHORIZATION_ENABLED", "true",
            "NESSIE_SERVER_AUTHORIZATION_RULES_ALL", "",
            "JAVA_OPTS_APPEND", "-Dquarkus.http.host=::1 -Xmx1g",
            "NESSIE_AUTHENTICATION_TYPE", "BEARER",
            "QUARKUS_OIDC_CLIENT_ID", "catalog",
            "QUARKUS_HTTP_HOST", "0.0.0.0",
            "quarkus.http.host", "::1"));

    assertGuarded();
    assertThat(config().getValue("quarkus.http.host", String.class)).isEqualTo("::1");
  }

  @Test
  void halfOfTheSettingsOpensNothing() throws IOException {
    write(MAIN, CLEAN.replace("quarkus.oidc.token.audience=refcache", ""));
    assertRefused("quarkus.oidc.token.audience=refcache, or any");
    variables.put("QUARKUS_OIDC_TOKEN_AUDIENCE", "any");
    assertThat(read().access().signIn()).isTrue();

    write(MAIN, CLEAN.replace("nessie.server.authorization.enabled=true", ""));
    assertRefused("write nessie.server.authorization.enabled=true");

    write(MAIN, CLEAN);
    variables.put("NESSIE_SERVER_AUTHORIZATION_ENABLED", "false");
    assertThat(read().access().rulesEnabled()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"HTTP, 0.0.0.0", "HTTP, ::", "HTTP, 192.0.2.1", "HTTP, ''", "MANAGEMENT, 0.0.0.0"})
  void aPortBeyondLoopbackNeedsADecisionOnSignIn(String port, String host) {
    variables.put("QUARKUS_" + port + "_HOST", "127.0.0.2");
    Settings.checkListeners(config());

    variables.put("QUARKUS_" + port + "_HOST", host);
    assertThatThrownBy(() -> Settings.checkListeners(config()))
        .hasMessageContainingAll("authentication.enabled=true", "authentication.enabled=false");
    // A command opens no port.
    assertThat(read().access().signIn()).isFalse();

    variables.put("NESSIE_SERVER_AUTHENTICATION_ENABLED", "false");
    Settings.checkListeners(config());
  }

  private void assertGuarded() {
    AccessSettings access = read().access();

    assertThat(access.signIn()).isTrue();
    assertThat(config().getValue(AccessSettings.AUDIENCE, String.class)).isEqualTo("refcache");
    assertThat(access.rulesEnabled()).isTrue();
    assertThat(access.rules().values()).containsExactly(RULE);
  }

  private void assertRefused(String... fragments) {
    assertThatThrownBy(this::read)
        .isInstanceOf(SettingsException.class)
        .hasMessageContainingAll(fragments);
  }

  private Settings read() {
    Settings settings = Settings.from(config());
    var unused = new RulesInForce(settings.access()); // Compiles the rules.
    return settings;
  }

  private Config config() {
    return new SettingsSources(folder, options, variables).requireWhole().builder().build();
  }

  private String uri(String name) {
    return folder.resolve(name).toUri().toString();
  }

  private void write(String name, String text) throws IOException {
    write(name, text, UTF_8);
  }

  private void write(String name, String text, Charset encoding) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text, encoding);
  }
}
