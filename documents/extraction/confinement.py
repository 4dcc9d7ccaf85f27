"""Reading in a child process under limits, so that no file can hang or crash the caller.

The child is started once and kept, since importing PyMuPDF costs more than reading a paper. It is a plain
subprocess because Celery's workers are daemonic, which multiprocessing refuses, and too large and threaded to fork.
"""

import contextlib
import ctypes
import gc
import os
import resource
import signal
import subprocess
import sys
import threading
import weakref
from collections.abc import Mapping
from multiprocessing.connection import Connection, Pipe
from pathlib import Path

from documents.extraction import problems
from documents.extraction.problems import problem
from documents.extraction.results import Document

PR_SET_PDEATHSIG = 1
OBJECTS_BETWEEN_COLLECTIONS = 50_000  # a PDF's lines all live until it is read, so Python's 700 is wasted work
IMPORT_ROOT = Path(__file__).parents[2]
SINGLE_THREADED = {
    "OMP_NUM_THREADS": "1",
    "OMP_THREAD_LIMIT": "1",
    "OPENBLAS_NUM_THREADS": "1",
}
# Otherwise glibc hands each rendered page's memory back to the system, and pays to have it cleared for the next.
KEEPING_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(32 * 2**20), "MALLOC_TRIM_THRESHOLD_": str(128 * 2**20)}

# Linux kills the child when the thread that started it ends, so threads do not share one.
_local = threading.local()


def read_confined(data: bytes, images: Mapping[str, bytes] | None = None, text_only: bool = False) -> Document:
    """As read_document; a hang, a crash or running out of memory becomes a problem, and the text is kept."""
    if len(data) > problems.MAX_BYTES:
        return Document(problems=[problem("too_large")])
    if not hasattr(_local, "reader") or _local.reader.process.poll() is not None:
        _local.reader = _Reader()
    return _local.reader.read(data, images or {}, text_only)


class _Reader:
    def __init__(self) -> None:
        self.connection, theirs = Pipe()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-m", __name__, str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                cwd=IMPORT_ROOT,
                env=os.environ | SINGLE_THREADED | KEEPING_MEMORY,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                process_group=0,  # Ctrl-C is for the caller, and must not pass for a crash
            )
        self.stop = weakref.finalize(self, _stop, self.process)
        self.connection.recv()  # a child that cannot start is the installation's fault, not the file's

    def read(self, data: bytes, images: Mapping[str, bytes], text_only: bool) -> Document:
        document = Document()
        try:
            self.connection.send((data, images, text_only, problems.MAX_SECONDS, problems.MAX_MEMORY))
            while stage := self.connection.recv():
                document = stage
        except (EOFError, ConnectionError):
            timed_out = self.process.wait() == -signal.SIGPROF
            document.problems.append(problem("timed_out", problems.MAX_SECONDS) if timed_out else problem("crashed"))
        except BaseException:  # interrupted: the late answer must not reach the next caller
            self.stop()
            raise
        return document


def _stop(process: subprocess.Popen) -> None:
    process.kill()
    process.wait()


def _serve(connection: Connection) -> None:
    from documents.extraction.reading import read_in_stages

    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    with contextlib.suppress(EOFError, ConnectionError):
        connection.send(None)
        while True:
            data, images, text_only, seconds, memory = connection.recv()
            with contextlib.suppress(ValueError):  # macOS has no such limit; a stricter one may be in force
                resource.setrlimit(resource.RLIMIT_DATA, (memory, resource.getrlimit(resource.RLIMIT_DATA)[1]))
            signal.setitimer(signal.ITIMER_PROF, seconds)  # its signal ends the process even inside C code
            for stage in read_in_stages(data, images):
                connection.send(stage)
                if text_only:
                    break
            signal.setitimer(signal.ITIMER_PROF, 0)
            connection.send(None)


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))
