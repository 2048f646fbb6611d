"""The file that `audit` writes poses the same task as the data that it was made from."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from riskzoo.evaluate.data.load import load_images
from riskzoo.evaluate.data.task import load_task
from support.scenes import scene

pytestmark = pytest.mark.filterwarnings("ignore:No label is marked")


@pytest.fixture
def given(tmp_path, monkeypatch):
    """A label file without a split. Each patient has two photos, and one column has a name of audit's."""
    monkeypatch.chdir(tmp_path)
    Path("photos").mkdir()
    rows = np.arange(48)
    names = [f"photos/{chr(97 + row % 26)}{chr(97 + row // 26)}.png" for row in rows]
    for row, name in enumerate(names):
        scene(row, (48, 36)).save(name)
    table = pd.DataFrame({"file": names, "dx": np.array(["ill", "well"])[rows // 2 % 2]})
    table = table.assign(patient=[f"p{row // 2:02}" for row in rows], score=rows / 8, note="=see, above")
    table.to_csv("labels.csv", index=False)
    return table


def audited(cli, data, output, *flags):
    done = cli("audit", "init_rn18@8", "--data", data, "--output", output, *flags)
    assert done.status == 0, done.err
    return pd.read_csv(output)


def posed(data, **options):
    """Each file's split and label, and the files that belong together."""
    task = load_task(data, **options)
    rows, groups = {}, {}
    for split, images in task.splits.items():
        files = [Path(images.source.files[row]).resolve() for row in images.rows]
        rows |= {file: (split, label) for file, label in zip(files, images.labels, strict=True)}
        for file, group in zip(files, files if images.groups is None else images.groups, strict=True):
            groups.setdefault(group, set()).add(file)
    return rows, set(map(frozenset, groups.values()))


def test_the_other_columns_are_kept_and_no_split_is_invented(given, cli):
    table = audited(cli, "labels.csv", "audit.csv").set_index("path").loc[given["file"]]
    assert "split" not in table and table["label"].tolist() == given["dx"].tolist()
    assert table["patient"].tolist() == given["patient"].tolist()
    assert table["your score"].tolist() == given["score"].tolist() and table["score"].between(0, 1).all()
    assert set(load_images("audit.csv")["train"].columns["note"]) == {"=see, above"}
    assert list(audited(cli, "audit.csv", "again.csv")) == ["path", *table]


@pytest.mark.parametrize("groups", [None, "patient", "none"])
def test_it_poses_the_same_task(given, cli, groups):
    Path("review").mkdir()
    audited(cli, "labels.csv", "review/audit.csv", *(["--group", groups] if groups else []))
    rows, together = posed("review/audit.csv", groups=groups)
    assert (rows, together) == posed("labels.csv", groups=groups)
    assert len(together) == (48 if groups == "none" else 24)


def test_a_split_of_the_data_is_kept(given, cli):
    given.assign(subset=np.repeat(["train", "valid", "test"], [32, 8, 8])).to_csv("labels.csv", index=False)
    table = audited(cli, "labels.csv", "audit.csv")
    assert table["split"].value_counts().to_dict() == {"train": 32, "val": 8, "test": 8}
    assert posed("audit.csv") == posed("labels.csv")


def test_its_findings_are_neither_ids_nor_labels(given):
    """A weak encoder's suggestions among many classes recur just as ids do."""
    plain = given[["file", "dx"]].set_axis(["path", "label"], axis=1)
    plain.to_csv("plain.csv", index=False)
    findings = plain.assign(
        problem="", score=given["score"] / 8, suspect=np.arange(48) % 3 == 0, suggested=given["patient"],
        copy_of="", related_to=np.repeat(given["file"][::2].to_numpy(), 2), distance=0.5, outlier=False,
    )  # fmt: skip
    findings.to_csv("audit.csv", index=False)
    assert posed("audit.csv") == posed("plain.csv")
    findings.drop(columns="label").to_csv("unlabelled.csv", index=False)
    unlabelled = load_images("unlabelled.csv")["train"]
    assert (unlabelled.labels, unlabelled.label_candidates) == (None, ())
    asked = load_images("audit.csv", label_column="suggested")["train"]
    assert asked.labels.tolist() == given["patient"].tolist()
