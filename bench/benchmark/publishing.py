"""Writes results into the manual."""
from . import chart, report, results
from .errors import require
from .programs import ROOT
from .results import Outcome

TRIAL = "Trial, not for the manual. "
PUBLISHED = ROOT / "bench" / "results.json"
PAGE = ROOT / "docs" / "performance.md"
CHART = ROOT / "docs" / "performance.svg"


def publish(new: list[Outcome], order: list[str]) -> None:
    """Replaces the scenarios in `new`, each as a whole, and keeps the others."""
    require(
        not any(outcome.conditions.startswith(TRIAL) for outcome in new),
        "A run with --quick, --alone or --profile is not published.",
    )
    old = results.load(PUBLISHED) if PUBLISHED.exists() else []
    latest = {outcome.scenario: outcome for outcome in old + new}
    outcomes = [latest[name] for name in order if name in latest]
    sections = {
        "targets": report.target_table(outcomes),
        "figures": report.figure_table(outcomes),
        "conditions": list_conditions(outcomes),
    }
    page = PAGE.read_text()
    for name, content in sections.items():
        start, end = f"<!-- {name} -->", f"<!-- end of {name} -->"
        require(start in page and end in page, f"{PAGE} lacks {start} or {end}")
        page = f"{page.partition(start)[0]}{start}\n\n{content}\n\n{end}{page.partition(end)[2]}"
    PAGE.write_text(page)
    CHART.write_text(chart.draw(outcomes))
    results.save(outcomes, PUBLISHED)


def list_conditions(outcomes: list[Outcome]) -> str:
    scenarios: dict[str, list[str]] = {}
    for outcome in outcomes:
        scenarios.setdefault(outcome.conditions, []).append(f"`{outcome.scenario}`")
    if len(scenarios) == 1:
        return f"{outcomes[0].conditions}."
    return "\n".join(f"- {', '.join(names)}: {text}." for text, names in scenarios.items())
