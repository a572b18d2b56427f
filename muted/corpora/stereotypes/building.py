"""Write every file of the data set."""

from functools import cache, partial
from pathlib import Path
from random import Random

from muted.corpora.leakage import fingerprint, held_out_fingerprints
from muted.corpora.stereotypes.antonyms import contradictions, load_wordnet
from muted.corpora.stereotypes.hard import hard_rows
from muted.corpora.stereotypes.language_models import embed, score_next_words
from muted.corpora.stereotypes.material import Material
from muted.corpora.stereotypes.meaning import Meanings, gist
from muted.corpora.stereotypes.outside import read_outside
from muted.corpora.stereotypes.paper import hate_rows, paper_rows
from muted.corpora.stereotypes.rows import Row, default_folder, write_rows
from muted.corpora.stereotypes.sbic import read_posts
from muted.corpora.stereotypes.statements import parse, parse_about
from muted.corpora.stereotypes.traits import TRAITS
from muted.corpora.stereotypes.triples import held_out_stereotypes, written_posts
from muted.stereotypes.lists import common_stereotypes


def write_files(folder: Path, seed: int) -> None:
    load_wordnet()  # Say that it is missing before the slow work.
    folder.mkdir(parents=True, exist_ok=True)
    posts = {split: read_posts(split) for split in ("test", "dev", "train")}
    predicates = sorted(
        {stereotype.predicate for split in posts.values() for post in split for stereotype in post.stereotypes}
        | {parse(stereotype).predicate for stereotype in common_stereotypes()}
        | {wording for trait in TRAITS for wording in trait.says}
    )
    # The language models' answers hold for any folder and seed.
    (answers := default_folder()).mkdir(parents=True, exist_ok=True)
    versions = contradictions(predicates, partial(score_next_words, cache=answers / "antonym-scores.json"))
    claims = {parse_about(post.stereotype, post.group).predicate for post in written_posts("train")}
    gists = [gist(claim) for claim in claims.union(predicates, common_stereotypes())]

    held_out = set(held_out_fingerprints())
    held_out.update(fingerprint(post.text) for split in ("dev", "test") for post in written_posts(split))
    unseen = set(map(fingerprint, held_out_stereotypes()))
    for split, its_posts in posts.items():
        rng = Random(f"{seed} {split}")
        paper_style = paper_rows(its_posts, versions, rng)
        outside = read_outside(split, rng)
        harmless = [post.text for post in its_posts if post.harmless and split == "train"]
        meanings = Meanings(embed([*gists, *outside.mentions, *harmless], answers / "embeddings.npz"))
        hard = hard_rows(Material(split, its_posts, outside, versions, meanings, rng))
        if split == "train":
            paper_style, hard = (_without(rows, held_out, unseen) for rows in (paper_style, hard))
        else:
            held_out.update(fingerprint(row.post) for row in hard)
        write_rows(folder / f"hs-{split}.jsonl", hate_rows(its_posts))
        write_rows(folder / f"{split}.jsonl", (row._asdict() for row in paper_style))
        write_rows(folder / f"hard-{split}.jsonl", (row._asdict() for row in hard))


def _without(rows: list[Row], posts: set[str], stereotypes: set[str]) -> list[Row]:
    """A written post, a sentence of a comment or a drawn stereotype may by chance be one that is held out."""
    known = cache(fingerprint)
    return [row for row in rows if known(row.post) not in posts and known(row.stereotype) not in stereotypes]
