"""Results as Markdown tables, for the terminal and the manual alike."""
from .results import Figure, Outcome


def number(value: float | None) -> str:
    if value is None:
        return ""
    if abs(value) >= 100:
        return f"{value:,.0f}"
    return f"{value:.3g}" if abs(value) >= 0.001 or value == 0 else f"{value:.6f}"


def table(header: list[str], rows: list[list[str]]) -> str:
    """Leaves out the columns that no row fills."""
    widths = {
        column: max(len(row[column]) for row in [header, *rows])
        for column in range(len(header))
        if not rows or any(row[column] for row in rows)
    }
    rule = ["-" * widths.get(column, 0) for column in range(len(header))]
    return "\n".join(
        "| " + " | ".join(row[column].ljust(width) for column, width in widths.items()) + " |"
        for row in [header, rule, *rows]
    )


def figure_table(outcomes: list[Outcome]) -> str:
    header = ["Work", "Server", "Median", "Range", "p50 ms", "p99 ms", "Warm-up", "Failed"]
    rows = [
        figure_row(each) for outcome in outcomes if not outcome.error for each in outcome.figures
    ]
    return table(header, rows)


def figure_row(figure: Figure) -> list[str]:
    low, high = min(figure.samples), max(figure.samples)
    warm_up = f"{figure.warm_up_seconds:.0f} s" if figure.warm_up_seconds is not None else ""
    return [
        figure.work,
        figure.server,
        f"{number(figure.median)} {figure.unit}".strip(),
        f"{number(low)} to {number(high)}" if low != high else "",
        number(figure.p50),
        number(figure.p99),
        warm_up if figure.flat else f"{warm_up}, not flat",
        str(figure.failures or ""),
    ]


def target_table(outcomes: list[Outcome]) -> str:
    rows = []
    for outcome in outcomes:
        name = f"`{outcome.scenario}`"
        if outcome.error:
            rows.append([name, "The scenario did not finish", "", "", "**failed**"])
            continue
        # A server that was still warming up makes any ratio doubtful.
        doubt = (
            "" if all(figure.flat for figure in outcome.figures) else " (a warm-up was not flat)"
        )
        for target in outcome.targets:
            unit = target.unit if target.unit in ("", "x") else f" {target.unit}"
            rows.append(
                [
                    name,
                    target.claim,
                    f"{target.relation} {number(target.bound)}{unit}",
                    f"{number(target.measured)}{unit}",
                    ("met" if target.met else "**missed**") + doubt,
                ]
            )
    return table(["Scenario", "Measure", "Target", "Measured", "Result"], rows)
