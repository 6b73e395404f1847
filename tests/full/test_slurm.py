"""`suite --slurm` as an ordinary user, on a real Slurm with the limits that sites set."""

import os
import pwd
import re
import select
import shutil
import signal
import tempfile
from pathlib import Path

import pytest
from harness import ROOT, SANITIZED, Tool, wait_until
from slurm_cluster import puppets, running

USER = pwd.getpwuid(os.geteuid()) if os.geteuid() else pwd.getpwnam("nobody")
SITE = """\
MessageTimeout=5
MaxArraySize=3
NodeName=off NodeAddr=127.0.0.1 Port=16832 RealMemory=100 Features=old,big Gres=card:a:4 State=DRAIN
PartitionName=mixed Nodes=node,off
PartitionName=hidden Nodes=node Hidden=YES
PartitionName=forced Nodes=node OverSubscribe=FORCE:2
PartitionName=single Nodes=node OverSubscribe=FORCE:1
PartitionName=brief Nodes=node DefaultTime=1 MaxTime=90
PartitionName=wide Nodes=node,off MinNodes=2
PartitionName=staff Nodes=node RootOnly=YES
PartitionName=retired Nodes=node State=INACTIVE
PartitionName=paused Nodes=node State=DOWN
"""
ACCOUNTS = f"""\
add account lab,two,zero
add user {USER.pw_name} account=lab
add user {USER.pw_name} account=two MaxSubmitJobs=2
add user {USER.pw_name} account=zero MaxSubmitJobs=0
"""
ENDLESS = {"load_ms": 100000, "journal": "journal"}


class UsersTool(Tool):
    def start(self, *arguments, **options):
        if not os.geteuid():
            options |= {"user": USER.pw_uid, "group": USER.pw_gid, "extra_groups": []}
        return super().start(*arguments, **options)

    def submit(self, suite, *flags, **options):
        return self.start("suite", suite, "--slurm", "--json", self.saved, *flags, **options)

    def wrap(self, program, script):
        """Puts a script before one of Slurm's commands, which is $real in it, to inject a fault."""
        text = f"#!/bin/sh\ncd {self.folder}\nreal={shutil.which(program)}\n{script}\n"
        (self.folder / self.write(f"bin/{program}", text)).chmod(0o755)


@pytest.fixture(scope="module")
def cluster():
    with running(16827, SITE, ACCOUNTS) as started:
        yield started


@pytest.fixture(scope="module")
def public_build():
    """A copy that the user can read, wherever the repository is."""
    with tempfile.TemporaryDirectory() as folder:
        build = Path(folder)
        build.chmod(0o755)
        shutil.copytree(SANITIZED / "libexec", build / "libexec")
        (build / "tests").mkdir()
        shutil.copy(SANITIZED / "inferlap", build)
        shutil.copy(SANITIZED / "tests/puppet.so", build / "tests")
        shutil.copy(ROOT / "tests/runtime-leaks.txt", build)
        yield build


@pytest.fixture
def user(cluster, public_build):
    with tempfile.TemporaryDirectory() as folder:
        tool = UsersTool(public_build, Path(folder))
        for path in (tool.folder, tool.scratch):
            os.chown(path, USER.pw_uid, USER.pw_gid)
        tool.env |= {
            "SLURM_CONF": cluster.conf,
            "PATH": f"{folder}/bin:{os.defpath}",
            "HOME": folder,
            "XDG_CACHE_HOME": folder,
            "LSAN_OPTIONS": f"suppressions={public_build}/runtime-leaks.txt",
        }
        yield tool
        cluster.clear()


def statuses(outcome):
    return [job["status"] for job in outcome.result["jobs"]]


def sizes(outcome):
    return [int(size) for size in re.findall(r"submitted .*, with (\d+) job", outcome.err)]


def read_until(process, text):
    """Byte by byte, so that the rest is left for `finish`."""
    said = b""
    while text.encode() not in said:
        assert select.select([process.stderr], [], [], 120)[0], said.decode()
        byte = os.read(process.stderr.fileno(), 1)
        assert byte, said.decode()
        said += byte


FILTERS = {"SQUEUE_USERS": "root", "SQUEUE_PARTITION": "lab", "SCANCEL_PARTITION": "lab"}


@pytest.mark.parametrize(("partition", "env"), [("hidden", {}), ("main", FILTERS)])
def test_live_tasks_are_seen_and_cancelled(user, cluster, partition, env):
    user.env |= env
    suite = puppets(user, a={"puppet": ENDLESS, "partition": partition})
    process = user.submit(suite)
    read_until(process, "a: running as")
    assert cluster("squeue", "-ho%u") == USER.pw_name != "root"
    assert "still has 1 task in Slurm" in user.refuses("suite", suite, "--slurm")
    process.send_signal(signal.SIGINT)
    assert statuses(user.finish(process, 130)) == ["cancelled"]
    assert not cluster("squeue", "-h", "--states=RUNNING")


def test_sbatchs_variables_neither_block_it_nor_move_the_logs(user):
    ours = {"SBATCH_WAIT": "1", "SBATCH_ERROR": "/dev/null", "SBATCH_INPUT": "/absent"}
    suite = puppets(user, a={"puppet": {"fault": "crash", "at": "load"}}, b={})
    outcome = user.finish(user.submit(suite, "--out=out", env=ours | {"SBATCH_DEBUG": "1"}), 3)
    assert statuses(outcome) == ["failed", "ok"]
    assert all(f"warning: {name} is ignored" in outcome.err for name in ours)
    [log] = (user.folder / "out/slurm").glob("*_0.log")
    assert "SIGSEGV" in log.read_text()


def test_a_task_that_measured_something_else_is_pointed_out(user):
    user.env |= {"SBATCH_EXPORT": "ASAN_OPTIONS", "INFERLAP_PARAM": "slow_calls=1"}
    outcome = user("suite", puppets(user, a={}), "--slurm")
    first, second = (w["message"] for w in outcome.result["warnings"])
    assert "SBATCH_EXPORT keeps" in first and "'a' ran with other settings" in second


def test_a_node_that_is_shared_by_force_is_warned_of(user):
    suite = puppets(user, a={"partition": "forced"}, b={"partition": "single"})
    outcome = user("suite", suite, "--slurm")
    assert "'forced' has OverSubscribe=FORCE:2" in outcome.warnings["shared_node"]
    assert "'single'" not in outcome.err
    kept = [job["result"]["warnings"] for job in user("suite", suite).result["jobs"]]
    assert [any(w["code"] == "shared_node" for w in own) for own in kept] == [True, False]
    env = {"SBATCH_PARTITION": "main,forced"}
    planned = user("suite", puppets(user, c={}), "--slurm", "--dry-run", env=env)
    assert "shared_node" in planned.warnings


def test_an_array_is_split_at_max_array_size(user):
    outcome = user("suite", puppets(user, a={}, b={}, c={}, d={}), "--slurm")
    assert (statuses(outcome), sizes(outcome)) == (["ok"] * 4, [2, 2])


@pytest.mark.parametrize(
    ("limit", "kind"),
    [
        ("SchedulerParameters=sched_interval=1,max_array_tasks=1", "array"),
        ("MaxArraySize=0", "task"),
    ],
)
def test_other_limits_on_arrays_are_met(user, limit, kind):
    with running(16837, limit) as strict:
        # As if it were submitted from within another array's task.
        env = {"SLURM_CONF": strict.conf, "SLURM_ARRAY_TASK_ID": "7"}
        outcome = user("suite", puppets(user, a={}, b={}), "--slurm", env=env)
    assert statuses(outcome) == ["ok"] * 2 and outcome.err.count(f"submitted {kind}") == 2


def test_jobs_beyond_the_submit_limit_follow_as_there_is_room(user):
    suite = puppets(user, a={"puppet": {"load_ms": 500}}, b={}, c={})
    outcome = user("suite", suite, "--slurm", env={"SBATCH_ACCOUNT": "two"})
    assert (statuses(outcome), sizes(outcome)) == (["ok"] * 3, [2, 1])
    outcome = user("suite", suite, "--slurm", "--redo", env={"SBATCH_ACCOUNT": "zero"}, code=3)
    assert all("MaxSubmitJob" in job["error"] for job in outcome.result["jobs"])


@pytest.mark.parametrize("out", ["100%j %a", "back\\slash"])
def test_the_results_path_is_taken_as_it_is(user, out):
    assert statuses(user("suite", puppets(user, a={}), "--slurm", "--out", out)) == ["ok"]
    [log] = (user.folder / out / "slurm").glob("*_0.log")
    assert "a: ok" in log.read_text()


@pytest.mark.parametrize(
    ("needs", "env", "said"),
    [
        ({"gres": "card:2"}, {}, "b: no node of the partition 'main' can run a job with --gres"),
        ({"constraint": "old"}, {}, "no node of"),
        ({"partition": "mixed", "gres": "card:5"}, {}, "no node of"),
        ({"partition": "mixed", "gres": "card:b:2"}, {}, "no node of"),
        ({"partition": "mixed", "constraint": "old&fast"}, {}, "no node of"),
        ({"partition": "mixed"}, {"SBATCH_MEM_PER_NODE": "1G"}, "no node of"),
        ({"partition": "wide"}, {}, "no node of"),
        ({}, {"SBATCH_GRES": "card:2"}, "no node of"),
        ({}, {"SBATCH_THREADS_PER_CORE": "64"}, "no node of"),
        ({"partition": "staff"}, {}, "permission denied"),
        ({"partition": "retired"}, {}, "inactive or drain"),
        ({"partition": "brief"}, {"SBATCH_TIMELIMIT": "1:30:01"}, "more than the 90 min"),
        ({"partition": "brief"}, {"SBATCH_TIMELIMIT": "0-2"}, "more than the 90 min"),
    ],
)
def test_a_dry_run_refuses_what_no_node_can_meet(user, needs, env, said):
    assert said in user.refuses("suite", puppets(user, b=needs), "--slurm", "--dry-run", env=env)


@pytest.mark.parametrize(
    ("needs", "env", "codes"),
    [
        ({"partition": "mixed", "gres": "card:a:4"}, {}, ["no_node_now"]),
        ({"partition": "mixed", "gres": "card:2", "constraint": "old&big"}, {}, ["no_node_now"]),
        ({"partition": "mixed"}, {"SBATCH_MEM_PER_NODE": "100"}, ["no_node_now"]),
        ({"partition": "brief", "time": "2min"}, {}, ["time_limit"]),
        ({"partition": "brief", "time": "2min"}, {"SBATCH_TIMELIMIT": "89:30"}, []),
    ],
)
def test_a_dry_run_accepts_what_may_yet_run(user, needs, env, codes):
    suite = puppets(user, b=needs)
    result = user("suite", suite, "--slurm", "--dry-run", env=env).result
    assert [warning["code"] for warning in result.get("warnings", [])] == codes


def test_a_reserved_node_is_waited_for(user, cluster):
    reservation = "Reservation=later", "StartTime=now+1hour", "Duration=infinite", "Nodes=node"
    cluster("scontrol", "create", *reservation, "Users=root", check=True)
    try:
        outcome = user("suite", puppets(user, a={}), "--slurm", "--dry-run")
    finally:
        cluster("scontrol", "delete", reservation[0], check=True)
    assert list(outcome.warnings) == ["no_node_now"]


def test_it_says_why_a_task_waits(user):
    process = user.submit(puppets(user, a={"partition": "paused"}))
    read_until(process, "(PartitionDown)")
    process.send_signal(signal.SIGINT)
    assert statuses(user.finish(process, 130)) == ["cancelled"]


def test_a_task_that_is_requeued_and_held_is_not_lost_or_submitted_again(user, cluster):
    suite = puppets(user, a={"puppet": ENDLESS})
    process = user.submit(suite, "--out=out")
    read_until(process, "a: running as")
    wait_until(user.journal)
    task = cluster("squeue", "-ho%i")
    cluster("scontrol", "requeuehold", "State=SpecialExit", task, check=True)
    wait_until(lambda: cluster("squeue", "-ho%T") == "SPECIAL_EXIT")
    assert "still has 1 task" in user.refuses("suite", suite, "--slurm", "--out=out")
    puppets(user, a={})
    cluster("scontrol", "release", task, check=True)
    cluster("scontrol", "update", f"JobId={task}", "StartTime=now", check=True)
    assert statuses(user.finish(process, 0)) == ["ok"]
    assert (user.folder / f"out/slurm/{task}.log").read_text().count("[1/1] a") == 2


def test_tasks_on_another_cluster_are_followed_there(user, cluster):
    user.env["SLURM_CONF"] = str(cluster.folder / "front/slurm.conf")
    suite = puppets(user, a={}, b={"puppet": ENDLESS})
    process = user.submit(suite, env={"SBATCH_CLUSTERS": "test"})
    read_until(process, "b: running as")
    assert "scancel --clusters test" in user.refuses("suite", suite)
    process.send_signal(signal.SIGINT)
    assert statuses(user.finish(process, 130)) == ["ok", "cancelled"]
    assert not cluster("squeue", "-h", "--states=RUNNING")


def test_a_controller_that_is_down_for_a_while_loses_nothing(user, cluster):
    process = user.submit(puppets(user, a={"partition": "paused"}))
    read_until(process, "submitted array")
    with cluster.stopped():
        read_until(process, "asking again")
    cluster("scontrol", "update", f"JobId={cluster('squeue', '-ho%F')}", "Partition=main")
    assert statuses(user.finish(process, 0)) == ["ok"]


def test_nothing_is_submitted_while_the_queue_cannot_be_read(user, cluster):
    user.write("out/slurm/array-1.sh", "")
    for path in ("out", "out/slurm"):
        os.chown(user.folder / path, USER.pw_uid, USER.pw_gid)
    user.wrap("squeue", "echo 'Socket timed out on send/recv operation'; exit 1")
    said = user.refuses("suite", puppets(user, a={}), "--slurm", "--out=out")
    assert "cannot tell whether an earlier run" in said and not cluster("squeue", "-h")


@pytest.mark.parametrize(
    ("first", "said"),
    [
        ('$real "$@" >/dev/null', "Socket timed out on send/recv operation"),
        (":", "Socket timed out on send/recv operation"),
        (":", "Resource temporarily unavailable"),
    ],
)
def test_a_job_runs_once_whether_or_not_a_troubled_controller_took_it(user, first, said):
    user.wrap(
        "sbatch",
        f"""case "$*" in *--test-only*) exec $real "$@" ;; esac
        [ -e failed ] && exec $real "$@"
        touch failed; {first}; echo 'sbatch: error: Batch job submission failed: {said}'; exit 1""",
    )
    outcome = user("suite", puppets(user, a={}), "--slurm", "--out=out")
    assert statuses(outcome) == ["ok"] and (user.folder / "failed").exists()
    assert len(list((user.folder / "out/slurm").glob("*.log"))) == 1


def test_the_result_of_a_failed_gate_may_come_late_over_a_shared_file_system(user):
    user.wrap(
        "squeue",
        """$real "$@" >listed || exit
        if [ -e late ]; then cp late out/jobs/a.json
        elif grep -q FAILED listed; then mv out/jobs/a.json late; fi
        cat listed""",
    )
    suite = puppets(user, a={"limit": {"median": "1us"}, "launches": 4, "runs": 20})
    assert statuses(user("suite", suite, "--slurm", "--out=out", code=1)) == ["slower"]
    assert (user.folder / "late").exists()
