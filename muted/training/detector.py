"""The recipe of the shipped detectors, from top to bottom. docs/training.md tells why it is as it is."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tokenizers import Tokenizer

from muted.checkpoint.labels import KINDS_OF_OFFENCE
from muted.checkpoint.settings import Settings
from muted.corpora.record import LABELS
from muted.corpora.written import written_prose
from muted.text.lexicon import Lexicon
from muted.training import dataset
from muted.training.augment import Augmenter
from muted.training.backbone import MINILM, cut_backbone, keep_layers, narrow, source_tokenizer
from muted.training.batches import LONGEST
from muted.training.calibrate import calibrate_detector, calibrate_labels
from muted.training.examples import Example, read_examples, write_examples
from muted.training.export import release
from muted.training.hints import fit_log_odds, write_hints
from muted.training.lexicon import make_lexicon
from muted.training.loop import Schedule
from muted.training.losses import DistillationLoss, LabelLoss
from muted.training.model import Model, Task, save_encoder
from muted.training.prose import fit_prose
from muted.training.stages import claim, finished, fit, on_main_process, stage
from muted.training.vocabulary import choose_vocabulary

_SOURCES = ("training/detector.py", "training/dataset.py", "training/prose.py")
_HINTED = [LABELS.index(label) for label in ("offensive", "hate", "threat", "profanity", "sexual")]
_BATCH = 64
_TEACHER_EPOCHS, _STUDENT_EPOCHS = 2.0, 1.0
_TEACHER_RATE, _STUDENT_RATE = 1.1e-4, 4e-4
# How much a corpus's own label counts beside the teacher's.
_TRUST = 0.35
_ROUNDS_AN_EPOCH, _WATCHED_A_SOURCE = 3, 120


@dataclass(frozen=True)
class DetectorRecipe:
    """Each method makes what it needs first, and returns the folder that it made."""

    work: Path
    start: str = MINILM
    larger_teacher: str | None = None
    """A model to fine-tune first, from which the accurate detector is then distilled. It takes a GPU."""
    layers: tuple[int, ...] = (0, 3, 7, 11)
    neurons: int = 1024
    """The width of the student's feed-forward layers, which take most of the time. MiniLM has 1,536."""
    vocabulary: int = 86_000
    hints: bool = True
    edits: bool = True
    spans: bool = True
    """Without them, no text of Toxic Spans or TBO is read and no token head trained, as in the paper."""
    scale: float = 1.0
    """The share of the data to use."""
    effort: float = 1.0
    """A factor on the number of posts that training reads."""
    seed: int = 0

    def run(self, accurate: Path, fast: Path) -> None:
        self.claim()
        teacher, student = self.teacher(), self.student()
        on_main_process(lambda: self.release(teacher, accurate))
        on_main_process(lambda: self.release(student, fast))

    def claim(self) -> None:
        claim(self.work, asdict(self) | {"work": None}, _SOURCES)

    def data(self) -> Path:
        def write(folder: Path) -> None:
            print("Preparing the data. This takes a few minutes.", flush=True)
            train, dev = dataset.detector_examples(self.seed, self.scale, spans=self.spans)
            write_examples(folder / "train.jsonl", train)
            write_examples(folder / "dev.jsonl", dev)
            texts = defaultdict(list)
            for example in Random(self.seed).sample(train, min(len(train), 250_000)):
                texts[example.language].append(example.text[:300])
            source = source_tokenizer(self.start)
            rude = dataset.all_rude_words()
            choose_vocabulary(source, texts, self.vocabulary, rude).save(str(folder / "tokenizer.json"))
            romanised = Counter(word for text in texts["hi-Latn"] for word in text.lower().split() if word.isalpha())
            make_lexicon(dataset.LANGUAGES, rude, [word for word, uses in romanised.items() if uses > 1]).save(folder)

        return stage(self.work / "data", write)

    def pretrained(self, model: str, name: str) -> Path:
        """`model`, cut to the vocabulary, with hints in its embedding table, and the prose model."""
        data = self.data()

        def write(folder: Path) -> None:
            tokenizer = Tokenizer.from_file(str(data / "tokenizer.json"))
            encoder = cut_backbone(model, tokenizer)
            table = encoder.get_input_embeddings().weight.data
            if self.hints:
                write_hints(table, fit_log_odds(tokenizer, self._labelled, _HINTED), folder)
            fit_prose(tokenizer, table.numpy(), written_prose(), self._labelled).save(folder)
            settings = Settings(LONGEST, dataset.LANGUAGES, verdict_label="offensive", covered_labels=KINDS_OF_OFFENCE)
            save_encoder(folder, encoder, tokenizer, Lexicon.load(data), settings)

        return stage(self.work / name, write)

    def teacher(self) -> Path:
        """The accurate detector: every layer, fine-tuned once on everything."""
        start = self.pretrained(self.start, "start")
        if self.larger_teacher is None:
            return self._fine_tune("teacher", start)
        larger = self._fine_tune("larger-teacher", self.pretrained(self.larger_teacher, "larger-start"))
        return self._distil("teacher", start, larger, _TEACHER_EPOCHS, _TEACHER_RATE)

    def student(self) -> Path:
        """The fast detector: some of the teacher's layers, narrowed, and then distilled from the whole of it."""
        teacher = self.teacher()

        def write(folder: Path) -> None:
            model = Model(teacher, self._task)
            texts = [example.text for example in Random(self.seed).choices(self._train, k=1000)]
            keep_layers(model.classifier.base_model, self.layers)
            narrow(model.classifier.base_model, model.tokenizer, texts, self.neurons)
            model.save(folder)

        start = stage(self.work / "student-start", write)
        return self._distil("student", start, teacher, _STUDENT_EPOCHS, _STUDENT_RATE)

    def release(self, trained: Path, output: Path) -> None:
        """Calibrate a finished model, or the latest round of a running one, and export it."""
        model = Model(trained, self._task)
        calibrate_labels(model, self._dev)
        with TemporaryDirectory() as calibrated:
            model.save(Path(calibrated))
            release(Path(calibrated), output, lambda draft: calibrate_detector(draft, self._dev))

    def watched(self) -> list[Example]:
        """The dev posts that each round is measured on."""
        return dataset.sample([post for post in self._dev if len(post.text) < 400], _WATCHED_A_SOURCE, Random(0))

    def _fine_tune(self, name: str, start: Path) -> Path:
        if not finished(folder := self.work / name):
            model = Model(start, self._task, self.seed)
            # A wider model needs smaller steps.
            rate = _TEACHER_RATE * (384 / model.classifier.config.hidden_size) ** 1.5
            self._fit(folder, LabelLoss(model), self._labelled, _TEACHER_EPOCHS, rate, self.seed)
        return folder

    def _distil(self, name: str, start: Path, teacher: Path, epochs: float, rate: float) -> Path:
        if not finished(folder := self.work / name):
            models = Model(start, self._task, self.seed), Model(teacher, self._task)
            loss = DistillationLoss(*models, trust=_TRUST, relations=True)
            self._fit(folder, loss, self._train, epochs, rate, self.seed + 1)
        return folder

    def _fit(
        self,
        folder: Path,
        loss: LabelLoss | DistillationLoss,
        examples: Sequence[Example],
        epochs: float,
        rate: float,
        seed: int,
    ) -> None:
        epochs *= self.effort
        schedule = Schedule(epochs, _BATCH, rate, seed, rounds=max(1, round(_ROUNDS_AN_EPOCH * epochs)))
        fit(folder, loss, examples, self.watched(), schedule, Augmenter(self._labelled) if self.edits else None)

    @property
    def _task(self) -> Task:
        return Task(LABELS, independent=True, tagged=self.spans)

    @cached_property
    def _train(self) -> list[Example]:
        return read_examples(self.work / "data/train.jsonl")

    @cached_property
    def _labelled(self) -> list[Example]:
        return [example for example in self._train if example.source != "unlabelled"]

    @cached_property
    def _dev(self) -> list[Example]:
        return read_examples(self.work / "data/dev.jsonl")
