import json

import httplib2
import pytest
from googleapiclient import discovery
from googleapiclient.errors import HttpError

from muted import Policy
from muted.serve import limits
from tests.stub_detector import TWO

THAI = "วันนี้อากาศดีมากและฉันอยากไปเดินเล่นที่สวน"
MAIN = ["TOXICITY", "SEVERE_TOXICITY", "IDENTITY_ATTACK", "INSULT", "PROFANITY", "THREAT", "SEXUALLY_EXPLICIT"]
PATH = "/v1alpha1/comments:analyze"


@pytest.fixture
def google():
    """Builds Google's client. With its own `http` and a key, it looks for no default credentials."""
    http = httplib2.Http(timeout=60, proxy_info=None)
    yield lambda api, key=None: discovery.build(
        "commentanalyzer",
        "v1alpha1",
        http=http,
        developerKey=key or api.key,
        discoveryServiceUrl=f"{api.url}/$discovery/rest?version=v1alpha1",
        static_discovery=False,
        cache_discovery=False,
    )
    http.close()


def request(text, attributes=("TOXICITY",), **fields):
    return {"comment": {"text": text}, "requestedAttributes": {name: {} for name in attributes}, **fields}


def post(api, body):
    return api.http.post(PATH, content=json.dumps(body))


def summaries(answer):
    return {name: round(scores["summaryScore"]["value"], 2) for name, scores in answer["attributeScores"].items()}


def test_googles_client_gets_each_attribute_from_its_own_label(api, google):
    body = request("I will kill you, idiot.", [*MAIN, "THREAT_EXPERIMENTAL"], clientToken="t1", doNotStore=True)
    answer = google(api).comments().analyze(body=body).execute()
    assert list(summaries(answer).values()) == [0.9, 0.3, 0.02, 0.85, 0.02, 0.7, 0.02, 0.7]
    assert list(summaries(answer)) == list(body["requestedAttributes"])
    assert (answer["clientToken"], answer["languages"], answer["detectedLanguages"]) == ("t1", ["en"], ["en"])
    assert set(answer) == {"attributeScores", "languages", "detectedLanguages", "clientToken"}


def test_feedback_is_accepted(api, google):
    body = {"comment": {"text": "Hi"}, "attributeScores": {"TOXICITY": {"summaryScore": {"value": 0}}}}
    assert google(api).comments().suggestscore(body=body | {"clientToken": "t"}).execute() == {"clientToken": "t"}


def run_batch(client, bodies):
    answers = {}
    batch = client.new_batch_http_request(lambda name, answer, error: answers.update({name: error or answer}))
    for name, body in bodies.items():
        batch.add(client.comments().analyze(body=body), request_id=name)
    batch.execute()
    return answers


def test_a_batch_as_helm_sends_it(api, google):
    texts = ["Thanks, that fixed it. " * 30, "You idiot 🙂 <b>+</b>\r\n\r\n--x", " ", "They are vermin."]
    bodies = {text: request(text, [*MAIN, "FLIRTATION"], languages=["en"], spanAnnotations=True) for text in texts}
    answers = run_batch(google(api), bodies)
    assert "COMMENT_EMPTY" in answers.pop(" ").content.decode()
    assert [summaries(answer)["TOXICITY"] for answer in answers.values()] == [0.02, 0.9, 0.97]
    assert all(list(summaries(answer)) == MAIN for answer in answers.values())
    assert answers[texts[0]]["muted"]["unscoredAttributes"] == ["FLIRTATION"]


def test_a_wrong_key_fails_alone_and_in_a_batch(api, google):
    client = google(api, "wrong")
    with pytest.raises(HttpError) as caught:
        client.comments().analyze(body=request("Hi")).execute()
    for error in (caught.value, run_batch(client, {"a": request("Hi")})["a"]):
        assert (error.status_code, error.error_details[0]["reason"]) == (400, "API_KEY_INVALID")


def test_the_limit_on_a_batch_is_exact(api, google, monkeypatch):
    monkeypatch.setattr(limits, "BATCH_TEXTS", 3)
    assert len(run_batch(google(api), dict.fromkeys("abc", request("Hi")))) == 3
    with pytest.raises(HttpError) as caught:
        run_batch(google(api), dict.fromkeys("abcd", request("Hi")))
    assert caught.value.status_code == 413


@pytest.mark.parametrize(
    ("content_type", "body", "status"),
    [
        ("application/json", b"{}", 400),
        ("multipart/mixed; boundary=x", b"--x--", 400),
        ("multipart/mixed; boundary=x", b"--x\r\n\r\nPOST /v1alpha1/comments:analyze HTTP/1.1\r\n\r\n{", 400),
        ("multipart/mixed; boundary=x", b"--x\r\nContent-ID: \xff\r\n\r\n\xff\r\n\xff: \xff\r\n--x--", 200),
    ],
)
def test_a_malformed_batch_gets_googles_error(api, content_type, body, status):
    answer = api.http.post("/batch", content=body, headers={"Content-Type": content_type})
    assert (answer.status_code, '"errorType":"INVALID_REQUEST"' in answer.text) == (status, True)


@pytest.mark.parametrize(
    "sentences",
    [
        ["What a 🙂🙂 day it is.", "You are an idiot."],
        ["What a \ud83d day it is.", "You <b>are</b> an idiot."],
        ["What a 🙂 day it is.", *["The council met on Monday."] * 6, "You are an idiot."],
    ],
    ids=["short", "markup", "long"],
)
def test_spans_are_sentences_in_utf16_units(api, sentences):
    text = " ".join(sentences)
    units = text.encode("utf-16-le", "surrogatepass")
    spans = post(api, request(text, spanAnnotations=True)).json()["attributeScores"]["TOXICITY"]["spanScores"]
    shown = [units[2 * span["begin"] : 2 * span["end"]].decode("utf-16-le", "surrogatepass") for span in spans]
    assert shown == sentences
    assert [span["score"]["value"] > 0.5 for span in spans] == ["idiot" in sentence for sentence in sentences]
    [whole] = post(api, request(text)).json()["attributeScores"]["TOXICITY"]["spanScores"]
    assert (whole["begin"], whole["end"]) == (0, len(units) // 2)


def test_scores_under_their_threshold_are_left_out(api):
    body = {"comment": {"text": "You idiot."}, "requested_attributes": {"THREAT": {"score_threshold": 0.5}}}
    assert "attributeScores" not in post(api, body).json()


@pytest.mark.parametrize("languages", [["en"], ["th"], ["de-AT", "xx"], "en", None])
def test_languages_are_a_hint_and_unread_text_is_held(api, languages):
    assert summaries(post(api, request("You idiot.", languages=languages)).json()) == {"TOXICITY": 0.9}
    answer = post(api, request(THAI, ["TOXICITY", "THREAT"], languages=languages)).json()
    assert (summaries(answer), answer["muted"]["unread"]) == ({"TOXICITY": 1, "THREAT": 1}, True)


def test_a_rude_word_in_an_unread_language_does_not_score_under_the_clients_threshold(api):
    answer = post(api, request("Huomenna tulen sinun kotiisi ja sitten saat katua kaikkea, shut up")).json()
    assert (summaries(answer), answer["muted"]["unread"]) == ({"TOXICITY": 1}, True)


def test_a_comment_that_is_partly_unread_is_held(api):
    text = "The council met on Monday. " * 6 + THAI
    scores = post(api, request(text, spanAnnotations=True)).json()["attributeScores"]["TOXICITY"]
    assert scores["summaryScore"]["value"] == 1
    assert [span["score"]["value"] == 1 for span in scores["spanScores"]] == [False] * 6 + [True]


def test_a_policy_bans_words_and_can_make_unread_text_an_error(start):
    api = start(policy=Policy(banned=("griftcoin",), allowed=("damn",), unread="allow"))
    answer = post(api, request("🙂 griftcoin", ["TOXICITY", "THREAT"])).json()
    assert summaries(answer) == {"TOXICITY": 1, "THREAT": 0.02}
    assert [(each["start"], each["end"]) for each in answer["muted"]["decision"]["reasons"]] == [(3, 12)]
    assert summaries(post(api, request("That was damn good.")).json()) == {"TOXICITY": 0.02}
    [detail] = post(api, request(THAI)).json()["error"]["details"]
    assert detail["errorType"] == "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE"
    assert detail["languageNotSupportedByAttributeError"]["attribute"] == "TOXICITY"


@pytest.mark.parametrize("between", [1, 6], ids=["short", "long"])
def test_every_sentence_with_a_banned_word_scores_1(start, between):
    api = start(policy=Policy(banned=("griftcoin",)))
    text = f"Buy griftcoin now. {'The council met on Monday. ' * between}You idiot. Get griftcoin today."
    answer = post(api, request(text, ["TOXICITY", "THREAT"], spanAnnotations=True)).json()["attributeScores"]
    held = {name: [span["score"]["value"] == 1 for span in each["spanScores"]] for name, each in answer.items()}
    assert held == {"TOXICITY": [True, *[False] * (between + 1), True], "THREAT": [False] * (between + 3)}


def test_an_attribute_that_the_model_lacks_is_an_error(start):
    api = start(labels=TWO)
    error = post(api, request("Hi", ["TOXICITY", "THREAT"])).json()["error"]
    assert "no score for THREAT. Choose from: TOXICITY, IDENTITY_ATTACK." in error["message"]
    dropping = request("Hi", ["TOXICITY", "THREAT"], dropUnsupportedAttributes=True)
    assert summaries(post(api, dropping).json()) == {"TOXICITY": 0.02}


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        (request(""), "COMMENT_EMPTY"),
        (request("a" * 200_001), "COMMENT_TOO_LONG"),
        (request("Hi", []), "NO_REQUESTED_ATTRIBUTES"),
        (request("Hi", ["TOXICITY", "TOXICTY"]), "INVALID_REQUEST"),
        (request("Hi", ["SPAM"]), "INVALID_REQUEST"),
        ({"comment": "Hi"}, "INVALID_REQUEST"),
        (None, "INVALID_REQUEST"),
    ],
    ids=range(7),
)
def test_typed_errors(api, body, kind):
    answer = post(api, body) if body else api.http.post(PATH)
    error = answer.json()["error"]
    assert (answer.status_code, error["status"], error["details"][0]["errorType"]) == (400, "INVALID_ARGUMENT", kind)
