"""A small conda channel on loopback, whose toolkits only answer questions."""

import contextlib
import hashlib
import http.server
import io
import json
import platform
import random
import tarfile
import threading

SUBDIR = "linux-aarch64" if platform.machine() == "aarch64" else "linux-64"
TARGET = "targets/any-linux"
GPUS = {"12": "52 61 70 75 86 90", "13": "75 86 90 120"}


def answering_nvcc(release, otherwise="exit 1"):
    codes = ",".join(f"'sm_{gpu}'" for gpu in GPUS[release[:2]].split())
    return f"""#!/bin/sh
here=$(dirname "$0") top=$(dirname "$0")/../{TARGET}
case " $* " in
  *" --version "*) echo "Cuda compilation tools, release {release}, V{release}.0" ;;
  *" --help "*) printf '%s\\n' '' '--gpu-code <code>' "Allowed values for this option: {codes}." ;;
  *" --dryrun "*) printf '#$ %s\\n' "_HERE_=$here" "TOP=$top" "LIBRARIES=-L$top/lib" 'gcc -E -x c++' ;;
  *) {otherwise} ;;
esac
"""


def archive(index, files):
    paths = [
        {"_path": name, "path_type": "hardlink", "sha256": hashlib.sha256(data).hexdigest(), "size_in_bytes": len(data)}
        for name, data in files.items()
    ]
    info = {"info/index.json": index, "info/paths.json": {"paths": paths, "paths_version": 1}}
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:bz2") as tar:
        for name, data in ({name: json.dumps(value).encode() for name, value in info.items()} | files).items():
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(data), 0o755 if data.startswith(b"#!") else 0o644
            tar.addfile(member, io.BytesIO(data))
    return packed.getvalue()


class Channel:
    def __init__(self):
        self.records, self.files, self.requests = {}, {}, []
        self.stalled, self.may_go_on = threading.Event(), threading.Event()
        self.may_go_on.set()
        self.add("libstdcxx", "16", {"lib/libstdc++.so.6": "conda's own"})
        for release in ("12.3", "12.7", "13.0", "13.9"):
            self.add_toolkit(release)

    def add(self, name, version, files, *depends):
        index = {"name": name, "version": version, "build": "0", "build_number": 0, "subdir": SUBDIR}
        index["depends"] = list(depends)
        data = archive(index, {path: text.encode("latin-1") for path, text in files.items()})
        file = f"{name}-{version}-0.tar.bz2"
        self.files[file] = data
        self.records[file] = index | {"sha256": hashlib.sha256(data).hexdigest(), "size": len(data)}

    def add_toolkit(self, release, version=None):
        """Its nvcc hands every job to g++, with the toolkit's own directories."""
        version, same = version or f"{release}.0", f"cuda-version {release}.*"
        compiler = 'exec g++ -I"$top/include" -L"$top/lib" "$@"'
        ballast = random.Random(1).randbytes(150_000).decode("latin-1")
        self.add("cuda-version", release, {})
        programs = {"bin/nvcc": answering_nvcc(release, compiler), "bin/ptxas": ballast}
        self.add("cuda-nvcc-impl", version, programs, same, "libstdcxx")
        runtime = {f"{TARGET}/include/cuda_runtime.h": "", f"{TARGET}/lib/libcudart_static.a": ""}
        self.add("cuda-cudart-dev", version, runtime, same)
        self.add("cuda-cupti-dev", version, {f"{TARGET}/include/cupti_made_up.h": f"// {release}\n"}, same)
        self.add("nccl", version, {"include/nccl.h": ""}, same)

    def downloads(self):
        return [path.rpartition("/")[2] for path in self.requests if path.endswith(".tar.bz2")]

    def answer(self, request):
        self.requests.append(request.path)
        *_, subdir, name = request.path.split("/")
        data = self.files.get(name)
        if name == "repodata.json":
            data = json.dumps({"packages": self.records if subdir == SUBDIR else {}}).encode()
        if data is None:
            return request.send_error(404)
        request.send_response(200)
        request.send_header("Content-Length", str(len(data)))
        request.end_headers()
        if request.command == "HEAD":
            return
        with contextlib.suppress(ConnectionError):
            request.wfile.write(data[: len(data) // 2])
            if name.startswith("cuda-nvcc-impl") and not self.may_go_on.is_set():
                self.stalled.set()
                self.may_go_on.wait(60)
            request.wfile.write(data[len(data) // 2 :])

    @contextlib.contextmanager
    def served(self):
        channel = self

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                channel.answer(self)

            do_HEAD = do_GET

            def log_message(self, *_):
                pass

        class Server(http.server.ThreadingHTTPServer):
            request_queue_size = 64

        with Server(("127.0.0.1", 0), Handler) as server:
            self.host = f"http://127.0.0.1:{server.server_port}"
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            try:
                yield self
            finally:
                self.may_go_on.set()
                server.shutdown()
