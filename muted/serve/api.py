"""The HTTP API as an ASGI application."""

from typing import Any

from fastapi import APIRouter, FastAPI, Request, Security
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.exceptions import HTTPException
from starlette.responses import RedirectResponse, Response

from muted.serve.access import Access
from muted.serve.guard import DOCS_FILES, HEALTH_PATH, Guard, error_response
from muted.serve.metrics import Metrics
from muted.serve.protocols import native, openai, perspective
from muted.serve.refusals import Refusal
from muted.serve.service import Service

# FastAPI's own telemetry would pass keys in query strings, and exceptions' messages, to any configured exporter.
_NO_TELEMETRY = dict.fromkeys(("tracing", "metrics", "logs", "operation_spans", "auto_configure"), False)


def build_api(service: Service, access: Access) -> FastAPI:
    app = FastAPIOffline(
        title="Muted",
        summary="Which words in a post are offensive, whom they target, and what to do with the post.",
        version="1",
        static_url=DOCS_FILES,
        redoc_url=None,
        redirect_slashes=False,
        swagger_ui_parameters={"validatorUrl": None},
        telemetry=_NO_TELEMETRY,
    )
    metrics = Metrics(service)
    protocols = [native.routes(service), perspective.routes(service, access), openai.routes(service)]
    status = _status_routes(service, metrics)
    for router in protocols:
        # The guard checks the key. This declares it, so that the page of docs can send one.
        app.include_router(router, dependencies=[Security(HTTPBearer(auto_error=False))])
    app.include_router(status)
    paths = {getattr(route, "path", "") for router in (*protocols, status) for route in router.routes}
    app.add_middleware(Guard, access=access, metrics=metrics, paths=paths)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        return error_response(request.scope["path"], Refusal.of_faults(error.errors()))

    @app.exception_handler(HTTPException)
    async def unrouted(request: Request, error: HTTPException) -> Response:
        response = error_response(request.scope["path"], Refusal(error.status_code, f"{error.detail}. See /docs."))
        response.headers.update(error.headers or {})
        return response

    return app


def _status_routes(service: Service, metrics: Metrics) -> APIRouter:
    router = APIRouter(tags=["Status"])
    labels = service.models.detector().checkpoint.labels

    @router.get(HEALTH_PATH)
    async def health() -> dict[str, Any]:
        """Answers once the model is loaded, however long the queues are. It needs no key."""
        return {"status": "ok", "model": service.model_name, "labels": labels}

    @router.get("/metrics", response_class=Response)
    async def prometheus_metrics() -> Response:
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    @router.get("/", include_in_schema=False)
    async def front() -> Response:
        return RedirectResponse("docs")

    return router
