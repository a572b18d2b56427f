"""Starts the app, tidies up after its visitors, and stops it."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread

from starlette.middleware import Middleware

from muted.errors import MutedError
from muted.policy import Policy
from muted.serve import limits
from muted.serve.access import is_loopback
from muted.serve.listening import TimedProtocol
from muted.serve.models import Models
from muted.serve.service import Service
from muted.ui import DEFAULT_MODELS, page
from muted.ui.answers import Answers
from muted.ui.blocks import PrivateBlocks
from muted.ui.gate import Gate
from muted.ui.storage import Storage

_TIDY_EVERY_SECONDS = 30
# Every job holds a thread while it waits in its queue. The spare ones carry refusals.
_THREADS = sum(map(sum, limits.APP_QUEUES.values())) + limits.WAITING_FOR_MODELS + 10


@contextmanager
def serving(
    listed: Sequence[str] = DEFAULT_MODELS,
    *,
    host: str = "127.0.0.1",
    port: int | None = None,
    public: bool = False,
    any_model: bool = False,
    policy: Policy | None = None,
) -> Iterator[PrivateBlocks]:
    """Serve the app at its `local_url` until the block ends, and then delete every upload and result."""
    public = public or is_public(host)
    if public and any_model:
        raise MutedError("--any-model would let every visitor load any folder. List the models with --models instead.")
    service = Service(Models(listed, any_model=any_model), limits.APP_QUEUES, policy)
    service.warm_up()
    with ExitStack() as stack:
        storage = Storage(Path(stack.enter_context(TemporaryDirectory(prefix="muted-app-"))))
        # Gradio takes these two from the environment only. Left alone, it tabulates its last 10,000 calls with
        # pandas after every call, for a monitoring page that is off here.
        os.environ["GRADIO_TEMP_DIR"] = str(storage.uploads)
        os.environ["GRADIO_ANALYTICS_CACHE_FREQUENCY"] = str(sys.maxsize)
        answers = Answers(_THREADS)
        app = page.build(service, storage, answers)
        _launch(app, answers, host, port, public)
        stack.callback(app.close, verbose=False)
        stack.callback(service.stopped.set)
        Thread(target=_keep_tidy, args=(app, answers, service.stopped), daemon=True).start()
        yield app


def is_public(host: str) -> bool:
    return not is_loopback(host) or "SPACE_ID" in os.environ


def _launch(app: PrivateBlocks, answers: Answers, host: str, port: int | None, public: bool) -> None:
    app.queue(api_open=False, max_size=_THREADS, default_concurrency_limit=None)
    try:
        app.launch(
            server_name=host,
            server_port=port,
            app_kwargs={
                "middleware": [Middleware(Gate, storage=app.storage, public=public)],
                "routes": [answers.route],
            },
            max_threads=_THREADS,
            max_file_size=limits.UPLOAD_BYTES,
            state_session_capacity=limits.SESSIONS,
            prevent_thread_lock=True,
            quiet=True,
            # Each of these can be switched on from the environment, and a Space does so for some.
            share=False,
            ssr_mode=False,
            pwa=False,
            mcp_server=False,
            run_history=False,
            enable_monitoring=False,
            **page.appearance(),
        )
    except OSError as error:
        raise MutedError(f"Cannot listen on {host}:{port or 7860}. Choose another --host or --port.") from error
    # Gradio passes no settings on to uvicorn, which looks this one up for each new connection.
    app.server.config.http_protocol_class = TimedProtocol


def _keep_tidy(app: PrivateBlocks, answers: Answers, stopped: Event) -> None:
    # Early by one round, so that nothing outlives the time that the page states.
    age = limits.KEEP_MINUTES * 60 - _TIDY_EVERY_SECONDS
    while not stopped.wait(_TIDY_EVERY_SECONDS):
        app.storage.delete_older_than(age)
        app.forget_idle_sessions(age)
        answers.forget_idle_visitors(age)
