"""A trained model's labels for many texts."""

from collections.abc import Sequence

import numpy as np
import torch
from accelerate.utils import gather_object

from muted.runtime.base import HARM, SPAN
from muted.training.batches import Batches, Step
from muted.training.examples import Example, Link, Mark
from muted.training.loop import part_tokens, progress_bar, start_accelerator, stream
from muted.training.losses import Tensors, link_logits, word_tags
from muted.training.trainee import Trainee

_TEXTS_A_STEP = 1024
# Lower probabilities are stored as 0, and only words from the second on get a target and harm.
_FAINT, _LINKED = 0.04, 0.1


@torch.no_grad()
def predict(trainee: Trainee, examples: Sequence[Example], title: str) -> list[Example]:
    """The examples with the model's labels in place of their own. One that holds no token is returned as it is."""
    accelerator = start_accelerator()
    bare = [Example(example.text, "", "", (), second=example.second) for example in examples]
    order = np.argsort([len(e.text.encode(errors="replace")) + len(e.second or "") for e in bare], kind="stable")
    steps = [Step(indices, 0 * indices) for indices in np.split(order, range(_TEXTS_A_STEP, len(order), _TEXTS_A_STEP))]
    own_steps = steps[accelerator.process_index :: accelerator.num_processes]
    batches = Batches(bare, own_steps, trainee.encoder, 2 * part_tokens(accelerator), trainee.task.tagged)
    network = trainee.network.to(accelerator.device).eval()
    found: list[tuple] = []
    with progress_bar(accelerator, title, len(batches)) as progress:
        for parts in stream(batches, accelerator):
            for part in parts:
                with accelerator.autocast():
                    output = network(input_ids=part["ids"], token_type_ids=part["types"], attention_mask=part["mask"])
                logits = output["logits"].float()
                scores = _rounded(logits.sigmoid() if trainee.task.independent else logits.softmax(dim=-1), 3)
                tokens = _marks_and_links(output["tags"], part) if trainee.task.tagged else [(None, ())] * len(scores)
                found += zip(part["positions"].tolist(), scores, tokens, strict=True)
            progress.update()
    labelled = list(examples)
    for index, labels, (marks, links) in gather_object(found):
        text, source, language, _, _, _, second, twin = examples[index]
        labelled[index] = Example(text, source, language, labels, marks, links, second, twin)
    return labelled


def _rounded(values: torch.Tensor, digits: int = 2) -> list:
    return values.double().cpu().numpy().round(digits).tolist()


def _marks_and_links(tags: torch.Tensor, part: Tensors) -> Sequence[tuple[list[Mark] | None, Sequence[Link]]]:
    words, offsets = word_tags(tags, part["pieces"]), part["offsets"]
    real = part["pieces"][..., 1] > part["pieces"][..., 0]
    heat = words[..., SPAN].sigmoid() * real
    found: list[tuple[list[Mark], list[Link]]] = [([], []) for _ in range(len(tags))]
    posts, rows = (heat > _FAINT).nonzero(as_tuple=True)
    for post, (start, end), value in zip(
        posts.tolist(), offsets[posts, rows].tolist(), _rounded(heat[posts, rows]), strict=True
    ):
        found[post][0].append((start, end, value))

    posts, rows = (heat > _LINKED).nonzero(as_tuple=True)
    pointed = link_logits(words)[posts, rows].sigmoid() * real[posts]
    targets: list[list[Mark]] = [[] for _ in range(len(posts))]
    links, columns = (pointed > _FAINT).nonzero(as_tuple=True)
    for link, (start, end), value in zip(
        links.tolist(), offsets[posts[links], columns].tolist(), _rounded(pointed[links, columns]), strict=True
    ):
        targets[link].append((start, end, value))
    harms = _rounded(words[posts, rows, HARM].sigmoid())
    for post, (start, end), harm, target in zip(
        posts.tolist(), offsets[posts, rows].tolist(), harms, targets, strict=True
    ):
        found[post][1].append((start, end, harm, target))
    return found
