"""Downloads against a misbehaving server: the right weights or a clear error, and the next call succeeds."""

import dataclasses
import hashlib
import io
import json
import subprocess
import sys
from unittest import mock

import huggingface_hub
import pytest
import torch
from huggingface_hub.errors import GatedRepoError

from riskzoo import zoo
from riskzoo.zoo import checkpoint, download, registry, store
from riskzoo.zoo.schema import Source
from support.zoo_server import serving


def saved(content):
    file = io.BytesIO()
    torch.save(content, file)
    return file.getvalue()


BODY, OTHER = saved({"w": torch.arange(1e6)}), saved({"w": torch.zeros(3)})
SHA256 = hashlib.sha256(BODY).hexdigest()
FETCH = """
import sys
from riskzoo.zoo import download, schema, store
print("ready", flush=True)
input()
print(store.digest(download.fetch([schema.Source(url=sys.argv[1])], validate=id)))
"""


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(download, "PAUSES", (0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving() as running:
        yield running


def fetch(*sources):
    sources = [Source(url=each) if isinstance(each, str) else each for each in sources]
    return download.fetch(sources, validate=checkpoint.read)


def kept():
    return sorted(path.suffix for path in store.folder().iterdir() if path.suffix != ".lock")


def start(url):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-P", "-c", FETCH, url], **pipes)


@pytest.mark.parametrize("fault", ["cut", "cut, length unsaid", 503, 429, "silent", "stall"])
def test_a_passing_fault_is_retried(server, fault, monkeypatch):
    monkeypatch.setattr(download, "TIMEOUT", 1 if fault in ("silent", "stall") else 30)
    assert fetch(server.publish("/a.pt", BODY, fault)).read_bytes() == BODY
    assert server.hits["/a.pt"] == 2


@pytest.mark.parametrize(
    ("faults", "cause"),
    [
        (["cut"] * 3, "cut off at 2,000"),
        (["cut, length unsaid"] * 3, "what it sent is not a whole"),
        ([503] * 3, "503"),
        (["page"], "a web page"),
        ([404], "404"),
    ],
)
def test_a_lasting_fault_is_named_and_only_what_can_be_resumed_is_kept(server, faults, cause):
    url = server.publish("/a.pt", BODY, *faults)
    with pytest.raises(zoo.ZooError, match=f"{url}: .*{cause}"):
        fetch(url)
    resumable = [".part", ".resume"] if faults[0] == "cut" else []
    assert (server.hits["/a.pt"], kept()) == (len(faults), resumable)
    assert fetch(url).read_bytes() == BODY


def test_a_dead_source_gives_way_to_its_mirror_and_is_not_asked_again(server):
    sources = server.publish("/dead", BODY, 404), server.publish("/mirror", BODY)
    assert fetch(*sources).read_bytes() == fetch(*sources).read_bytes() == BODY
    assert server.hits == {"/dead": 1, "/mirror": 1}


@pytest.mark.parametrize(
    "digest", [{"sha256": SHA256}, {"sha256": SHA256[:8]}, {"md5": hashlib.md5(BODY).hexdigest()[:6]}]
)
def test_a_wrong_digest_is_refused(server, digest):
    source = Source(url=server.publish("/a.pt", OTHER), **digest)
    with pytest.raises(zoo.ZooError, match="but the record says"):
        fetch(source)
    assert kept() == []
    server.publish("/a.pt", BODY)
    assert fetch(source).read_bytes() == BODY


@pytest.mark.parametrize("damage", ["one byte", "cut", "gone", "receipt"])
def test_a_damaged_cache_is_mended_though_the_record_has_no_digest(server, damage):
    url = server.publish("/a.pt", BODY)
    path = fetch(url)
    assert store.receipt(Source(url=url)).sha256 == SHA256
    {
        "one byte": lambda: path.write_bytes(BODY[:9999] + b"!" + BODY[10000:]),
        "cut": lambda: path.write_bytes(BODY[:9999]),
        "gone": path.unlink,
        "receipt": lambda: path.with_suffix(".json").write_text("{"),
    }[damage]()
    assert fetch(url).read_bytes() == BODY
    assert server.hits["/a.pt"] == 2


def test_a_newer_receipt_is_refused(server):
    url = server.publish("/a.pt", BODY)
    fetch(url).with_suffix(".json").write_text('{"version": 2}')
    with pytest.raises(zoo.ZooError, match="newer riskzoo"):
        fetch(url)


def test_no_two_sources_share_a_file(server):
    first, second = fetch(server.publish("/1/model.pt", BODY)), fetch(server.publish("/2/model.pt", OTHER))
    assert (first.read_bytes(), second.read_bytes()) == (BODY, OTHER)
    sources = {source for name in zoo.names() for source in zoo.record(name).weights}
    assert len({store.slot(source, "") for source in sources}) == len(sources)


def test_eight_processes_make_one_download(server):
    url = server.publish("/a.pt", BODY, "slow")
    processes = [start(url) for _ in range(8)]
    assert [process.stdout.readline() for process in processes] == ["ready\n"] * 8
    for process in processes:
        print(file=process.stdin, flush=True)
    assert [process.communicate()[0].strip() for process in processes] == [SHA256] * 8
    assert server.hits["/a.pt"] == 1


def test_a_killed_download_leaves_neither_its_lock_nor_its_part(server):
    url = server.publish("/a.pt", BODY, "stall")
    with start(url) as process:
        print(file=process.stdin, flush=True)
        assert server.stalled.wait(60)
        process.kill()
    assert fetch(url).read_bytes() == BODY
    assert kept() == [".bin", ".json"]


def test_a_download_that_is_stuck_holds_up_no_other(server, monkeypatch):
    url = server.publish("/a.pt", BODY)
    monkeypatch.setattr(store, "PATIENCE", 0.05)
    with store.lock(Source(url=url)) as part:
        part.write_bytes(b"so far")
        assert fetch(url).read_bytes() == BODY
        assert (part.read_bytes(), kept()) == (b"so far", [".bin", ".json", ".part"])


@pytest.mark.parametrize("switch", ["RISKZOO_OFFLINE", "HF_HUB_OFFLINE"])
def test_offline_uses_a_moved_cache_and_asks_no_server(server, switch, monkeypatch, cache, tmp_path):
    have, lack = server.publish("/have", BODY), server.publish("/lack", BODY)
    fetch(have)
    monkeypatch.setenv("RISKZOO_CACHE", str(cache.rename(tmp_path / "moved")))
    monkeypatch.setenv(switch, "1")
    assert fetch(have).read_bytes() == BODY
    with pytest.raises(zoo.ZooError, match=switch):
        fetch(lack)
    assert server.hits == {"/have": 1}


def test_load_downloads_and_an_entry_without_a_link_says_so(server, monkeypatch):
    expected = zoo.load("init_rn18")[0].state_dict()
    sources = (Source(url=server.publish("/a.pt", saved(expected), 403)),)
    entry = dataclasses.replace(zoo.record("init_rn18"), weights=sources, unavailable="No link is known.")
    monkeypatch.setitem(registry.index(), "init_rn18", entry)
    with pytest.raises(zoo.ZooError, match=r"(?s)init_rn18. No link is known.*403.*weights=FILE"):
        zoo.load("init_rn18")
    torch.testing.assert_close(zoo.load("init_rn18")[0].state_dict(), expected)
    assert zoo.record("npidpp_rn50w2").unavailable


def test_a_gated_repository_names_the_remedy(monkeypatch):
    refusal = GatedRepoError("401", response=mock.MagicMock(headers={}))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", mock.Mock(side_effect=refusal))
    with pytest.raises(zoo.ZooError, match=r"gated.*huggingface\.co/some/model.*hf auth login"):
        fetch(Source(repo="some/model"))


def test_a_damaged_hugging_face_file_is_fetched_again(monkeypatch, tmp_path):
    file = tmp_path / "blob"
    file.write_bytes(BODY)
    again = mock.Mock(side_effect=lambda *_, **__: file.write_bytes(BODY) and str(file))
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_, **__: str(file))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", again)
    assert fetch(Source(repo="some/model")) == file
    assert not again.called
    file.write_bytes(OTHER)
    assert fetch(Source(repo="some/model")).read_bytes() == BODY
    assert again.call_args.kwargs == {"revision": None, "force_download": True}


def test_the_cache_command_shows_adds_and_clears(server, cli, cache, tmp_path):
    url = server.publish("/a.pt", OTHER)
    fetch(url)
    (cache / "features/key").mkdir(parents=True)
    (cache / "features/key/manifest.json").write_text('{"encoder": "e", "readout": "r", "rows": 5, "dim": 2}')
    rows = json.loads(cli("cache", "--json").out)
    assert [row["content"] for row in rows] == [url, "e, r, 5 x 2"]
    assert rows[0]["bytes"] == len(OTHER)
    assert "e, r, 5 x 2" in cli("cache", "--clear", "weights").out
    assert kept() == []
    assert cli("cache", "--clear", "wieghts").status == 2

    (tmp_path / "mine.pt").write_bytes(BODY)
    cli("cache", "--add", tmp_path / "mine.pt")
    assert fetch(Source(url=server.publish("/dead", b"", 404), sha256=SHA256)).read_bytes() == BODY
    assert json.loads(cli("cache", "--clear", "all", "--json").out) == []
    assert (tmp_path / "mine.pt").read_bytes() == BODY


def test_a_cut_download_goes_on_from_where_it_ended_even_in_a_later_call(server):
    server.resumes, url = True, server.publish("/a.pt", BODY, *["cut"] * 3)
    with pytest.raises(zoo.ZooError, match="cut off"):
        fetch(url)
    assert fetch(url).read_bytes() == BODY
    assert server.starts == pytest.approx([len(BODY) * share for share in (0, 1 / 2, 3 / 4, 7 / 8)], abs=2)
    assert kept() == [".bin", ".json"]


def test_the_start_of_a_file_that_has_changed_since_is_not_kept(server):
    server.resumes, changed = True, saved({"w": -torch.arange(1e6)})
    with pytest.raises(zoo.ZooError, match="cut off"):
        fetch(server.publish("/a.pt", BODY, *["cut"] * 3))
    assert fetch(server.publish("/a.pt", changed)).read_bytes() == changed


def test_a_repository_with_a_pinned_digest_pins_its_revision():
    pinned = [s for name in zoo.names() for s in zoo.record(name).weights if s.repo and s.sha256]
    assert len(pinned) >= 6 and all(len(source.revision) == 40 for source in pinned)
