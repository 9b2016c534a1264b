#!/usr/bin/env python3
"""web_read beside Trafilatura and mcp-server-fetch, and its PDF text beside pdftotext's. docs/figures.md has the method."""

import argparse
import gzip
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from statistics import median

import trafilatura
import urllib3

# What the local site serves, by path.
BODIES: dict[str, bytes] = {}
MEDIA_TYPES = {"/pdf": "application/pdf", "/large.csv": "text/csv"}
# Each address gets a new number, so that no cache answers.
SERIAL = count()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        path = self.path.split("?")[0]
        body = BODIES[path]
        self.send_response(200)
        self.send_header("Content-Type", MEDIA_TYPES.get(path, "text/html; charset=utf-8"))
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


class Server:
    """An MCP server on stdio."""

    def __init__(self, command: list[str]) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        client = {"name": "Benchmark", "version": "1"}
        self.send("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}, id=0)
        self.send("notifications/initialized", {})

    def send(self, method: str, params: object, **more: int) -> str:
        assert self.process.stdin and self.process.stdout
        message = {"jsonrpc": "2.0", "method": method, "params": params, **more}
        print(json.dumps(message), file=self.process.stdin, flush=True)
        # Only a message with an id gets an answer.
        return self.process.stdout.readline() if more else ""

    def call(self, tool: str, url: str) -> None:
        answer = self.send("tools/call", {"name": tool, "arguments": {"url": url}}, id=1)
        result = json.loads(answer)["result"]
        assert not result.get("isError"), result


def milliseconds(read: Callable[[str], object], url: str) -> float:
    started = time.perf_counter()
    read(f"{url}?{next(SERIAL)}")
    return (time.perf_counter() - started) * 1e3


def peak_megabytes(pid: int | str) -> float:
    try:
        status = Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return 0
    return max(map(int, re.findall(r"VmHWM:\s+(\d+)", status)), default=0) / 1e3


def parsers_peak(hub_pid: int, until: Future[float]) -> float:
    """A parser ends after a large job, so its memory is read while it works."""
    peak = 0.0
    while wait([until], timeout=0.02).not_done:
        for children in Path(f"/proc/{hub_pid}/task").glob("*/children"):
            peak = max([peak, *map(peak_megabytes, children.read_text().split())])
    return peak


def time_large_inputs(errand: Server, hub_pid: int, host: str) -> bool:
    """Says whether ten times the input takes at most twenty times as long."""
    paragraph = "<p>The otter came back to the river in spring, and people <a href=/count>counted</a> them.</p>"
    inputs: dict[str, Callable[[int], str]] = {
        "article": lambda n: "<article>" + paragraph * n,
        "long table": lambda n: "<table><tr><th>a<th>b" + "<tr><td>otter<td>12" * 4 * n,
        "wide table": lambda n: "<table>" + ("<tr>" + "<td>otter" * n) * 10,
        "wide cell": lambda n: "<table><tr><th>a<th>b<tr><td>" + "word " * 8 * n + "<tr><td>otter<td>12" * 2 * n,
        "ragged table": lambda n: "<table><tr>" + "<td rowspan=0>a" * n + "<tr><td>b" * 4 * n,
        "card numbers": lambda n: "number,expiry\n" + "4111111111111111,12/30\n" * 4 * n,
    }
    is_linear = True
    with ThreadPoolExecutor() as threads:
        for name, make in inputs.items():
            times = []
            for size in (10_000, 100_000):
                path = "/large.csv" if name == "card numbers" else "/large"
                BODIES[path] = make(size).encode()
                reading = threads.submit(milliseconds, lambda url: errand.call("web_read", url), f"http://{host}{path}")
                parser = parsers_peak(hub_pid, reading)
                times.append(reading.result())
                print(
                    f"{name}, {len(BODIES[path]) / 1e6:.1f} MB: {times[-1]:.0f} ms, "
                    f"parser's peak {parser:.0f} MB, hub's peak {peak_megabytes(hub_pid):.0f} MB"
                )
            is_linear &= times[1] <= 20 * times[0]
    return is_linear


def compare_readers(errand: Server, pages: Path, host: str) -> bool:
    """Says whether web_read takes at most half the time of the faster peer."""
    fetch = Server([sys.executable, "-m", "mcp_server_fetch", "--ignore-robots-txt", "--allow-private-ips"])
    pool = urllib3.PoolManager()
    readers: dict[str, Callable[[str], object]] = {
        "web_read": lambda url: errand.call("web_read", url),
        "Trafilatura": lambda url: trafilatura.extract(pool.request("GET", url).data, output_format="markdown"),
        "mcp-server-fetch": lambda url: fetch.call("fetch", url),
    }
    times_of: dict[str, list[float]] = {name: [] for name in readers}
    for number, page in enumerate(sorted(pages.glob("*.html.gz"))):
        BODIES["/page"] = gzip.decompress(page.read_bytes())
        for name, read in readers.items():
            # mcp-server-fetch takes most of a second for a page, so it reads only every fifth.
            if name != "mcp-server-fetch" or number % 5 == 0:
                times_of[name].append(milliseconds(read, f"http://{host}/page"))

    medians = {name: median(times) for name, times in times_of.items()}
    ratio = medians["web_read"] / min(medians["Trafilatura"], medians["mcp-server-fetch"])
    listed = ", ".join(f"{name} {took:.1f} ms" for name, took in medians.items())
    print(f"{listed} : {ratio:.2f} (at most 0.5)")
    return ratio <= 0.5


def words_printed_by(command: list[str]) -> Counter[str]:
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return Counter(re.findall(r"\w+", output))


def compare_pdf_text(program: str, pdfs: Path, host: str) -> bool:
    """Says whether Errand finds at least 95% of pdftotext's words in every PDF."""
    shares = []
    for pdf in sorted(pdfs.glob("*.pdf")):
        BODIES["/pdf"] = pdf.read_bytes()
        theirs = words_printed_by(["pdftotext", str(pdf), "-"])
        ours = words_printed_by([program, "read", f"http://{host}/pdf?{next(SERIAL)}", "--timeout", "120"])
        share = (theirs & ours).total() / theirs.total()
        print(f"{pdf.name}: {share:.1%} of pdftotext's words (at least 95%)")
        shares.append(share)
    return min(shares) >= 0.95


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("errand", help="the release binary")
    parser.add_argument("pages", type=Path, help="a folder of saved pages, each NAME.html.gz")
    parser.add_argument("pdfs", type=Path, help="a folder of PDFs")
    given = parser.parse_args()
    site = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=site.serve_forever, daemon=True).start()
    host = f"127.0.0.1:{site.server_port}"
    home = tempfile.TemporaryDirectory()
    os.environ["ERRAND_HOME"] = home.name
    Path(home.name, "settings.toml").write_text(f"network.allow_local = ['{host}']\nbrowser.on = false\n")
    hub = subprocess.Popen([given.errand, "serve"], stdout=subprocess.PIPE)
    assert hub.stdout and hub.stdout.readline()
    errand = Server([given.errand, "mcp"])
    try:
        is_fast = compare_readers(errand, given.pages, host)
        is_complete = compare_pdf_text(given.errand, given.pdfs, host)
        is_linear = time_large_inputs(errand, hub.pid, host)
        return 0 if is_fast and is_complete and is_linear else 1
    finally:
        hub.terminate()


if __name__ == "__main__":
    sys.exit(main())
