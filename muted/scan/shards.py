"""A folder of shards: each is scanned into a file of the same name, here or on Ray workers."""

import json
import os
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from muted.detector import Muted
from muted.errors import MutedError, require
from muted.scan.job import KEEP, FileScan, Progress, checked_options, write_report
from muted.scan.journal import check_same_job, describe_job
from muted.scan.summary import Summary
from muted.spans.options import check_choice
from muted.tables.destination import check_destination, replacing
from muted.tables.readers import FORMAT_BY_SUFFIX
from muted.tables.source import open_source
from muted.tables.table import DETECTED, UNLIMITED, Layout, counted
from muted.tables.writers import output_format

SHARD_FORMATS = ("jsonl", "csv", "parquet")
# Spark, Arrow and Ray pass over names that start with an underscore, so none takes this for data.
UNFINISHED = "_unfinished"
# A worker that was killed may hold its lock for a moment after its successor has started.
_LOCK_SECONDS = 30


def scan_folder(
    detector: Muted,
    folder: str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    layout: Layout = DETECTED,
    keep: str = "all",
    to: str | None = None,
    report: str | os.PathLike[str] | None = None,
    progress: Callable[[Progress], object] = lambda _: None,
    restart: bool = False,
    ray: bool = False,
    workers: int | None = None,
    **options: Any,
) -> Summary:
    """Scan each file under `folder` into the folder `output`, in the format `to` or else the file's own.

    The output files appear together, when all are done; until then the same call resumes. `progress` counts files.
    With `ray`, up to `workers` Ray actors share the files.
    """
    check_choice("keep", keep, KEEP)
    check_choice("to", to, SHARD_FORMATS)
    if ray:
        require("ray", "ray", "pyarrow", "pandas")
    folder, output = Path(folder).resolve(), Path(output).resolve()
    names, ignored = _plan(folder, to)
    report = None if report is None else Path(report)
    if report:
        for name in names:
            check_destination(report, (folder / name).stat())
    job = ShardJob(folder, output, names, layout, keep, checked_options(detector, options))
    job.prepare(restart)

    finished: Iterable[str]
    if ray:
        from muted.scan.cluster import scan_on_ray

        finished = scan_on_ray(detector, job, workers)
    else:
        finished = (job.scan(detector, name) for name in names)
    progress(Progress(0, len(names)))
    for done, _ in enumerate(finished, 1):
        progress(Progress(done, len(names)))

    summary = job.publish()
    if ignored:
        summary.notes.append(f"Passed over {counted(len(ignored), 'file')} of other kinds, such as {ignored[0]}.")
    if report:
        write_report(report, summary, folder.name)
    return summary


def _plan(folder: Path, to: str | None) -> tuple[dict[str, str], list[str]]:
    """The name of each shard with that of its output, and the files that are not shards."""
    if not folder.is_dir():
        raise MutedError(f"{folder} is not a folder. Give a folder of Parquet or JSON Lines files.")
    names, ignored = {}, []
    for path in sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file()):
        if any(part.startswith(("_", ".")) for part in path.parts):
            continue
        plain = path.with_suffix("") if path.suffix.lower() == ".gz" else path
        own = FORMAT_BY_SUFFIX.get(plain.suffix.lower())
        if own is None:
            ignored.append(str(path))
            continue
        chosen = to or {"xlsx": "csv"}.get(own, own)
        names[str(path)] = f"{plain.with_suffix('')}.{chosen}{'.gz' * (plain != path and chosen != 'parquet')}"
        output_format(Path(names[str(path)]))
    if not names:
        raise MutedError(f"{folder} holds no Parquet, JSON Lines, CSV or Excel files.")
    if len(set(names.values())) < len(names):
        raise MutedError(f"Two files in {folder} differ only in their suffix, and would share an output. Rename one.")
    return names, ignored


@dataclass(frozen=True)
class ShardJob:
    folder: Path
    output: Path
    names: dict[str, str]
    layout: Layout
    keep: str
    options: dict[str, Any]

    def prepare(self, restart: bool) -> None:
        if self.output.is_relative_to(self.folder) or self.folder.is_relative_to(self.output):
            raise MutedError("The output folder and the input folder must lie apart. Choose another output.")
        if self.output.suffix.lower() in (*FORMAT_BY_SUFFIX, ".gz", ".html") or self.output.is_file():
            raise MutedError(f"The output of a folder is a folder, not {self.output.name}. Set its format with --to.")
        unfinished = self.output / UNFINISHED
        if self.output.exists() and any(self.output.iterdir()) and not unfinished.exists():
            raise MutedError(f"{self.output} is not empty. Choose a new folder, so that old and new rows do not mix.")
        if restart and unfinished.exists():
            shutil.rmtree(unfinished)
        unfinished.mkdir(parents=True, exist_ok=True)

    def scan(self, detector: Muted, name: str) -> str:
        """Scan one shard, or as much of it as is left. Doing it twice does no harm, so Ray may retry it."""
        if not (self.output / UNFINISHED).is_dir():
            raise MutedError(f"A worker cannot see {self.output}. Use folders that every node mounts at the same path.")
        draft, receipt = self._draft(name), self._receipt(name)
        with open_source(self.folder / name, UNLIMITED) as source:
            source.name = name
            job = describe_job(detector, source, self.layout, self.options)
            job["output"] = [self.names[name], self.keep]
            if receipt.exists():
                check_same_job(self.output, json.loads(receipt.read_bytes())["job"], job)
                return name
            for path in (draft, receipt):
                path.parent.mkdir(parents=True, exist_ok=True)
            scan = FileScan(detector, source, self.layout, self.keep, lambda _: None, self.options)
            scan.to_file(draft, restart=False, wait=_LOCK_SECONDS)
        with replacing(receipt) as file:
            file.write(json.dumps({"job": job, "summary": scan.summary.to_dict()}).encode())
        return name

    def publish(self) -> Summary:
        summary = Summary()
        for name in self.names:
            summary.merge(Summary.from_dict(json.loads(self._receipt(name).read_bytes())["summary"]))
        for name, written in self.names.items():
            # A run that was killed while publishing has moved some already.
            if self._draft(name).exists():
                (self.output / written).parent.mkdir(parents=True, exist_ok=True)
                self._draft(name).replace(self.output / written)
        shutil.rmtree(self.output / UNFINISHED)
        return summary

    def _draft(self, name: str) -> Path:
        return self.output / UNFINISHED / "shards" / self.names[name]

    def _receipt(self, name: str) -> Path:
        return self.output / UNFINISHED / "done" / f"{name}.receipt"
