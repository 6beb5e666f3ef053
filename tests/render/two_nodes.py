"""Starts a Ray cluster of two nodes, learns and generates on it, and kills one node midway.

Run it in network and process namespaces of its own: Ray then reaches nothing else, and ends with this script.
"""

import importlib
import json
import os
import secrets
import subprocess
import sys
import time
from pathlib import Path

import lts_backend as lts

HOST = "10.0.0.1"  # within this namespace; Ray takes no loopback address for a cluster of several nodes
ADDRESS = f"{HOST}:6390"
folder, experiment, count = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3])
os.environ |= {"RAY_USAGE_STATS_ENABLED": "0", "HF_HUB_OFFLINE": "1"}
os.environ |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex()}
subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
subprocess.run(["ip", "address", "add", HOST, "dev", "lo"], check=True)
subprocess.run(["ip", "route", "add", "default", "dev", "lo", "src", HOST], check=True)
subprocess.run(["mount", "-t", "tmpfs", "none", scratch := "/mnt"], check=True)


def node(name, *options):
    """With an empty folder in place of the driver's assets, and temporary files of its own."""
    Path(scratch, name).mkdir()
    start = [Path(sys.executable).with_name("ray"), "start", "--block", "--num-cpus=1", "--disable-usage-stats"]
    hiding = ["sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', folder / "assets"]
    return subprocess.Popen(
        [
            "unshare",
            "--pid",
            "--kill-child",
            "--mount-proc",
            *hiding,
            *start,
            "--object-store-memory=100000000",
            *options,
        ],
        env=os.environ | {"TMPDIR": f"{scratch}/{name}"},
        stdout=subprocess.DEVNULL,
    )


node("head", "--head", "--port=6390", "--include-dashboard=false", f"--temp-dir={scratch}/ray")
second = node("second", f"--address={ADDRESS}")
ray = importlib.import_module("ray")  # it reads its environment on import
ray.init(ADDRESS)
while len(ray.nodes()) < 2:
    assert second.poll() is None
    time.sleep(0.2)
ray.shutdown()

cluster, found = lts.Hardware(cluster=ADDRESS), {}
found["learned"] = lts.learn_grammar(experiment, folder / "run", budget=100, hardware=cluster)["cost"]["renderer"]


def kill_midway(activity, done):
    if done > 0.3 and list(Path(scratch).glob("second/lts-*/**/*.obj")) and second.poll() is None:
        second.kill()
        found["killed at"] = done


made = lts.generate(
    folder / "assets" / "grammar.yaml", count, folder / "cluster", depth=True, hardware=cluster, progress=kill_midway
)
found |= {"generated": made["renderer"], "left": [str(each) for each in Path(scratch).glob("head/lts-*")]}
print(json.dumps(found))
