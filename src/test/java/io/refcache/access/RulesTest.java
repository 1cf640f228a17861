package io.refcache.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RulesTest {
  private static final Identity ANN = new Identity("ann", List.of("a", "b"), Identity.NEVER);
  private static final Identity BOB = new Identity("bob", List.of("a", "b"), Identity.NEVER);
  private static final Question READ =
      new Question("READ_ENTITY_VALUE", "main", "sales.orders", "ICEBERG_TABLE", Api.NESSIE_V2);
  private static final Question VIEW =
      new Question("VIEW_REFERENCE", "main", "", "", Api.NESSIE_V2);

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
  void everyRefIsVisibleUntilARuleMentionsViewing() {
    assertThat(rules().allow(ANN, VIEW)).isTrue();
    assertThat(rules().allow(ANN, READ)).isFalse();
    assertThat(rules("op == 'VIEW_REFERENCE' && role == 'bob'").allow(ANN, VIEW)).isFalse();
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
        "op == ; ends too soon",
        "role = 'ann'; compare with ==",
        "role == ‘ann’; write plain quotes",
        "role == 'ann' # only her; a comment",
        "role == 'ann' and ref == 'main'; write &&",
        "ref.matches('a\\.b'); r'...'",
        "'role == ann'; leave out the quotes",
        "role > 1; '>' does not apply to (string, int)",
        "user == 'ann'; no variable or function 'user'",
        "roles == 'admin'; roles is a list",
        "role; true or false",
        "'VIEW_REFRENCE' == op; no operation 'VIEW_REFRENCE'",
        "true && op in ['VIEW_REFERENCE', 'read_entries']; no operation 'read_entries'",
        "ref.matches('*'); no regular expression",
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
    return new Rules(named, Set.of("VIEW_REFERENCE", "READ_ENTITY_VALUE"));
  }
}
