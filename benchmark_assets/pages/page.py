"""What a track gives the site."""

import hashlib
import zlib
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic_core import to_json

from benchmark_assets.engine.code_version import package_version
from benchmark_assets.pages.experiment import Experiment, Row
from benchmark_assets.store.records import Shard, digest

# A file of the site that is being replaced, by its path there, if it has an intact one.
Earlier = Callable[[str], bytes | None]


def no_earlier_site(name: str) -> None:
    return None


class Files(dict[str, bytes]):
    """The files of a site, by their path in it.

    A page's data is a script, as a page on file:// may fetch nothing else. Its name changes with its content, so that
    no cache is stale.
    """

    def __init__(self, earlier: Earlier = no_earlier_site) -> None:
        self._earlier = earlier

    def add_data(self, data: Row) -> str:
        """Returns the address from which a page's `loadData` gets it."""
        script = _script(data)
        name = f"data/{hashlib.sha256(script).hexdigest()[:16]}.js"
        self[name] = script
        return name

    def add_data_from(self, shards: Sequence[Shard], choices: object, make: Callable[[], Row]) -> str:
        """For bulky data that is made from these shards and choices alone. The last site may already have it."""
        contents = [(shard.labels, shard.checksums) for shard in shards]
        name = f"data/{digest(package_version(), contents, choices)}.js"
        self[name] = self._earlier(name) or _script(make())
        return name


def _script(data: Row) -> bytes:
    return b'document.currentScript.data = "%b";\n' % b64encode(zlib.compress(to_json(data, inf_nan_mode="null"), 1))


Context = Callable[[Sequence[Experiment], Files], Row]


@dataclass(frozen=True)
class Covered:
    """How much of what could have been scored was."""

    scored: int
    possible: int


@dataclass(frozen=True)
class Page:
    name: str  # Of its template, and of its address.
    title: str
    context: Context = lambda experiments, files: {}  # What its template needs, beyond its track's context.
    is_in: Callable[[Experiment], bool] = lambda experiment: True


@dataclass(frozen=True)
class Pages:
    """A track's pages, and its parts of Coverage and Methods.

    `folder/templates` holds one template for each page, `coverage.html`, which is filled in for each `experiment`, and
    `methods.html`. In each, `experiments` are those that have the track, or the page. `folder/static` is published as
    `static/NAME`, and templates include each other as `NAME/template.html`.
    """

    name: str
    title: str
    folder: Path
    pages: Sequence[Page]
    context: Context  # What all of its templates get.
    covered: Callable[[Experiment], Mapping[str, Covered]]  # By tool.
