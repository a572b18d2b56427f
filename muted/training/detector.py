"""The recipe of the shipped detector. docs/training.md tells why it is as it is."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from pathlib import Path

from muted.training import stages
from muted.training.clues import detector_clues
from muted.training.dictionary import induce_dictionary
from muted.training.examples import Example, read_examples, write_examples
from muted.training.finishing import average, raise_japanese_words
from muted.training.hints import Clue
from muted.training.labelling import predict
from muted.training.lessons import dev_sample, draw_lessons, hardening_lessons, relation_texts, teacher_lessons
from muted.training.loop import Schedule
from muted.training.stages import finished, on_main_process
from muted.training.teaching import for_teacher, with_spans
from muted.training.trainee import Task, Trainee, whole_folder

SENTENCES = Task(("offensive", "hate"), independent=True)
SPANS = Task(("offensive", "hate"), independent=True, tagged=True)
# Few training posts are hate. On the dev sets that label it, this moves the best threshold from 0.35 to 0.5.
_HATE_LEAN = 0.6
_SHARE_OF_STAGE_3 = 0.3


@dataclass(frozen=True)
class DetectorRecipe:
    """Each method makes what it needs first, and returns the path of what it made."""

    work: Path
    start: str = stages.MINILM
    layers: tuple[int, ...] = (0, 3, 7, 11)
    neurons: int = 1024
    """The width of the feed-forward layers, which take most of the time. MiniLM has 1,536."""
    hinted: bool = True
    relations_teacher: str | None = stages.MINILM
    relation_texts: int = 132_000
    teacher_model: str = stages.MPNET
    """The model that is fine-tuned to find the spans and targets that the student learns in stage 3."""
    vocabulary: int = 60_000
    scale: float = 1.0
    """The share of the data to use."""
    effort: float = 1.0
    """A factor on the number of examples that the stages read."""
    seed: int = 0

    def run(self, output: Path) -> None:
        from muted.training.calibrate import calibrate_detector
        from muted.training.export import release

        stages.claim(self.work, asdict(self) | {"work": None})
        trained, dev = self.leaned(), self._read("dev")
        on_main_process(lambda: release(trained, output, lambda folder: calibrate_detector(folder, dev)))

    def data(self) -> Path:
        def write() -> None:
            from muted.training.detector_data import write_data

            print("Preparing the data. This takes five to fifteen minutes.", flush=True)
            dictionary = induce_dictionary(self.start, self.work / "dictionary.json", round(15_000 * self.scale))
            with whole_folder(folder) as draft:
                write_data(draft, self.start, dictionary, self.vocabulary, self.seed, self.scale)

        if not finished(folder := self.work / "data"):
            on_main_process(write)
        return folder

    def student(self) -> Path:
        return stages.cut(self.work / "start", self.start, self.data(), self.layers, self.neurons, self._clues)

    def relations(self) -> Path:
        """Stage 1: task-agnostic distillation."""
        student = self.student()
        if self.relations_teacher is None:
            return student
        if not finished(folder := self.work / "relations"):
            data = self.data()
            teacher = stages.cut(self.work / "relations-teacher", self.relations_teacher, data, clues=self._clues)
            texts = relation_texts(self._read("gold", "parallel"), self.relation_texts, self.seed)
            stages.distil_relations(folder, student, teacher, texts, Schedule(1, 64, 5e-4, self.seed, augment=False))
        return folder

    def sentences(self) -> Path:
        """Stage 2: sentence labels, with no text of Toxic Spans or TBO and no teacher that has seen any."""
        if not finished(folder := self.work / "sentences"):
            trainee = Trainee(self.relations(), SENTENCES, self.seed, dropout=0).fix_embeddings()
            stages.fine_tune(folder, trainee, self._lessons[0], self._dev, Schedule(1, 64, 3e-4, self.seed))
        return folder

    def teacher(self) -> Path:
        if not finished(folder := self.work / "teacher"):
            data = self.data()
            start = stages.cut(self.work / "teacher-start", self.teacher_model, data, clues=self._clues)
            trainee = Trainee(start, SPANS, self.seed, dropout=0).fix_lower_layers(1 / 3)
            # A wider model needs smaller steps.
            rate = 1.6e-4 * (384 / trainee.network.classifier.config.hidden_size) ** 1.5
            lessons = teacher_lessons(data, self.effort, self.seed)
            stages.fine_tune(folder, trainee, lessons, self._dev, Schedule(1, 32, rate, self.seed, augment=False))
        return folder

    def taught(self) -> Path:
        if not finished(path := self.work / "taught.jsonl"):
            labelled = predict(Trainee(self.teacher(), SPANS), for_teacher(self._lessons[1]), "labelling")
            on_main_process(lambda: write_examples(path, labelled))
        return path

    def spans(self) -> Path:
        """Stage 3: the token heads, and more sentence labels."""
        if not finished(folder := self.work / "spans"):
            trainee = Trainee(self.sentences(), SPANS, self.seed, dropout=0).fix_embeddings()
            stages.fine_tune(folder, trainee, self._span_lessons(), self._dev, Schedule(1, 128, 3.2e-4, self.seed))
        return folder

    def hardened(self) -> Path:
        """Stage 4: part of stage 3 again, with most texts edited."""
        if not finished(folder := self.work / "hardened"):
            trainee = Trainee(self.spans(), SPANS, self.seed, dropout=0).fix_embeddings()
            lessons = hardening_lessons(self.data(), self._span_lessons(), self.effort, self.seed)
            stages.fine_tune(folder, trainee, lessons, self._dev, Schedule(1, 128, 1.4e-4, self.seed, harden=True))
        return folder

    def averaged(self) -> Path:
        def write() -> None:
            trainee = Trainee(hardened, SPANS)
            average(trainee, Trainee(spans, SPANS), _SHARE_OF_STAGE_3)
            raise_japanese_words(trainee)
            with whole_folder(folder) as draft:
                trainee.save(draft)

        spans, hardened = self.spans(), self.hardened()
        if not finished(folder := self.work / "averaged"):
            on_main_process(write)
        return folder

    def leaned(self) -> Path:
        return stages.lean(self.work / "leaned", self.averaged(), SPANS, "hate", _HATE_LEAN)

    def _span_lessons(self) -> list[Example]:
        return list(with_spans(self._lessons[1], read_examples(self.taught())))

    @property
    def _clues(self) -> Callable[[], list[Clue]] | None:
        return partial(detector_clues, self.data()) if self.hinted else None

    @cached_property
    def _lessons(self) -> list[list[Example]]:
        return draw_lessons(self.data(), self.effort, self.seed)

    @cached_property
    def _dev(self) -> list[Example]:
        return dev_sample(self._read("dev"), 350)

    def _read(self, *names: str) -> list[Example]:
        return read_examples(*(self.data() / f"{name}.jsonl" for name in names))
