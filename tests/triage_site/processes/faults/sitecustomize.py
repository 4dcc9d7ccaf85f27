"""Python runs this at the start of each process under test, so faults strike at a known line of unchanged code.

While the file named by FAULT_FILE exists, the workers of a queue stall, die or find the disk full when they open a
stored file ("open") or finish writing one ("os.rename").
"""

import errno
import json
import os
import signal
import sys
import time
from pathlib import Path

FAULT_FILE = Path(os.environ["FAULT_FILE"])


def strike(event, arguments):
    if event not in ("open", "os.rename"):
        return
    path = str(arguments[0] if event == "open" else arguments[1])
    if not path.startswith(f"{os.environ['FIGTRIAGE_HOME']}/files/"):
        return
    try:
        fault = json.loads(FAULT_FILE.read_text())
    except FileNotFoundError:
        return
    if fault["where"] != [os.environ.get("FIGTRIAGE_WORKER_QUEUE"), event] or not path.endswith(fault["suffix"]):
        return
    FAULT_FILE.with_name(f"struck-{os.getpid()}").touch()
    if fault["action"] == "fill the disk":
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    if fault["action"] == "die":
        os.kill(os.getpid(), signal.SIGKILL)
    while FAULT_FILE.exists():
        time.sleep(0.1)


sys.addaudithook(strike)
