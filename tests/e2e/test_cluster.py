"""steps.launcher: cicc and ptxas run elsewhere, and here if that fails."""

import re
import socket
import subprocess
from pathlib import Path

import pytest
from sandbox import PROJECT, need
from scheduled import (
    OBSERVED,
    SLOW_KERNEL,
    TWO_TARGETS,
    compile_together,
    finish,
    most_at_once,
    report,
    sleepers,
    start_compile,
    started,
    suspend,
    wait_until,
    with_fake_steps,
)

ANCHOR = "int anchor;\n"  # without one such definition nvcc puts its process ID into symbols


def remote_steps(box):
    steps = [step for call in report(box)["compiles"] for step in call["steps"]]
    return sorted(f"{step['step']} {step['target']}" for step in steps if step["remote"])


@pytest.fixture
def fake(box):
    with_fake_steps(box, cores=1)
    box.script("tools/cicc", f'{OBSERVED}\n[ -n "$SKIP" ] || touch "$4"')
    return box


def launch_with(box, launcher, jobs=64):
    box.policy(f"steps: {{launcher: {launcher}, jobs: {jobs}, directory: {box.root / 'shared'}}}")


def test_the_launchers_jobs_are_shared_by_all_calls_and_take_no_core(fake):
    launch_with(fake, "[env]", jobs=3)
    calls = [start_compile(fake, name, UNTIL="go", TARGETS="80 90") for name in "ab"]
    wait_until(lambda: len(started(fake)) == 3 and sleepers(fake))
    fake.write("go", "")
    assert finish(calls) == ""
    assert most_at_once(fake) == 3 and len(remote_steps(fake)) == 4
    assert list((fake.root / "shared").iterdir()) == []


def test_the_launchers_words_stay_as_they_are_and_it_gets_no_input(fake):
    fake.script("launch", 'printf "<%s>" "$1" "$2" "$3" "$(cat)" > seen; shift 3; exec "$@"')
    launch_with(fake, r"""[./launch, "a b\t$HOME", "", '\n']""")
    with fake.write("input", "text").open() as text:
        fake.run("nvcc -c a.cu", stdin=text)
    assert (fake.work / "seen").read_text() == "<a b\t$HOME><><\\n><>"


@pytest.mark.parametrize(
    ("launcher", "cause"),
    [
        ("[sh, -c, 'echo node $$ is down >&2; exit 1']", r"sh failed \(node \d+ is down\)"),
        ("[no-such-launcher]", "cannot run 'no-such-launcher'"),
        ("[env, SKIP=1]", "no file came back to .*/shared"),
    ],
)
def test_steps_run_here_with_one_note_if_the_launcher_fails(fake, launcher, cause):
    launch_with(fake, launcher)
    result = fake.run("nvcc-shim run -- sh -c 'nvcc -c a.cu && nvcc -c b.cu'", env={"TARGETS": "80 90"})
    warning, summary = result.stderr.splitlines()
    assert re.search(cause, warning) and warning.endswith("so steps ran on this machine instead")
    assert summary.startswith("nvcc-shim: 2 compiles") and remote_steps(fake) == []


def test_an_error_in_the_source_is_shown_once_and_not_blamed_on_the_launcher(fake):
    launch_with(fake, "[env]")
    assert finish([start_compile(fake, "a", FIRST="echo misspelt >&2; exit 2")], status=2) == "misspelt\n"


def test_a_directory_that_cannot_be_made_keeps_the_steps_here(fake):
    fake.policy("steps: {launcher: [env], directory: /dev/null/shared}")
    assert "all steps run on this machine" in compile_together(fake, "a")
    assert remote_steps(fake) == []


def test_a_directory_that_nvcc_would_split_is_refused(fake):
    fake.policy("steps: {launcher: [env], directory: /shared/my files}")
    assert re.search(r"policy.yaml:1: .*'/shared/my files' will not do", fake.run("nvcc -c a.cu", status=2).stderr)


@pytest.mark.slow
@pytest.mark.parametrize("options", ["", "-lineinfo"])
def test_a_launcher_in_another_directory_gives_the_same_code(each, options):
    each.write("k.cu", ANCHOR + SLOW_KERNEL)
    launch_with(each, "[env, -C, /]")
    assert each.run(f"nvcc -fatbin k.cu -arch=sm_80 {options} -o remote").stderr == ""
    each.stock(f"-fatbin k.cu -arch=sm_80 {options} -o local")
    assert remote_steps(each) == ["cicc 80", "ptxas 80"]
    assert (each.work / "remote").read_bytes() == (each.work / "local").read_bytes()


SLURM_CONF = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
AuthType=auth/none
CredType=cred/none
MpiDefault=none
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SlurmdParameters=config_overrides
SlurmUser=root
SlurmdTimeout=10
MessageTimeout=5
StateSaveLocation={folder}
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/%n.pid
SlurmdSpoolDir={folder}/%n
NodeName=one NodeHostname={host} NodeAddr=127.0.0.1 Port=17001 CPUs={cpus} RealMemory=9000
NodeName=two NodeHostname={host} NodeAddr=127.0.0.1 Port=17002 CPUs={cpus} RealMemory=9000
PartitionName=all Nodes=one,two Default=YES State=UP
"""


class Slurm:
    """Two nodes. They ask for no credentials, so they get a network of their own, which has only loopback."""

    def __init__(self, box, cpus):
        self.box, self.folder = box, box.root / "slurm"
        self.folder.mkdir()
        box.env["SLURM_CONF"] = self.folder / "slurm.conf"
        host = socket.gethostname().split(".")[0]
        box.env["SLURM_CONF"].write_text(SLURM_CONF.format(host=host, folder=self.folder, cpus=cpus))
        slurmd, ip = need("slurmd"), need("ip")
        # getaddrinfo finds nothing on a machine whose only address is 127.0.0.1.
        script = f"""{ip} link set lo up && {ip} address add 127.0.0.2/8 dev lo && echo ready || exit
            exec > log 2>&1; {need("slurmctld")} -D & {slurmd} -D -N one & {slurmd} -D -N two & wait"""
        # All that runs in there ends with its first process.
        private = [need("unshare"), "--net", "--pid", "--mount-proc", "--kill-child", "sh", "-c", script]
        self.daemons = box.start(private, cwd=self.folder, stderr=subprocess.STDOUT)
        self.prefix = f"{need('nsenter')} --net=/proc/{self.daemons.pid}/ns/net"

    def stop(self):
        self.daemons.kill()
        self.daemons.communicate()

    def wait_until_ready(self):
        if self.daemons.stdout.readline() != "ready\n":
            pytest.skip("needs to make namespaces, as root can")
        wait_until(lambda: self.run("sinfo -hN -o %t", status=None).stdout.split() == ["idle", "idle"])

    def run(self, command, **options):
        return self.box.run(f"{self.prefix} {command}", timeout=200, **options)


@pytest.fixture
def slurm(box, request):
    cluster = Slurm(box, cpus=getattr(request, "param", 1))
    try:
        cluster.wait_until_ready()
        yield cluster
    finally:
        cluster.stop()


def follow_the_recipe(box):
    """Writes the manual's policy, and gives its command."""
    manual = (PROJECT / "docs/speed.md").read_text().split("## On a Slurm cluster")[1]
    policy, command = (re.search(f"```{kind}\n(.*?)```", manual, re.DOTALL)[1] for kind in ("yaml", "sh"))
    box.write("slurm.yaml", policy.replace("/shared/tmp", str(box.root / "shared")))
    box.write("k.cu", ANCHOR + SLOW_KERNEL)
    box.write("Makefile", f"k.o:\n\tnvcc -c k.cu -o k.o {TWO_TARGETS}\n")
    return command


def device_code(box, name):
    box.run(f"{need('objcopy')} -O binary -j .nv_fatbin {name} fatbin")
    return (box.work / "fatbin").read_bytes()


@pytest.mark.slow
def test_the_manuals_recipe_builds_on_both_nodes_what_this_machine_would(slurm):
    box = slurm.box
    result = slurm.run(follow_the_recipe(box))
    assert len(result.stderr.splitlines()) == 1 and "1 compile" in result.stderr
    assert remote_steps(box) == ["cicc 80", "cicc 90", "ptxas 80", "ptxas 90"]
    assert set(slurm.run("squeue -h -t all -o %N").stdout.split()) == {"one", "two"}
    box.stock(f"-c k.cu -o local.o {TWO_TARGETS}")
    assert device_code(box, "k.o") == device_code(box, "local.o") != b""


@pytest.mark.slow
def test_a_step_whose_node_is_lost_runs_here(slurm):
    box = slurm.box
    follow_the_recipe(box)
    launch_with(box, "[srun, --quiet]")  # in our directory, where the step can be found
    build = box.start(f"{slurm.prefix} nvcc-shim run -- make")
    step = wait_until(lambda: suspend(box, "cicc"))
    node = re.search(r"SLURMD_NODENAME=(\w+)", Path(f"/proc/{step}/environ").read_text())[1]
    slurm.run(f"scontrol update NodeName={node} State=DOWN Reason=lost")
    said = finish([build]).splitlines()
    assert len(said) == 2 and said[0].startswith("nvcc-shim: warning: srun failed")
    assert len(remote_steps(box)) < 4 and device_code(box, "k.o")


@pytest.mark.slow
@pytest.mark.parametrize("slurm", [2], indirect=True)
def test_inside_an_allocation_the_manuals_steps_share_a_node(slurm):
    follow_the_recipe(slurm.box)
    launcher = re.search(r"launcher: \[(.*)\]", (slurm.box.work / "slurm.yaml").read_text())[1].replace(",", "")
    # Each of four steps ends only when all have started.
    meet = slurm.box.script("meet", 'touch "$0.$1"; until [ "$(ls "$0".* | wc -l)" = 4 ]; do sleep 0.1; done; echo met')
    steps = slurm.box.script("steps", f"for n in 1 2 3 4; do timeout 40 {launcher} {meet} $n & done; wait")
    assert slurm.run(f"salloc --nodes=2 --ntasks-per-node=2 --mem=8G {steps}").stdout.split() == ["met"] * 4


@pytest.mark.slow
def test_a_jobs_share_of_a_node_is_the_budget(slurm):
    doctor = slurm.run("salloc --mem=5G srun nvcc-shim doctor --set 'rules=[{add: --no-compile}]'", status=None).stdout
    assert re.search(r"memory .*\b4(\.0)? GiB", doctor) and re.search(r"memory .*\b1 core", doctor), doctor
