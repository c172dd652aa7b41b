"""Ports and certificates for servers on this machine."""

from __future__ import annotations

import contextlib
import socket
import subprocess
import time


@contextlib.contextmanager
def refusing_address():
    """Yields an address that is ours, and at which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


def free_port():
    with refusing_address() as address:
        return int(address.partition(":")[2])


def make_certificate(directory, names="IP:127.0.0.1"):
    """Returns the paths of a self-signed certificate and its key."""
    certificate, key = directory / "public.crt", directory / "private.key"
    command = [
        "openssl",
        "req",
        "-x509",
        "-newkey",
        "ec",
        "-pkeyopt",
        "ec_paramgen_curve:prime256v1",
        "-nodes",
    ]
    command += [
        "-subj",
        "/CN=test",
        "-addext",
        f"subjectAltName={names}",
        "-keyout",
        key,
        "-out",
        certificate,
    ]
    subprocess.run(command, capture_output=True, check=True)
    return certificate, key


def failing(times, reply, when=lambda request: True):
    """Returns a script that gives `reply` to the first `times` requests that `when` accepts."""
    left = [times]

    def script(request):
        if left[0] == 0 or not when(request):
            return None
        left[0] -= 1
        return reply

    return script


@contextlib.contextmanager
def running(command, log, **options):
    """Runs a server for as long as the block lasts, with its output in the file `log`."""
    with log.open("w") as output:
        process = subprocess.Popen(command, **{"stdout": output, "stderr": output, **options})
    try:
        yield process
    finally:
        process.kill()
        process.communicate()


def wait_for_port(port, process, log):
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline and process.poll() is None:
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.1)
    raise RuntimeError(f"the server did not start:\n{log.read_text()[-4000:]}")
