import threading
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import httpx
import pytest

from muted.serve import limits
from muted.serve.access import Access
from muted.serve.api import build_api
from muted.serve.listening import listen, make_server, url_of
from muted.serve.models import Models
from muted.serve.service import Service
from tests.stub_detector import SEVEN, stub_detector

KEY = "test-key-71c2"


@contextmanager
def running(labels=SEVEN, policy=None, access=None, queues=None):
    """The real server on a free port of loopback, with a stub for its model."""
    detector = stub_detector(labels)
    service = Service(Models(["stub"], load=lambda _: detector), queues or limits.api_queues(2), policy)
    server = make_server(build_api(service, access or Access([KEY])))
    with listen("127.0.0.1", 0) as listener:
        url, port = url_of(listener), listener.getsockname()[1]
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        headers = {"Authorization": f"Bearer {KEY}"}
        try:
            with httpx.Client(base_url=url, headers=headers, trust_env=False, timeout=60, verify=False) as http:
                yield SimpleNamespace(url=url, port=port, key=KEY, http=http, service=service, detector=detector)
        finally:
            server.should_exit = True
            thread.join(60)


@pytest.fixture(scope="module")
def api():
    with running() as api:
        yield api


@pytest.fixture
def start():
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(running(**settings))
