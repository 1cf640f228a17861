"""Writes results into bench/results.md and the manual's chart."""
from . import chart, report, results
from .errors import require
from .programs import ROOT
from .results import Outcome

TRIAL = "Trial, not for the manual. "
PUBLISHED = ROOT / "bench" / "results.json"
PAGE = ROOT / "bench" / "results.md"
CHART = ROOT / "docs" / "images" / "performance.svg"


def publish(new: list[Outcome], order: list[str]) -> None:
    """Replaces the scenarios in `new`, each as a whole, and keeps the others."""
    require(
        not any(outcome.conditions.startswith(TRIAL) for outcome in new),
        "A run with --quick, --alone or --profile is not published.",
    )
    old = results.load(PUBLISHED) if PUBLISHED.exists() else []
    latest = {outcome.scenario: outcome for outcome in old + new}
    outcomes = [latest[name] for name in order if name in latest]
    start, end = "<!-- targets -->", "<!-- end of targets -->"
    page = PAGE.read_text()
    require(start in page and end in page, f"{PAGE} lacks {start} or {end}")
    before, after = page.partition(start)[0], page.partition(end)[2]
    PAGE.write_text(f"{before}{start}\n\n{report.target_table(outcomes)}\n\n{end}{after}")
    CHART.write_text(chart.draw(outcomes))
    results.save(outcomes, PUBLISHED)
