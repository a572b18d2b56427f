import json
import re

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from prometheus_client.parser import text_string_to_metric_families
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from muted import Policy

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


def test_the_answers_are_the_librarys(api):
    texts = ["🙂 You idiot.", "", "Damn, thanks!", "วันนี้อากาศดีมากและฉันอยากไป"]
    expected = [result.to_dict() for result in api.detector.analyze_many(texts, allow=["damn"], policy=Policy())]
    assert [result["decision"]["action"] for result in expected] == ["review", "review", "allow", "review"]
    assert api.http.post("/v1/analyze/batch", json={"texts": texts, "allow": ["damn"]}).json() == {"results": expected}
    assert api.http.post("/v1/analyze", json={"text": texts[0]}).json() == expected[0]


def test_half_an_emoji_keeps_the_offsets(api):
    result = api.http.post("/v1/analyze", content=json.dumps({"text": "\ud83d You idiot."})).json()
    assert result["masked"] == "� You *****."


@pytest.mark.parametrize(
    ("body", "named"),
    [({"text": 4}, "text"), ({"text": "", "treshold": 1}, "treshold"), ({"text": "", "threshold": 7}, "threshold")],
)
def test_a_wrong_field_is_named(api, body, named):
    answer = api.http.post("/v1/analyze", json=body)
    assert (answer.status_code, answer.json()["error"]["message"].split(":")[0]) == (400, named)


@pytest.mark.parametrize("mode", [GenerationMode.POSITIVE, GenerationMode.NEGATIVE])
@pytest.mark.parametrize("path", ["/v1/analyze", "/v1/analyze/batch"])
def test_schemathesis_finds_no_answer_outside_the_schema(api, path, mode, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    schema = schemathesis.openapi.from_dict(api.http.get("/openapi.json").json())
    statuses = []

    @settings(max_examples=30, suppress_health_check=list(HealthCheck))
    @given(schema[path]["POST"].as_strategy(generation_mode=mode))
    def answers_fit(case):
        case.headers = {"Authorization": f"Bearer {api.key}"}
        statuses.append(case.call_and_validate(base_url=api.url, checks=CHECKS).status_code)

    answers_fit()
    assert (200 if mode is GenerationMode.POSITIVE else 400) in statuses


def test_the_docs_load_nothing_from_other_hosts(api):
    page = api.http.get("/docs", headers={"Authorization": ""})
    assert page.headers["Content-Security-Policy"].startswith("default-src 'self'")
    addresses = re.findall(r'(?:src|href)="([^"]+)"', page.text)
    assert len(addresses) >= 2
    assert all(re.match(r"/\w", address) for address in addresses)
    assert all(api.http.get(address, headers={"Authorization": ""}).is_success for address in addresses)


def test_health_and_metrics(start):
    api = start()
    assert api.http.get("/health", headers={"Authorization": ""}).json()["status"] == "ok"
    api.http.post("/v1/analyze/batch", json={"texts": ["Thanks!", "You idiot.", ""]})
    api.http.get("/private-words")
    page = api.http.get("/metrics").text
    families = text_string_to_metric_families(page)
    values = {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}
    assert values["muted_requests_total", "/v1/analyze/batch", "200"] == 1
    assert (values["muted_decisions_total", "review"], values[("muted_unread_texts_total",)]) == (2, 1)
    assert "private-words" not in page
