"""Write every file of the data set."""

from functools import partial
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
from muted.corpora.stereotypes.rows import write_rows
from muted.corpora.stereotypes.sbic import read_posts
from muted.corpora.stereotypes.statements import parse
from muted.corpora.stereotypes.written import TRAITS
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
    versions = contradictions(predicates, partial(score_next_words, cache=folder / "antonym-scores.json"))
    meanings = Meanings(embed(map(gist, predicates), folder / "embeddings.npz"))

    held_out = set(held_out_fingerprints())
    for split, its_posts in posts.items():
        rng = Random(f"{seed} {split}")
        write_rows(folder / f"hs-{split}.jsonl", hate_rows(its_posts))
        write_rows(folder / f"{split}.jsonl", (row._asdict() for row in paper_rows(its_posts, versions, rng)))
        source = Material(split, its_posts, read_outside(split, rng), versions, meanings, rng)
        hard = hard_rows(source)
        if split == "train":
            # A written post or a sentence of a comment may by chance be one that is held out.
            hard = [row for row in hard if fingerprint(row.post) not in held_out]
        else:
            held_out.update(fingerprint(row.post) for row in hard)
        write_rows(folder / f"hard-{split}.jsonl", (row._asdict() for row in hard))
