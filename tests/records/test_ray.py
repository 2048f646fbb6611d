"""Jobs on a real Ray cluster of two nodes, both on this machine."""

import importlib.util
import json
import os
import shutil
import signal
import threading
import time
import warnings
from contextlib import suppress

import numpy as np
import psutil
import pytest
import torch

from riskzoo.evaluate import InputError, extract_features
from riskzoo.evaluate.features.jobs import job_resources, run_jobs
from support.images import digits, write_folder, write_splits

NAMES = ("init_rn18@16", "init_rn18@20", "init_rn18@24")


@pytest.fixture(scope="module")
def address():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # Binds Ray to the loopback address.
        import ray
        from ray.cluster_utils import Cluster

        cluster, threads = Cluster(), torch.get_num_threads()
        for _ in range(2):
            cluster.add_node(
                num_cpus=1,
                num_gpus=0,
                object_store_memory=100 << 20,
                node_ip_address="127.0.0.1",
                include_dashboard=False,
            )
        torch.set_num_threads(1)
        yield cluster.address
        torch.set_num_threads(threads)
        ray.shutdown()
        cluster.shutdown()


@pytest.mark.slow
def test_both_nodes_work_and_a_killed_worker_loses_nothing(address, tmp_path):
    def work(job):
        import ray

        if job == 2 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        warnings.warn(f"job {job} says so", stacklevel=1)
        time.sleep(2)
        return 6 // job, ray.get_runtime_context().get_node_id()

    with pytest.warns(UserWarning, match="job . says so"):
        results = dict(run_jobs(work, range(4), ray=address))
    assert isinstance(results.pop(0), ZeroDivisionError)
    assert {job: value for job, (value, _) in results.items()} == {1: 6, 2: 3, 3: 2}
    assert (tmp_path / "killed").exists()
    assert len({node for _, node in results.values()}) == 2


@pytest.mark.slow
def test_records_equal_those_made_here_through_a_kill_a_failure_and_a_restart(address, cli, tmp_path, cache):
    def regenerate(root, *args):
        options = ["--data", tmp_path / "photos", "--dataset", "digits", "--budgets", 3, "--view-images", 4]
        done = cli("regenerate", *args, *options, "--root", tmp_path / root, "--device", "cpu", "--json")
        return done.status, {row["encoder"]: row["status"] for row in json.loads(done.out)}

    def kill_the_first_worker_that_extracts():
        # Ray's workers run at a low priority, so a loop that never rests would starve them.
        while not killed and not finished.wait(0.05):
            for child in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    if not killed and any(str(cache) in file.path for file in child.open_files()):
                        child.kill()
                        killed.append(child.pid)

    write_splits(tmp_path / "photos", train=60)
    killed, finished = [], threading.Event()
    (killer := threading.Thread(target=kill_the_first_worker_that_extracts, daemon=True)).start()
    outcome = regenerate("ray", *NAMES[:2], "init_rn18:nothing", "--ray", address)
    finished.set()
    killer.join()
    assert killed
    assert outcome == (2, dict.fromkeys(NAMES[:2], "written") | {"init_rn18:nothing": "failed"})
    assert regenerate("ray", *NAMES, "--ray", address) == (
        0,
        dict.fromkeys(NAMES[:2], "up to date") | {NAMES[2]: "written"},
    )
    shutil.rmtree(cache)
    regenerate("here", *NAMES)
    here, there = (
        {file.name: file.read_bytes() for file in (tmp_path / root).rglob("*.yaml")}
        for root in ("here", "ray")
    )
    assert len(here) == 3
    assert here == there


@pytest.mark.slow
@pytest.mark.parametrize("command", ["decompose", "select"])
def test_other_commands_give_the_same_figures(address, cli, tmp_path, cache, command):
    args = command, *NAMES[:2], "--data", write_splits(tmp_path), "--device", "cpu", "--json"
    there = cli(*args, "--ray", address)
    shutil.rmtree(cache)
    here = cli(*args)
    figures = ([row | {"images_per_second": None} for row in json.loads(done.out)] for done in (there, here))
    assert there.status == 0 and next(figures) == next(figures)


def test_a_job_takes_one_gpu_or_the_smallest_node():
    def nodes(*sizes):
        return [
            {"Alive": True, "Resources": {"CPU": float(cores), "GPU": float(gpus)}} for cores, gpus in sizes
        ]

    assert job_resources(nodes((0, 0), (16, 0), (8, 0))) == {"num_cpus": 8}
    assert job_resources(nodes((4, 0), (64, 8), (12, 1))) == {"num_gpus": 1, "num_cpus": 8}


def test_without_ray_the_install_command_is_named(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"pip install '.\[ray\]'"):
        list(run_jobs(abs, [1], ray="auto"))


@pytest.mark.slow
def test_two_nodes_share_one_encoders_images_and_a_kill_costs_one_share(address, tmp_path, cache):
    photos, options = write_folder(tmp_path / "photos", digits(4, 20)), {"precision": "fp32", "batch_size": 4}

    def encoder(images):
        import ray

        if ray.is_initialized() and ray.get_runtime_context().get_task_id():
            with (log := tmp_path / "log").open("a") as file:
                print(ray.get_runtime_context().get_node_id(), file=file)
            if len(log.read_text().split()) >= 6 and not (tmp_path / "killed").exists():
                (tmp_path / "killed").touch()
                os.kill(os.getpid(), signal.SIGKILL)
            time.sleep(1)
        return images.cumsum(-1).flatten(1)

    there = extract_features(encoder, photos, ray=address, **options)["train"].values
    here = extract_features(encoder, photos, cache=False, **options)["train"].values
    np.testing.assert_array_equal(there, here)
    batches = (tmp_path / "log").read_text().split()
    assert (len(set(batches)), len(batches)) == (2, 80 // 4 + 1)
