"""Scans a visitor's upload into a private folder, within the app's limits."""

import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from muted.errors import MutedError
from muted.scan import Layout, Limits, Progress, Summary, scan_file
from muted.serve import limits
from muted.serve.service import Service
from muted.ui.storage import Storage


@dataclass(frozen=True)
class Scan:
    summary: Summary
    rows: Path
    report: Path


def scan_upload(
    service: Service,
    storage: Storage,
    upload: Path,
    *,
    model: str,
    layout: Layout,
    keep: str,
    suffix: str,
    progress: Callable[[Progress], object],
) -> Scan:
    model = service.models.checked_name(model)

    def job() -> Scan:
        if storage.is_full():
            raise MutedError(limits.NO_ROOM)
        storage.renew(upload)
        detector = service.models.detector(model)
        deadline = time.monotonic() + 60 * limits.SCAN_MINUTES

        def advance(step: Progress) -> None:
            if service.stopped.is_set():
                raise MutedError("The app is stopping. Scan the file again when it is back.")
            if time.monotonic() > deadline:
                raise MutedError(
                    f"The scan reached this app's limit of {limits.SCAN_MINUTES} minutes after {step.done:,} rows. "
                    "Split the file, or run `muted scan` on your own computer."
                )
            progress(step)

        folder = storage.new_result_folder()
        rows, report = folder / f"muted-{keep}{suffix}", folder / "muted-report.html"
        allowed = Limits(rows=limits.ROWS, unpacked_bytes=limits.UNPACKED_BYTES)
        try:
            summary = scan_file(
                detector,
                upload,
                rows,
                layout=layout,
                limits=allowed,
                keep=keep,
                policy=service.policy,
                report=report,
                progress=advance,
            )
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        return Scan(summary, rows, report)

    return service.queues["file"].run(job)
