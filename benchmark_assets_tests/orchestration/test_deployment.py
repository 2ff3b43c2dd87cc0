"""The daemon and the web server as two services, over two studies, one of which is built on Dask."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import dagster as dg
import requests
import yaml
from distributed import Client

import benchmark_assets
from benchmark_assets.orchestration.instance import SETTINGS
from benchmark_assets.orchestration.keys import STUDY_TAG
from benchmark_assets_tests.servers import dask_scheduler, dask_worker, eventually, free_port, is_listening, running
from benchmark_assets_tests.toy import Toy

PROGRAMS = Path(sys.executable).parent
ASSETS = "{ assetNodes { assetKey { path } assetMaterializations(limit: 9) { runId } } }"


def test_the_daemon_refreshes_two_studies_and_the_web_server_shows_both(tmp_path):
    toys = {name: Toy(tmp_path / name) for name in ("local", "on_dask")}
    ports, web_port = {name: free_port() for name in toys}, free_port()
    shutil.copy(SETTINGS, tmp_path)
    locations = [{"grpc_server": {"host": "127.0.0.1", "port": ports[name], "location_name": name}} for name in toys]
    (tmp_path / "workspace.yaml").write_text(yaml.safe_dump({"load_from": locations}))

    with ExitStack() as stack:

        def start(program, *arguments, **variables):
            environment = os.environ | {"DAGSTER_HOME": str(tmp_path), **variables}
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            stack.enter_context(running(PROGRAMS / program, *arguments, env=environment, cwd=tmp_path, **quiet))

        # Its databases are made first: processes that make them at once can fail.
        instance = stack.enter_context(dg.DagsterInstance.from_config(str(tmp_path)))
        instance.get_runs_count(), instance.all_asset_keys(), instance.all_instigator_state()
        scheduler, _ = stack.enter_context(dask_scheduler(tmp_path))
        stack.enter_context(dask_worker(scheduler, tmp_path, "--no-nanny"))
        for name, toy in toys.items():
            toy.save(name=name, settle_seconds=0)
            server = ["-m", "benchmark_assets.definitions", "--host", "127.0.0.1", "--port", ports[name]]
            workers = {"BENCHMARK_SCHEDULER": scheduler} if name == "on_dask" else {"BENCHMARK_WORKERS": "1"}
            start("dagster", "api", "grpc", *server, BENCHMARK_STUDY=str(toy.file), **workers)
        eventually(lambda: all(map(is_listening, ports.values())))
        start("dagster-daemon", "run", "-w", "workspace.yaml")
        start("dagster-webserver", "-w", "workspace.yaml", "--host", "127.0.0.1", "--port", web_port)

        eventually(lambda: sum(run.is_finished for run in instance.get_runs()) == 2 and is_listening(web_port), 300)

        runs = {run.tags[STUDY_TAG]: run for run in instance.get_runs()}
        nodes = requests.post(f"http://127.0.0.1:{web_port}/graphql", json={"query": ASSETS}).json()["data"]
        with Client(scheduler, set_as_default=False) as client:
            (n_jobs,) = client.run(lambda dask_worker: dask_worker.state.executed_count).values()

    shown = {tuple(node["assetKey"]["path"]): node["assetMaterializations"] for node in nodes["assetNodes"]}
    for name, toy in toys.items():
        assert runs[name].is_success and runs[name].tags["dagster/sensor_name"] == "input_files_changed"
        assert benchmark_assets.open(toy.out).provenance["run_id"] == runs[name].run_id
        assert shown[name, "results"] == [{"runId": runs[name].run_id}]
    assert n_jobs > 0
    assert toys["local"].results().drop_columns("experiment") == toys["on_dask"].results().drop_columns("experiment")
