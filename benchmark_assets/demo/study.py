"""Writing the example study, without touching anything that is the user's."""

import tempfile
from importlib.resources import files
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from benchmark_assets.demo.clusters import write_cluster_track
from benchmark_assets.demo.domains import write_domain_track
from benchmark_assets.demo.homology import write_homology_track
from benchmark_assets.errors import UsageError, listed
from benchmark_assets.store.atomic import write_atomically
from benchmark_assets.store.checksums import sha256_of

SEED = 7
STUDY = "study.yaml"
TOOL = "my_tool.py"
# The checksums of what the demo last wrote. They tell a file of an older demo from one that was edited.
WRITTEN = ".demo-files.json"
CHECKSUMS_JSON = TypeAdapter(dict[str, str])


def write_demo(folder: Path) -> Path:
    """Writes the simulated study into a folder, and returns its study file."""
    with tempfile.TemporaryDirectory() as name:
        draft = Path(name)
        write_domain_track(draft, SEED)
        (draft / TOOL).write_bytes((files("benchmark_assets.demo") / TOOL).read_bytes())
        study = (files("benchmark_assets.demo") / STUDY).read_text("utf-8")
        study += write_homology_track(draft, SEED) + write_cluster_track(draft, SEED)
        (draft / STUDY).write_text(study, "utf-8")
        try:
            _install(draft, folder)
        except OSError as error:
            raise UsageError(f"{folder}: the demo cannot be written here ({error}). Name another folder.") from error
    return folder / STUDY


def _install(draft: Path, folder: Path) -> None:
    wanted = {str(path.relative_to(draft)): sha256_of(path) for path in sorted(draft.rglob("*")) if path.is_file()}
    earlier = _written_before(folder)
    present = {name: sha256_of(folder / name) for name in wanted | earlier if (folder / name).exists()}
    if foreign := [name for name in wanted if present.get(name) not in (None, wanted[name], earlier.get(name))]:
        raise _in_the_way(folder, foreign)
    for name in present.keys() - wanted.keys():
        if present[name] == earlier[name] and (folder / name).resolve().is_relative_to(folder.resolve()):
            (folder / name).unlink()
    for name, sha256 in wanted.items():
        if present.get(name) != sha256:
            write_atomically(folder / name, (draft / name).read_bytes())
    if earlier != wanted:
        write_atomically(folder / WRITTEN, CHECKSUMS_JSON.dump_json(wanted, indent=2))


def _written_before(folder: Path) -> dict[str, str]:
    try:
        return CHECKSUMS_JSON.validate_json((folder / WRITTEN).read_bytes())
    except FileNotFoundError:
        return {}
    except ValidationError as error:
        raise _in_the_way(folder, [WRITTEN]) from error


def _in_the_way(folder: Path, names: list[str]) -> UsageError:
    return UsageError(
        f"{folder} has {listed(names)}, which the demo did not write or which you have edited, so nothing was written. "
        f"Name another folder or, to run the study as it is now: benchmark-assets run {folder / STUDY}"
    )
