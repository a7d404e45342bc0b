import csv
import json
import os
import runpy
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

from bigtheta.experiments import catalogue, sweep, workers
from bigtheta.numeric import extras

SCRIPT = Path(__file__).with_name("toy.py")
TOY = runpy.run_path(str(SCRIPT))["TOY"]


@pytest.fixture
def toy(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(catalogue, "builtin", lambda: {TOY.name: TOY})

    def run(*options, out="out"):
        workers = () if {"--jobs", "--scheduler"} & set(options) else ("--jobs", 1)
        return cli("experiment", TOY.name, "--out", tmp_path / out, *workers, *options)

    return run


def results(out):
    return {path.suffix: path.read_bytes() for path in out.glob("toy-sweep.*")}


def cells(out):
    return list(out.glob(".cells/*/*.json"))


def test_it_writes_four_files_and_text_stays_text(toy, tmp_path):
    run = toy("--full", "--seed", 3, "--the-label", "=λ+1")
    files = results(tmp_path / "out")
    assert (run.returncode, run.stdout) == (0, "5 rows\n")
    assert (files[".png"][1:4], files[".pdf"][1:4]) == (b"PNG", b"PDF")
    record = json.loads(files[".json"])
    assert record["parameters"] == {"T": "7", "the_label": "=λ+1", "data": "none"}
    assert [record[key] for key in ("format", "seed", "chosen", "observations")] == [1, 3, ["T"], ["5 rows"]]
    assert {"bigtheta", "numpy"} <= record["versions"].keys()
    rows = list(csv.DictReader(files[".csv"].decode("utf-8-sig").splitlines()))
    assert [(row["k"], row["label"], row["threads"]) for row in rows] == [(str(k), "'=λ+1", "1") for k in range(5)]
    assert float(rows[0]["y"]) < 0


def test_a_rerun_computes_only_what_is_lost_or_damaged(toy, tmp_path):
    toy()
    before = results(tmp_path / "out")
    lost, damaged, *_ = cells(tmp_path / "out")
    lost.unlink()
    damaged.write_text("[{")
    assert "3 of 5 cells kept" in toy("--T", "1.0").stderr
    assert "5 of 5 cells kept" in toy().stderr
    assert results(tmp_path / "out") == before


@pytest.mark.parametrize("change", ["parameter", "seed", "contents", "version"])
def test_another_sweep_neither_shares_cells_nor_overwrites(toy, tmp_path, monkeypatch, change):
    data = tmp_path / "data"
    data.write_text("1")
    toy("--data", data)
    before = results(tmp_path / "out")
    options = ["--data", data, *{"parameter": ["--T", 2], "seed": ["--seed", 1]}.get(change, [])]
    if change == "contents":
        data.write_text("2")
    if change == "version":
        monkeypatch.setattr(sweep, "version", lambda name: "99")
    refused = toy(*options)
    assert (refused.returncode, refused.stderr.count("\n"), "--force" in refused.stderr) == (2, 1, True)
    assert (results(tmp_path / "out"), len(cells(tmp_path / "out"))) == (before, 5)
    assert "0 of 5 cells kept" in toy(*options, "--force").stderr
    assert results(tmp_path / "out") != before


def test_cells_from_other_source_code_are_not_used(toy, monkeypatch):
    toy()
    monkeypatch.setattr("bigtheta.experiments.sweep.source", lambda: "edited")
    assert "0 of 5 cells kept" in toy("--force", "--jobs", 1).stderr


def test_edited_files_and_inputs_are_safe(toy, tmp_path):
    toy()
    (table := tmp_path / "out" / "toy-sweep.csv").write_text("mine")
    assert toy().returncode == toy("--data", table, "--force").returncode == 2
    assert table.read_text() == "mine"


def test_an_input_that_changes_meanwhile_stops_the_sweep(toy, tmp_path, monkeypatch):
    (data := tmp_path / "data").write_text("1")
    meddling = replace(TOY, compute=lambda values, cell, seed: [{"written": values["data"].write_text("22")}])
    monkeypatch.setattr(catalogue, "builtin", lambda: {TOY.name: meddling})
    assert "other input files" in toy("--data", data).stderr
    assert not cells(tmp_path / "out")


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_a_stopped_sweep_on_two_workers_resumes_to_the_result_of_one(toy, tmp_path, name):
    (gate := tmp_path / "gate").touch()
    with subprocess.Popen(
        [sys.executable, SCRIPT, "experiment", TOY.name, "--out", tmp_path / "out", "--jobs", "2"],
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"TOY_GATE": str(gate)},
        start_new_session=True,
    ) as process:
        try:
            while process.poll() is None and len(cells(tmp_path / "out")) < 2:
                time.sleep(0.05)
            os.killpg(process.pid, getattr(signal, name))
            errors = process.communicate(timeout=60)[1]  # it returns only when the workers too have closed the pipe
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    if name == "SIGINT":
        assert process.returncode == 130
        assert errors.splitlines()[-1].startswith("Interrupted")
        assert all("cells" in line for line in errors.splitlines() if line), errors
    assert "2 of 5 cells kept" in toy().stderr
    toy(out="whole")
    assert results(tmp_path / "out") == results(tmp_path / "whole")


@pytest.mark.parametrize("size", [1, 2])
def test_a_cluster_gives_the_same_files(toy, tmp_path, size):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=size,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},  # its health page, on a free port
        local_directory=tmp_path,
    ) as cluster:
        assert toy("--scheduler", cluster.scheduler_address).returncode == 0
        assert cluster.scheduler.n_tasks >= 5
    toy(out="local")
    assert results(tmp_path / "out") == results(tmp_path / "local")


def test_an_unreachable_scheduler_is_named(toy, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "PATIENCE", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        run = toy("--scheduler", f"tcp://127.0.0.1:{closed.getsockname()[1]}")
    assert run.returncode == 2
    assert "no Dask scheduler answers" in run.stderr.splitlines()[-1]


def test_a_missing_extra_gets_the_install_command(toy, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    monkeypatch.setattr(catalogue, "builtin", lambda: {TOY.name: replace(TOY, extras=["mnist", "network"])})
    run = toy()
    assert (run.returncode, run.stderr.count("\n")) == (2, 1)
    assert 'pip install ".[mnist,network]"' in run.stderr
    assert 'pip install ".[network]"' in toy("--data", SCRIPT).stderr


def test_the_list_the_help_and_the_defaults_of_every_experiment(cli):
    listing = cli("experiment").stdout
    for name, experiment in catalogue.builtin().items():
        assert name in listing
        text = cli("experiment", name, "--help").stdout
        assert all(f"--{parameter.name} X" in text for parameter in experiment.parameters)
        assert not {p.name for p in experiment.parameters} & {"out", "full", "seed", "jobs", "scheduler", "force"}
        for full in (False, True):
            values = sweep.Sweep.of(replace(experiment, extras=()), {}, full=full).values
            places = [sweep.digest(cell) for cell in workers.plain(experiment.cells(values))]
            assert len(set(places)) == len(places) > 0
