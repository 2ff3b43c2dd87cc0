"""Finding the shards that need not be built again."""

from pydantic import ValidationError

from benchmark_assets.engine.building import BUILT_JSON, RECORD, Built
from benchmark_assets.store.folder import Store


class Cache:
    """What a step has built and is still sound, including what a run built before it was stopped."""

    def __init__(self, store: Store, step: str) -> None:
        self.store = store
        previous = store.manifest(step)
        # Of two folders with one key, that which is in use comes last.
        folders = [
            *(store.shards / step).glob("*"),
            *(store.shards / s.folder for s in (previous.shards if previous else ())),
        ]
        self.folders = {folder.name.partition("-")[0]: folder for folder in folders}

    def find(self, key: str) -> Built | None:
        try:
            built = BUILT_JSON.validate_json((self.folders[key] / RECORD).read_bytes())
        except KeyError, OSError, ValidationError:
            return None
        files = self.store.files(shard for shards in built for shard in shards)
        return built if all(self.store.checksums.matches(path, sha256) for path, sha256 in files.items()) else None
