"""The real Slurm that tests/slurm.sh runs on loopback."""

import contextlib
import json
import os
import subprocess
import tempfile
from pathlib import Path

from harness import ROOT, wait_until

AS_ROOT = ["sudo"] if os.geteuid() else []


class Cluster:
    def __init__(self, folder):
        self.folder, self.conf = Path(folder), f"{folder}/slurm.conf"

    def __call__(self, *command, check=False):
        """Runs one of Slurm's commands as root, and gives its output."""
        words = [*AS_ROOT, "env", f"SLURM_CONF={self.conf}", *command]
        return subprocess.run(words, capture_output=True, text=True, check=check).stdout.strip()

    def wait_until_idle(self):
        wait_until(lambda: self("sinfo", "-pmain", "-ho%T") == "idle")

    def clear(self):
        if jobs := self("squeue", "-ho%F").split():
            self("scancel", *jobs)
        wait_until(lambda: not self("squeue", "-h"))

    @contextlib.contextmanager
    def stopped(self):
        """The controller is down within this."""
        pid = (self.folder / "slurmctld.pid").read_text().strip()
        (self.folder / "outage").touch()
        self("scontrol", "shutdown", "slurmctld", check=True)
        wait_until(lambda: not os.path.exists(f"/proc/{pid}"))
        try:
            yield
        finally:
            (self.folder / "outage").unlink()
            wait_until(lambda: "UP" in self("scontrol", "ping"))


@contextlib.contextmanager
def running(port, extra="", accounts=""):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.chmod(folder, 0o755)
        cluster = Cluster(folder)
        (cluster.folder / "extra.conf").write_text(extra)
        if accounts:
            (cluster.folder / "accounts").write_text(accounts)
        daemons = subprocess.Popen([*AS_ROOT, ROOT / "tests/slurm.sh", folder, str(port)])
        try:
            wait_until((cluster.folder / "slurmctld.pid").exists)
            cluster.wait_until_idle()
            yield cluster
        finally:
            daemons.terminate()
            daemons.wait()


def puppets(tool, **jobs):
    """Writes a suite. Each job has its settings, and under "puppet" those of its one variant."""
    text = {
        name: {"variants": tool.puppet(**own.pop("puppet", {}))} | own for name, own in jobs.items()
    }
    defaults = {"launches": 1, "warmup": 0, "runs": 1}
    return tool.write("it's.yaml", json.dumps({"defaults": defaults, "jobs": text}))
