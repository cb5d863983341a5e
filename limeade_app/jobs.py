"""A `limeade` command in the background. It outlives a page reload, since all its state is in files."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass(frozen=True)
class Job:
    """A store runs one job of a name at a time."""

    store: Path
    name: str

    def start(self, *arguments: str) -> None:
        if self.running:
            return
        self._file("out").parent.mkdir(exist_ok=True)
        self._file("progress").unlink(missing_ok=True)
        settings = {"LIMEADE_STORE": str(self.store), "LIMEADE_PROGRESS_FILE": str(self._file("progress"))}
        with self._file("out").open("wb") as out, self._file("err").open("wb") as err:
            child = subprocess.Popen(
                [sys.executable, "-m", "limeade_app", *arguments],
                env=os.environ | settings | {"PYTHONUTF8": "1"},
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )
        self._file("process").write_text(json.dumps([child.pid, psutil.Process(child.pid).create_time()]))

    def cancel(self) -> None:
        if process := self._process():
            for member in [process, *process.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
            # Not `wait`: a job that another dashboard started stays a zombie, which has ended all the same.
            deadline = time.monotonic() + 10
            while self.running and time.monotonic() < deadline:
                time.sleep(0.01)

    @property
    def running(self) -> bool:
        return self._process() is not None

    @property
    def progress(self) -> tuple[str, int, int]:
        return tuple(json.loads(self._read("progress") or '["Starting", 0, 1]'))

    @property
    def output(self) -> str:
        return self._read("out")

    @property
    def error(self) -> str:
        """Why the last run failed, or nothing."""
        return self._read("err").partition("Error: ")[2].strip()

    def _process(self) -> psutil.Process | None:
        with suppress(psutil.Error, ValueError):
            pid, created = json.loads(self._read("process"))
            process = psutil.Process(pid)
            # The start time tells the job from a later process that was given its id.
            if process.create_time() == created and process.status() != psutil.STATUS_ZOMBIE:
                return process
        return None

    def _file(self, suffix: str) -> Path:
        return self.store / "jobs" / f"{self.name}.{suffix}"

    def _read(self, suffix: str) -> str:
        return self._file(suffix).read_text("utf-8") if self._file(suffix).exists() else ""
