"""A number as a printed table has it."""

import math

from benchmark_assets.paper.parts import SIGNIFICANT, Number


def value_text(number: Number) -> str:
    return number.missing if number.value is None else _text(number.value, number.form) + number.mark


def interval_text(number: Number) -> str:
    """Empty when there is none."""
    if number.value is None or number.low is None or number.high is None:
        return ""
    low, high = (_text(end, number.form) for end in (number.low, number.high))
    return f"({low}{', ' if number.low < 0 else '–'}{high})"


def _text(value: float, form: str) -> str:
    if form == SIGNIFICANT:
        form = ".3g"
        if 1e-6 <= abs(value) < 1e9:
            value = float(f"{value:.3g}")
            form = f",.{max(0, 2 - math.floor(math.log10(abs(value))))}f"
    text = format(value, form)
    return text.replace("-", "−", 1) if value < 0 else text
