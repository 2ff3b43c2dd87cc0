"""The cache of downloaded reference files. A copy stands until it is deleted or a checksum asks for another."""

import logging
import shutil
import time
from collections.abc import Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from pydantic import TypeAdapter, ValidationError

from benchmark_assets.errors import BenchmarkError, InputError, near_match
from benchmark_assets.inputs.resuming import Download, check, readable
from benchmark_assets.inputs.transfer import Offer, TransferError, ask
from benchmark_assets.store.atomic import write_atomically
from benchmark_assets.store.checksums import sha256_of, signature_of
from benchmark_assets.store.records import digest
from benchmark_assets.study.section import Remote

# A machine with no route out should not wait for a timeout on every run.
QUIET_AFTER_SILENCE_S = 3600
LOOK_TIMEOUT_S = 3
ASKING_THREADS = 8
RECORD = "download.json"

log = logging.getLogger(__name__)


@dataclass
class _Record:
    url: str
    offer: Offer  # When it was downloaded.
    latest_offer: Offer
    silent_at: float = 0
    checksums: dict[str, str] = field(default_factory=dict)  # By path within the address's folder.
    signatures: dict[str, str] = field(default_factory=dict)


_RECORD_JSON = TypeAdapter(_Record)


class _NoSuchMemberError(InputError):
    """The study is at fault, and the archive is sound."""


def cached_path(remote: Remote, folder: Path) -> Path:
    """Where the file is, or will be once it is fetched."""
    return _home(remote.url, folder) / _name(remote.url, remote.member)


def fetch(remote: Remote, folder: Path, others: Iterable[Remote] = ()) -> Path:
    """The verified local copy. Those of `others` that are in the same archive are taken in the same pass."""
    copy = _Copy.open(remote.url, folder)
    if not (copy and copy.has(remote)):
        remotes = {remote, *(other for other in others if other.url == remote.url)}
        draft = folder / f".{_home(remote.url, folder).name}.draft"
        shutil.rmtree(draft, ignore_errors=True)
        try:
            if not (copy and copy.complete(remotes, draft)):
                _download(remotes, remote.url, folder, draft)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return cached_path(remote, folder)


def announce(remotes: Iterable[Remote], folder: Path) -> None:
    """Checks the address, and states the size, of everything that has yet to be downloaded."""
    urls = sorted({r.url for r in remotes if not (cached_path(r, folder).exists() or _is_downloaded(r.url, folder))})
    if not urls:
        return
    with ThreadPoolExecutor(ASKING_THREADS) as threads:
        answers = [threads.submit(check, url) for url in urls]
    if refusals := [error for answer in answers if isinstance(error := answer.exception(), InputError)]:
        reasons = "".join(f"\n  {refusal}" for refusal in refusals)
        raise BenchmarkError(f"Nothing was downloaded, since {len(refusals)} of {len(urls)} addresses failed:{reasons}")
    sizes = [answer.result().size for answer in answers]
    total = f"{'at least ' * (not all(sizes))}{readable(sum(size or 0 for size in sizes))}"
    listing = "".join(f"\n  {readable(size):>12}  {url}" for url, size in zip(urls, sizes, strict=True))
    log.info("To download into %s: %s%s", folder, total if any(sizes) else readable(None), listing)


def look_again(remotes: Iterable[Remote], folder: Path) -> None:
    """Asks the servers of unpinned sources what they offer now, which `changes` then reports."""
    copies = [c for c in _unpinned(remotes, folder) if abs(time.time() - c.record.silent_at) > QUIET_AFTER_SILENCE_S]
    with ThreadPoolExecutor(ASKING_THREADS) as threads:
        offers = list(threads.map(_look, (copy.record.url for copy in copies)))
    for copy, offer in zip(copies, offers, strict=True):
        if offer != copy.record.latest_offer:
            copy.record.latest_offer = offer or copy.record.latest_offer
            copy.record.silent_at = 0 if offer else time.time()
            copy.save()
        if copy.is_outdated:
            log.warning("%s", copy.change)


def changes(remotes: Iterable[Remote], folder: Path) -> list[str]:
    return [copy.change for copy in _unpinned(remotes, folder) if copy.is_outdated]


@dataclass(frozen=True)
class _Copy:
    """One address's folder: the downloaded file, the members taken from it, and their record."""

    home: Path
    record: _Record

    @staticmethod
    def open(url: str, folder: Path) -> _Copy | None:
        home = _home(url, folder)
        try:
            return _Copy(home, _RECORD_JSON.validate_json((home / RECORD).read_bytes()))
        except FileNotFoundError, ValidationError:
            return None

    @property
    def sha256(self) -> str:
        return self.record.checksums[_name(self.record.url)]

    @property
    def is_outdated(self) -> bool:
        return self.record.offer.contradicts(self.record.latest_offer)

    @property
    def change(self) -> str:
        return (
            f"{self.record.url} has changed on the server since it was downloaded. The earlier copy is still used. "
            f"To keep it, add `sha256: {self.sha256}` to the study; to take the new one, delete {self.home}."
        )

    def has(self, remote: Remote) -> bool:
        return self._is_intact(_name(remote.url, remote.member)) and self.is_as_pinned(remote)

    def is_as_pinned(self, remote: Remote) -> bool:
        """A pin may be the archive's checksum or the member's: either settles what is read."""
        return remote.sha256 in (None, self.sha256, self.record.checksums[_name(remote.url, remote.member)])

    def require_as_pinned(self, remote: Remote) -> None:
        if not self.is_as_pinned(remote):
            inside = f" (that of {remote.member} is {self.record.checksums[_name(remote.url, remote.member)]})"
            cause = f"its SHA-256 checksum is {self.sha256}{inside * bool(remote.member)}, not {remote.sha256}"
            remedy = "If the publisher has replaced the file and you want it, correct `sha256`"
            raise InputError(remote.url, cause, remedy)

    def complete(self, remotes: Collection[Remote], draft: Path) -> bool:
        """Takes further members from the archive that is already here, if it is the one that is asked for."""
        if not self._is_intact(_name(self.record.url)):
            return False
        missing = {remote.member for remote in remotes if remote.member and not self.has(remote)}
        names = self.extract(missing, draft)
        if not all(map(self.is_as_pinned, remotes)):
            return False
        self.keep(names, draft)
        return True

    def extract(self, members: Collection[str], draft: Path, archive: Path | None = None) -> list[str]:
        from benchmark_assets.formats.text.archives import read_members

        url = self.record.url
        missing = {_name(url, member): member for member in members}
        names, present = list(missing), []

        def is_missing(member: str) -> bool:
            present.append(member)
            return _name(url, member) in missing

        try:
            for member, chunks in read_members(archive or self.home / _name(url), is_missing) if members else ():
                name = _name(url, member)
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                with (draft / name).open("wb") as file:
                    file.writelines(chunks)
                self.record.checksums[name] = sha256_of(draft / name)
                del missing[name]
        except InputError as refusal:
            refusal.file = url
            raise
        for member in sorted(missing.values()):
            cause = f"the archive has no file {member!r}{near_match(member, present)}"
            raise _NoSuchMemberError(url, cause, "Give the `member` as `tar -tf` lists it")
        return names

    def keep(self, names: Iterable[str], draft: Path) -> None:
        for name in names:
            (self.home / name).parent.mkdir(parents=True, exist_ok=True)
            self.record.signatures[name] = signature_of((draft / name).replace(self.home / name))
        self.save()

    def save(self) -> None:
        write_atomically(self.home / RECORD, _RECORD_JSON.dump_json(self.record, indent=2))

    def _is_intact(self, name: str) -> bool:
        path = self.home / name
        if name not in self.record.signatures or not path.is_file():
            return False
        if (signature := signature_of(path)) != self.record.signatures[name]:
            if sha256_of(path) != self.record.checksums[name]:
                return False
            self.record.signatures[name] = signature
            self.save()
        return True


def _download(remotes: Collection[Remote], url: str, folder: Path, draft: Path) -> None:
    """Nothing in the cache is touched until the download and all its members have passed."""
    name, offer = _name(url), check(url)
    download = Download(url, folder / f".{_home(url, folder).name}.partial")
    file = download.finish(offer, name)
    copy = _Copy(_home(url, folder), _Record(url, offer, offer, checksums={name: sha256_of(file)}))
    try:
        names = copy.extract({remote.member for remote in remotes if remote.member}, draft, file)
        for remote in remotes:
            copy.require_as_pinned(remote)
    except InputError as refusal:
        if not isinstance(refusal, _NoSuchMemberError):
            download.discard()
        raise
    (draft / name).parent.mkdir(parents=True)
    file.replace(draft / name)
    copy.keep([name, *names], draft)
    download.discard()


def _unpinned(remotes: Iterable[Remote], folder: Path) -> list[_Copy]:
    urls = sorted({remote.url for remote in remotes if not remote.sha256})
    return [copy for url in urls if (copy := _Copy.open(url, folder))]


def _look(url: str) -> Offer | None:
    try:
        return ask(url, LOOK_TIMEOUT_S)
    except TransferError, InputError:
        return None


def _is_downloaded(url: str, folder: Path) -> bool:
    return (_home(url, folder) / _name(url)).exists()


def _home(url: str, folder: Path) -> Path:
    return folder / digest(url)


def _name(url: str, member: str | None = None) -> str:
    """A file's place in its address's folder. Readers go by its extension, and AlphaFold models by its name."""
    if member:
        if member.startswith("/") or ".." in member.split("/"):
            raise InputError(url, f"the member {member!r} points outside its folder", "Give a path within the archive")
        return f"members/{PurePosixPath(member)}"
    name = PurePosixPath(unquote(urlsplit(url).path)).name
    return f"file/{name if name.strip('.') else 'download'}"
