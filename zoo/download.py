"""Getting a checkpoint into the cache, whole and as published."""

import contextlib
import http.client
import json
import os
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import huggingface_hub
from huggingface_hub.errors import GatedRepoError
from tqdm.auto import tqdm

from . import store
from .errors import UnreadableError, ZooError
from .schema import Source

TIMEOUT = 30.0  # Seconds of silence from the server.
PAUSES = (1.0, 4.0)  # Seconds before each retry.
_CHUNK = 1 << 20
GATED = "the repository is gated"

Validate = Callable[[Path], object]
T = TypeVar("T")


class _TransientError(ZooError):
    """A failure that another try may not have."""


def is_offline() -> bool:
    """Whether `RISKZOO_OFFLINE` or `HF_HUB_OFFLINE` forbids the network."""
    switches = (os.environ.get(name, "") for name in ("RISKZOO_OFFLINE", "HF_HUB_OFFLINE"))
    return any(switch.lower() in ("1", "true", "yes", "on") for switch in switches)


def fetch(sources: Sequence[Source], *, validate: Validate) -> Path:
    """An intact copy from the cache, else from the first source that gives one.

    `validate` raises `UnreadableError` for a file that is not to be kept, which catches what no digest or
    length is known to catch. Raises `ZooError` with one line for each source's failure.
    """
    for source in sources:
        if path := store.intact(source):
            return path
    failures = []
    for source in sources:
        try:
            return download(source, validate=validate)
        except ZooError as error:
            failures.append(f"  {source}: {error}")
    raise ZooError("\n".join(failures))


def download(source: Source, *, validate: Validate) -> Path:
    """Get one source, once however many processes ask."""
    with store.lock(source) as partial:
        # The same content may be cached from elsewhere, which says nothing about this address.
        kept = store.receipt(source)
        if kept and kept.source == str(source) and (path := store.intact(source)):
            return path
        if source.repo:
            return _from_hugging_face(source, validate)
        if not source.url:
            raise ZooError("its record has no `url` yet. Add one, or run `riskzoo cache --add FILE`")
        require_network()
        return _retry(lambda: _from_url(source, partial, validate))


def _retry(attempt: Callable[[], T]) -> T:
    for pause in PAUSES:
        try:
            return attempt()
        except _TransientError:
            time.sleep(pause)
    return attempt()


def require_network() -> None:
    """Refuse to go on if the network is forbidden."""
    if is_offline():
        raise ZooError("no intact copy is cached, and RISKZOO_OFFLINE or HF_HUB_OFFLINE forbids the download")


def _verify(source: Source, path: Path, validate: Validate) -> str:
    """The file's SHA-256, once it has passed every check that the record allows."""
    sha256 = store.digest(path)
    md5 = store.digest(path, "md5") if source.md5 else ""
    for name, found, expected in (("sha256", sha256, source.sha256), ("md5", md5, source.md5)):
        if not found.startswith(expected or ""):
            raise ZooError(f"its {name} digest is {found}, but the record says {expected}")
    try:
        validate(path)
    except UnreadableError as error:
        raise _TransientError(str(error).replace(str(path), "what it sent").removesuffix(".")) from None
    return sha256


def _from_url(source: Source, partial: Path, validate: Validate) -> Path:
    note = partial.with_suffix(".resume")
    _stream(str(source.url), partial, note)
    try:
        return store.keep(source, partial, _verify(source, partial, validate))
    finally:
        partial.unlink(missing_ok=True)
        note.unlink(missing_ok=True)


def _open(url: str, headers: dict[str, str] | None = None) -> tuple[http.client.HTTPResponse, bytes]:
    """The response and the first bytes of its body, unless it is a refusal or a web page."""
    try:
        request = urllib.request.Request(url, headers={"User-Agent": "riskzoo", **(headers or {})})
        response = urllib.request.urlopen(request, timeout=TIMEOUT)
        head = response.read(512)
    except urllib.error.HTTPError as error:
        error.close()
        kind = _TransientError if error.code in (408, 429) or error.code >= 500 else ZooError
        raise kind(f"the server answered {error.code} {error.reason}") from None
    except (OSError, http.client.HTTPException) as error:
        raise _TransientError(f"no answer ({getattr(error, 'reason', error)})") from None
    if head.lstrip().lower().startswith((b"<!doctype", b"<html", b"<?xml")):
        response.close()
        raise ZooError("the server sent a web page in place of the file; try the address in a browser")
    return response, head


def _version(response: http.client.HTTPResponse) -> list[str | None]:
    """The whole file's length, tag and date, by which its rest is known to belong to its start."""
    length = response.headers.get("Content-Range", "").partition("/")[2] or response.headers["Content-Length"]
    return [length, response.headers["ETag"], response.headers["Last-Modified"]]


def _resume(url: str, path: Path, note: Path) -> tuple[http.client.HTTPResponse, bytes, int]:
    """A response, its first bytes, and where they belong: after what `path` holds, or else at 0."""
    with contextlib.suppress(FileNotFoundError, ValueError, TypeError):
        version, held = json.loads(note.read_bytes()), path.stat().st_size
        if 0 < held < int(version[0]):
            response, chunk = _open(url, {"Range": f"bytes={held}-"})
            if response.status == http.client.OK:
                return response, chunk, 0
            if _version(response) == version and f" {held}-" in response.headers.get("Content-Range", ""):
                return response, chunk, held
            response.close()
    return *_open(url), 0


def _stream(url: str, path: Path, note: Path) -> None:
    response, chunk, held = _resume(url, path, note)
    size = None if response.length is None else held + response.length + len(chunk)
    name = url.rpartition("/")[2][:40]
    bar = tqdm(desc=name, initial=held, total=size, unit="B", unit_scale=True, disable=None)
    with response, bar, path.open("ab" if held else "wb") as file:
        note.write_text(json.dumps(_version(response)))
        while chunk:
            bar.update(file.write(chunk))
            try:
                chunk = response.read(_CHUNK)
            except (OSError, http.client.HTTPException) as error:
                raise _TransientError(f"the download was cut off ({error})") from None
        if size is not None and file.tell() != size:
            raise _TransientError(f"the download was cut off at {file.tell():,} of {size:,} bytes")


def _from_hugging_face(source: Source, validate: Validate) -> Path:
    found = huggingface_hub.try_to_load_from_cache(str(source.repo), source.file, revision=source.revision)
    cached, kept = Path(found).absolute() if isinstance(found, str) else None, store.receipt(source)
    # Use a copy that another library fetched, but not the one that has just failed its receipt.
    if cached and not (kept and kept.path == cached):
        with contextlib.suppress(ZooError):
            return store.keep(source, cached, _verify(source, cached, validate))
    require_network()
    try:
        found = huggingface_hub.hf_hub_download(
            str(source.repo), source.file, revision=source.revision, force_download=bool(cached)
        )
    except Exception as error:  # Its HTTP library, and so the errors' classes, change between versions.
        raise ZooError(explain(source, error)) from None
    path = Path(str(found)).absolute()
    return store.keep(source, path, _verify(source, path, validate))


def explain(source: Source, error: Exception) -> str:
    """Why Hugging Face did not give a file."""
    if isinstance(error, GatedRepoError) or isinstance(error.__cause__, GatedRepoError):
        return (
            f"{GATED}. Accept its terms at https://huggingface.co/{source.repo}, "
            "then run `hf auth login` or set HF_TOKEN"
        )
    return " ".join(str(error.__cause__ or error).split())[:300]


def reach(source: Source) -> None:
    """Raise `ZooError` unless the source answers with a file. Reads at most its first bytes."""
    require_network()
    if source.repo:
        try:
            huggingface_hub.get_hf_file_metadata(
                huggingface_hub.hf_hub_url(source.repo, source.file, revision=source.revision)
            )
        except GatedRepoError:
            pass  # It is there, for whoever accepts its terms.
        except Exception as error:
            raise ZooError(explain(source, error)) from None
    elif url := source.url:
        _retry(lambda: _open(url))[0].close()
