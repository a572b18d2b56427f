import csv
import re

from muted.corpora.leakage import corpus_fingerprints, fingerprint, held_out_fingerprints
from muted.text.language import LANGUAGES
from muted.training.detector_data import write_data
from muted.training.dictionary import induce_dictionary
from muted.training.examples import read_examples
from muted.training.written import reserved_sentences, written_frames, written_posts


def test_no_held_out_text_reaches_any_stage(corpora_dir, backbone, tmp_path):
    dictionary = induce_dictionary(str(backbone), tmp_path / "dictionary.json", 200)
    write_data(tmp_path, str(backbone), dictionary, vocabulary=2500, seed=0, scale=0.03)

    def texts(*names):
        examples = read_examples(*(tmp_path / f"{name}.jsonl" for name in names))
        assert len({example.language for example in examples}) == 6
        return {fingerprint(text) for example in examples for text in (example.text, example.twin) if text}

    first_stages = texts("gold", "substituted", "parallel", "composed", "drills")
    written = [*reserved_sentences(), *(post.text for post in written_posts("dev"))]
    held_out = held_out_fingerprints().union(map(fingerprint, written))
    assert not (first_stages | texts("span-gold", "projected")) & held_out
    assert not first_stages & (corpus_fingerprints("tsd") | corpus_fingerprints("tbo"))


def test_no_written_frame_is_close_to_a_hatecheck_template(corpora_dir):
    def words(text):
        return frozenset(re.findall(r"\w+", re.sub(r"\{\}|\[\w*(?:IDENT|SLUR)\w*\]", "group", text).lower()))

    templates = set()
    for path in (*corpora_dir.glob("hatecheck/*.csv"), *corpora_dir.glob("mhc/*.csv")):
        with path.open(encoding="utf-8", newline="") as file:
            templates |= {words(row["case_templ"]) for row in csv.DictReader(file)}
    for frame in (frame for code in LANGUAGES for kind in ("hate", "clean") for frame in written_frames(code, kind)):
        own = words(frame)
        assert max(len(own & other) / len(own | other) for other in templates) < 0.6, frame


def test_written_posts_cover_every_language_and_the_german_ones_have_no_spans():
    posts = written_posts("train")
    assert {(post.language, post.labels) for post in posts} == {
        (language, labels) for language in LANGUAGES for labels in [(0, 0), (1, 0), (1, 1)]
    }
    assert not [post.text for post in posts if re.search(r"[][{}]", post.text)]
    assert all(post.marks is None for post in posts if post.language == "de")
