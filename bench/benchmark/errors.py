"""What ends a scenario without a figure."""


class BenchmarkError(Exception):
    """A wrong answer, a failed server or a missing program."""


def require(condition: object, problem: str) -> None:
    if not condition:
        raise BenchmarkError(problem)
