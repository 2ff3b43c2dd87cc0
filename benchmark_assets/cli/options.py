"""What holds for the options of every command."""

from collections import Counter
from typing import Any

import typer
from typer.core import TyperGroup, TyperOption

from benchmark_assets.errors import UsageError


class Commands(TyperGroup):
    """Refuses a repeated option that takes one value, of which Typer would keep only the last."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, command, arguments = super().resolve_command(ctx, args)
        if command:
            context = typer.Context(command, ctx, name, resilient_parsing=True)
            *_, given = command.make_parser(context).parse_args(list(arguments))
            for option, count in Counter(given).items():
                if count > 1 and isinstance(option, TyperOption) and not (option.multiple or option.is_flag):
                    remedy = _CROSSING if option.name in ("stratum", "where") else "Give it once"
                    raise UsageError(f"{option.opts[0]} is given {count} times, but takes one value. {remedy}.")
        return name, command, arguments


_CROSSING = (
    "To cross two subsets, join their conditions with `and`: under `subsets` in the study, "
    'or in versus --where "length <= 60 and identity < 30"'
)


def print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"benchmark-assets {version('benchmark-assets')}")
        raise typer.Exit
