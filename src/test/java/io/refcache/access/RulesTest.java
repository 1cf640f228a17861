package io.refcache.access;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RulesTest {
  private static final Identity ANN = new Identity("ann", List.of("a", "b"), Identity.NEVER);
  private static final Identity BOB = new Identity("bob", List.of("a", "b"), Identity.NEVER);
  private static final Question READ =
      new Question("READ_ENTITY_VALUE", "main", "sales.orders", "ICEBERG_TABLE", Api.NESSIE_V2);

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "op in ['VIEW_REFLOG', 'READ_ENTITY_VALUE']; op == 'VIEW_REFERENCE'",
        "role == 'ann'; role == 'a'",
        "'b' in roles; 'ann' in roles",
        "ref.matches('^ma'); ref == 'DETACHED'",
        "path.startsWith('sales.'); path == 'sales'",
        "contentType == 'ICEBERG_TABLE'; contentType == ''",
        "api.apiName == 'Nessie' && api.apiVersion == 2; 'CATALOG_DROP_ENTITY' in actions",
      })
  void eachVariableHasItsValue(String matching, String other) {
    assertThat(rules(other, matching).allow(ANN, READ)).isTrue();
    assertThat(rules(other).allow(ANN, READ)).isFalse();
  }

  @Test
  void rulesAllowJustWhatOneOfThemAllowsAlone() {
    List<String> all =
        List.of(
            "op == 'VIEW_REFERENCE' && role == 'bob'",
            "op == 'READ_ENTITY_VALUE'",
            "'a' in roles && ref != 'main'",
            "op == 'REGISTER_TABLE' && role == 'bob'",
            "op == 'UPDATE_REPOSITORY_CONFIG' && role == 'bob'");
    List<Rules> alone = all.stream().map(RulesTest::rules).toList();
    for (Set<String> some : Sets.powerSet(Set.copyOf(all))) {
      Rules together = rules(some.toArray(String[]::new));
      for (Permission permission : Permission.values()) {
        for (String ref : List.of("", "main", "dev")) {
          var question = new Question(permission.name(), ref, "", "", Api.NESSIE_V2);
          assertThat(together.allow(ANN, question))
              .as("%s under %s", question, some)
              .isEqualTo(
                  some.stream().anyMatch(one -> alone.get(all.indexOf(one)).allow(ANN, question)));
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "UPDATE_REPOSITORY_CONFIG; 'a' in roles; true",
        "UPDATE_REPOSITORY_CONFIG; 'a' in roles && ref != 'main'; false",
        "READ_REPOSITORY_CONFIG; !path.startsWith('people'); false",
        "UPDATE_REPOSITORY_CONFIG; ref == 'dev' || op == 'UPDATE_REPOSITORY_CONFIG'; true",
        "REGISTER_TABLE; 'a' in roles; false",
        "REGISTER_TABLE; 'a' in roles // but no REGISTER_TABLE; false",
        "REGISTER_TABLE; op.matches('^(REGISTER_TABLE|READ_.*)$'); true",
      })
  void aRuleGrantsNothingThatItWasNotWrittenFor(String operation, String rule, boolean allowed) {
    assertThat(rules(rule).allow(ANN, new Question(operation, "", "", "", Api.NESSIE_V2)))
        .isEqualTo(allowed);
  }

  @Test
  void aRuleThatFailsAllowsNothingAndStopsNoOther() {
    assertThat(rules("roles[7] != 'x'").allow(ANN, READ)).isFalse();
    assertThat(rules("roles[7] != 'x'", "role == 'ann'").allow(ANN, READ)).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "op == ; <EOF>",
        "role = 'ann'; column 6",
        "role == ‘ann’; error at: '‘'",
        "role == 'ann' # only her; error at: '#'",
        "role == 'ann' and ref == 'main'; input 'and'",
        "ref.matches('a\\.b'); column 13",
        "'role == ann'; leave out the quotes",
        "role > 1; applied to '(string, int)'",
        "user == 'ann'; undeclared reference to 'user'",
        "roles == 'admin'; roles is a list",
        "role; true or false",
        "'VIEW_REFRENCE' == op; no operation 'VIEW_REFRENCE'",
        "true && op in ['VIEW_REFERENCE', 'read_entries']; no operation 'read_entries'",
        "ref.matches('*'); Dangling meta character",
      })
  void aWrongRuleIsNamed(String wrong, String hint) {
    assertThatThrownBy(() -> rules("true", wrong))
        .hasMessageContainingAll("rule1: ", hint)
        .hasMessageNotContaining("rule0");
  }

  @Test
  void aViewFollowsTheTextOfTheRulesAndTheRolesThatTheyRead() {
    String view = rules("'a' in roles", "ref == 'main'").viewOf(ANN);

    assertThat(rules("ref == 'main'", "'a' in roles").viewOf(BOB)).isEqualTo(view);
    assertThat(rules("'a' in roles", "ref == 'dev'").viewOf(ANN)).isNotEqualTo(view);
    assertThat(
            rules("'a' in roles", "ref == 'main'")
                .viewOf(new Identity("ann", List.of("ab"), Identity.NEVER)))
        .isNotEqualTo(view);
    assertThat(rules().viewOf(Identity.ANONYMOUS)).isNotEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "role == 'ann'",
        ".role == 'ann'",
        "['ann'].exists(name, name == role)",
        "{'ann': true, 'bob': false}[role]",
        "{'name': role}.name == 'ann'"
      })
  void callersWhomARuleTellsApartShareNoView(String rule) {
    Rules rules = rules(rule);

    assertThat(rules.allow(ANN, READ)).isNotEqualTo(rules.allow(BOB, READ));
    assertThat(rules.viewOf(ANN)).isNotEqualTo(rules.viewOf(BOB));
  }

  private static Rules rules(String... expressions) {
    Map<String, String> named = new TreeMap<>();
    for (String expression : expressions) {
      named.put("rule" + named.size(), expression);
    }
    var rules = new Rules(named, Stream.of(Permission.values()).map(Enum::name).collect(toSet()));
    rules.failOnProblems();
    return rules;
  }
}
