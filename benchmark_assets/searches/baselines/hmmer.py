"""A script that runs phmmer, jackhmmer, hmmpress or hmmscan through pyhmmer, with HMMER's own options.

It has a process to itself so that its memory can be measured, and imports nothing of ours so that it starts at once.
"""

import sys
from argparse import SUPPRESS, ArgumentParser
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NoReturn

_THRESHOLDS = ("-E", "-T", "--domE", "--domT", "--incE", "--incT", "--incdomE", "--incdomT")
_CUTOFFS = {"--cut_ga": "gathering", "--cut_nc": "noise", "--cut_tc": "trusted"}
_NO_FILTERS = {"F1": 1.0, "F2": 1.0, "F3": 1.0, "bias_filter": False}
# jackhmmer includes a sequence in the next round at a stricter E-value than a pipeline does by default.
_JACKHMMER_DEFAULTS = {"incE": 0.001, "incdomE": 0.001, "max_iterations": 5}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message}. The options are {', '.join(self._option_string_actions)}")


def parse_options(program: str, arguments: Sequence[str]) -> dict[str, Any]:
    """HMMER's command-line options as pyhmmer's keywords."""
    parser = _Parser(add_help=False, allow_abbrev=False, argument_default=SUPPRESS)
    for flag in (*_THRESHOLDS, "--F1", "--F2", "--F3", "-Z", "--domZ"):
        parser.add_argument(flag, type=float)
    parser.add_argument("--max", action="store_true")
    parser.add_argument("--nobias", dest="bias_filter", action="store_false")
    parser.add_argument("--nonull2", dest="null2", action="store_false")
    parser.add_argument("--seed", type=int, default=42)
    parser.add_argument("--cpu", dest="cpus", type=int, default=1)
    if program == "hmmscan":
        for flag, cutoffs in _CUTOFFS.items():
            parser.add_argument(flag, dest="bit_cutoffs", action="store_const", const=cutoffs)
    else:
        parser.add_argument("--popen", type=float)
        parser.add_argument("--pextend", type=float)
        parser.add_argument("--mx", dest="score_matrix")
    if program == "jackhmmer":
        parser.add_argument("-N", dest="max_iterations", type=int)
        parser.set_defaults(**_JACKHMMER_DEFAULTS)
    options = vars(parser.parse_args(arguments))
    return options | _NO_FILTERS if options.pop("max", False) else options


def search(program: str, queries_file: str, targets_file: str, options: dict[str, Any]) -> Iterable[Any]:
    """The hits of each query in turn. For jackhmmer, those of its last round."""
    from pyhmmer import easel, hmmer, plan7

    amino = easel.Alphabet.amino()
    queries: Any = easel.SequenceFile(queries_file, "fasta", digital=True, alphabet=amino).read_block()
    if program == "hmmscan":
        return hmmer.hmmscan(queries, plan7.HMMPressedFile(targets_file), **options)
    targets: Any = easel.SequenceFile(targets_file, "fasta", digital=True, alphabet=amino).read_block()
    recipe: dict[str, Any] = {"architecture": "hand", "seed": options["seed"]}
    recipe |= {name: options.pop(name) for name in ("popen", "pextend", "score_matrix") if name in options}

    class Builder(plan7.Builder):  # type: ignore[type-arg]  # It is generic only in the stubs.
        def __copy__(self) -> Builder:
            """pyhmmer searches with a copy of the builder, and its own copy goes back to BLOSUM62."""
            return Builder(amino, **recipe)

    builder = Builder(amino, **recipe)
    if program == "phmmer":
        return hmmer.phmmer(queries, targets, builder=builder, **options)
    last_rounds: Any = hmmer.jackhmmer(queries, targets, builder=builder, **options)
    return (_named(last.hits, query.name) for query, last in zip(queries, last_rounds, strict=True))


def _named(hits: Any, name: str) -> Any:
    """pyhmmer would write the name of the round's model, such as P12345-i2, where jackhmmer writes the query's."""
    hits.query.name = name
    return hits


def press(hmms_file: str, database: str) -> None:
    from pyhmmer import hmmer, plan7

    with plan7.HMMFile(hmms_file) as hmms:
        hmmer.hmmpress(hmms, database)


def write_table(program: str, queries_file: str, targets_file: str, table_file: str, *arguments: str) -> None:
    with Path(table_file).open("wb") as table:
        for index, hits in enumerate(search(program, queries_file, targets_file, parse_options(program, arguments))):
            hits.write(table, format="domains", header=index == 0)
        table.write(f"#\n# Program:         {program}, through pyhmmer\n# [ok]\n".encode())


def main(program: str, *arguments: str) -> None:
    try:
        press(*arguments) if program == "hmmpress" else write_table(program, *arguments)
    except Exception as error:  # noqa: BLE001 (the caller shows this line to the user, in place of a traceback)
        sys.exit(f"{type(error).__name__}: {error}")


if __name__ == "__main__":
    main(*sys.argv[1:])
