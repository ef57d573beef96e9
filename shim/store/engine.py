"""Has py-rattler solve, download, verify and link the packages of one prefix.

The shim embeds this file, and runs it as `python engine.py DIRECTORY`. It reads DIRECTORY/request.json, fills
DIRECTORY/prefix, and answers in DIRECTORY/answer.json with the packages or with an error.
"""

from __future__ import annotations

import asyncio
import json
import os
import re
import signal
import sys
from pathlib import Path
from typing import Any

NO_ENGINE = 3

try:
    import rattler
    from rattler.exceptions import SolverError
except ImportError:
    sys.exit(NO_ENGINE)

Json = dict[str, Any]
Records = list[rattler.RepoDataRecord]


def locked(record: rattler.RepoDataRecord) -> Json:
    """With no URL, so that another machine can use its own mirror, and no token is passed on."""
    if record.sha256 is None:
        raise ValueError(f"the channel has no SHA-256 for {record.file_name}")
    return {
        "name": record.name.normalized,
        "version": str(record.version),
        "build": str(record.build),
        "subdir": record.subdir,
        "file": record.file_name,
        "size": record.size,
        "sha256": record.sha256.hex(),
    }


def unlocked(package: Json, channel: rattler.Channel) -> rattler.RepoDataRecord:
    if package["subdir"] not in ("noarch", str(rattler.Subdir.current())):
        raise ValueError(f"{package['file']} is for {package['subdir']}, and this is {rattler.Subdir.current()}")
    record = rattler.PackageRecord(
        package["name"],
        package["version"],
        rattler.BuildString(package["build"]),
        0,
        package["subdir"],
        sha256=bytes.fromhex(package["sha256"]),
        size=package["size"],
    )
    url = f"{channel.base_url.rstrip('/')}/{package['subdir']}/{package['file']}"
    return rattler.RepoDataRecord(record, package["file"], url, channel.base_url)


async def resolve(request: Json, config: rattler.Config, client: rattler.Client) -> Records:
    channel = rattler.Channel(request["channel"])
    kept = [unlocked(package, channel) for package in request["packages"]]
    if not request["specs"]:
        return kept
    gateway = rattler.Gateway.from_config(config, cache_dir=Path(request["index"]), client=client)
    # A driver that is absent, or old, must not keep a library from a machine that only builds.
    machine = [one for one in rattler.VirtualPackage.detect() if one.into_generic().name.normalized != "__cuda"]

    async def solve(specs: list[str], fixed: Records) -> Records:
        pins = [f"{record.name.normalized} =={record.version} {record.build}" for record in fixed]
        found = await rattler.solve([channel], specs, gateway, virtual_packages=machine, constraints=pins)
        known = {record.name.normalized for record in fixed}
        wanted = (record for record in found if re.fullmatch(request["keep"], record.name.normalized))
        return fixed + [record for record in wanted if record.name.normalized not in known]

    records = await solve(request["specs"], kept)
    for extra in request["extras"]:
        try:
            records = await solve([extra], records)
        except SolverError:
            continue  # not every release has it
    return records


def show_to_nvcc(prefix: Path) -> None:
    """cuDNN and NCCL lie at the top of a prefix, and nvcc searches only under targets/."""
    for folder in [*prefix.glob("targets/*/include"), *prefix.glob("targets/*/lib")]:
        for path in (prefix / folder.name).glob("*"):
            if not os.path.lexists(folder / path.name):
                (folder / path.name).symlink_to(os.path.relpath(path, folder))


async def install(request: Json, prefix: Path) -> Json:
    config = rattler.Config.load_from_default_locations("pixi")
    client = rattler.Client.from_config(config)
    records = await resolve(request, config, client)
    versions = [str(record.version) for record in records if record.name.normalized == request["leader"]]
    if not versions:
        raise ValueError(f"{request['leader']} is not among the packages")
    release = ".".join(versions[0].split(".")[: request["digits"]])
    await rattler.install(
        records,
        prefix,
        cache_dir=Path(request["cache"]),
        execute_link_scripts=False,
        show_progress=sys.stderr.isatty(),
        client=client,
        alternative_target_prefix=request["stem"] + release,
    )
    if sys.stderr.isatty():
        print(file=sys.stderr)  # the bar does not end its line
    show_to_nvcc(prefix)
    return {"release": release, "packages": sorted(map(locked, records), key=lambda package: package["name"])}


def main(directory: Path) -> None:
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # there is nothing to tidy
    request = json.loads(os.fsdecode((directory / "request.json").read_bytes()))
    if request["terminal"]:
        os.dup2(os.open(request["terminal"], os.O_WRONLY), sys.stderr.fileno())
    try:
        answer = asyncio.run(install(request, directory / "prefix"))
    except Exception as error:  # the engine's errors have no base of their own
        answer = {"error": re.sub(r"(?<=//)[^/\s]*@|(?<=/t/)[^/\s]+", "***", str(error))}
    # Over room that the shim has set aside, since the error may be that the disk is full.
    with (directory / "answer.json").open("r+") as file:
        json.dump(answer, file)
        file.truncate()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
    os._exit(0)  # the engine's threads can crash an interpreter that is shutting down
