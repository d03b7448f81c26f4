"""Runs a plan's steps on a study."""

import asyncio
import platform
import time
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from importlib.metadata import version

import numpy as np
import torch
from obstore.store import ObjectStore

from gazenote.errors import GazenoteError
from gazenote.evaluation.answers import Answers
from gazenote.evaluation.effort import Annotation
from gazenote.evaluation.networks import MOBILENET_V2, RESNET_18, chosen_device
from gazenote.evaluation.paper_frnet import PaperFrnet, retrain
from gazenote.evaluation.pictures import extract_pictures, read_crops
from gazenote.evaluation.plain_classifier import PlainClassifier, train_classifier
from gazenote.evaluation.plan import BASE_EXAMPLES_PER_AOI, Model, Part, Plan
from gazenote.evaluation.product import Product
from gazenote.evaluation.results import Evaluation, RecordingFacts, Result, StudyFacts, Unfinished
from gazenote.evaluation.scoring import score
from gazenote.evaluation.split import Split, draw_examples
from gazenote.evaluation.study import Mask, Progress, Study

_FINE_TUNINGS: dict[Model, Callable[..., PaperFrnet | PlainClassifier]] = {
    Model.PAPER: retrain,
    Model.RESNET: partial(train_classifier, RESNET_18),
    Model.MOBILENET: partial(train_classifier, MOBILENET_V2),
}


class Experiment:
    def __init__(self, study: Study, split: Split, plan: Plan, store: ObjectStore, progress: Progress) -> None:
        self._study = study
        self._split = split
        self._plan = plan
        self._store = store
        self._progress = progress
        self._runner = asyncio.Runner()

    def run(self) -> Iterator[Evaluation]:
        """The evaluation so far, after each step. A step that fails is noted, and the others go on."""
        extract_pictures(self._store, self._study, self._progress)
        evaluation = Evaluation(
            gazenote_version=version("gazenote"),
            machine=_machine(),
            seed=self._plan.seed,
            baseline_epochs=self._plan.baseline_epochs,
            study=_facts(self._study, self._split),
            unfinished=[Unfinished(model=model, part=part) for model, part in self._plan.steps],
        )
        with self._runner:
            for step in list(evaluation.unfinished):
                try:
                    self._take(step.model, step.part, evaluation)
                    evaluation.unfinished.remove(step)
                except Exception as error:
                    step.error = str(error) if isinstance(error, GazenoteError) else f"{type(error).__name__}: {error}"
                yield evaluation

    @cached_property
    def _product(self) -> Product:
        return Product(self._store, self._study, self._runner, self._progress)

    def _take(self, model: Model, part: Part, evaluation: Evaluation) -> None:
        if part.is_setting:
            result = self._test(model, part)
            evaluation.settings.setdefault(part, {})[model] = result
        else:
            annotation = Annotation(self._product, self._study, self._plan.seed, self._progress_of(part))
            evaluation.effort[part] = (
                annotation.follow_queue() if part == Part.EFFORT else annotation.follow_recordings()
            )

    def _test(self, model: Model, setting: Part) -> Result:
        study, training = self._study, self._split.training
        lessons = [training]
        if setting == Part.BASE:  # the same draws for every model
            randoms = np.random.default_rng(self._plan.seed).spawn(self._plan.draw_count)
            lessons = [draw_examples(study, training, BASE_EXAMPLES_PER_AOI, random) for random in randoms]
        runs = []
        for number, given in enumerate(lessons, 1):
            progress = self._progress_of(f"{model.caption}, {setting}, run {number} of {len(lessons)}")
            progress("training")
            answers = self._answer(model, given, progress)
            seen = study.labels[given & study.is_scorable]
            runs.append(score(study.aois, seen, study.labels[self._split.tested], answers))
        return Result.of(runs)

    def _answer(self, model: Model, given: Mask, progress: Progress) -> Answers:
        if model == Model.GAZENOTE:
            return self._product.answer(given, self._split.tested)
        if model == Model.COMMONEST:  # of all training labels, since a draw has as many of each AOI
            counts = np.bincount(self._study.labels[self._split.training], minlength=len(self._study.aois))
            shares = np.tile((counts / counts.sum()).astype(np.float32), (self._split.tested.sum(), 1))
            return Answers(shares.argmax(1), shares, training_s=0)
        return self._fine_tune(model, given & self._study.is_scorable, progress)

    def _fine_tune(self, model: Model, given: Mask, progress: Progress) -> Answers:
        study, plan = self._study, self._plan
        crops = [crop for chunk in read_crops(self._store, study, given) for crop in chunk]
        epochs = {"epochs": plan.baseline_epochs} if plan.baseline_epochs else {}
        started = time.perf_counter()
        network = _FINE_TUNINGS[model](
            crops, study.labels[given].tolist(), len(study.aois), seed=plan.seed, progress=progress, **epochs
        )
        training_s = time.perf_counter() - started
        parts = []
        for chunk in read_crops(self._store, study, self._split.tested):
            progress("testing")
            parts.append(network.classify(chunk))
        suggestions, probabilities = (torch.cat(column).numpy() for column in zip(*parts, strict=True))
        return Answers(suggestions, probabilities, training_s)

    def _progress_of(self, step: str) -> Progress:
        return lambda message: self._progress(f"{step}: {message}")


def _machine() -> str:
    device = chosen_device()
    accelerator = torch.cuda.get_device_name(device) if device.type == "cuda" else device.type
    return f"{platform.machine()}, device: {accelerator}, threads: {torch.get_num_threads()}"


def _facts(study: Study, split: Split) -> StudyFacts:
    return StudyFacts(
        name=study.name,
        aois=study.aois,
        merges=study.merges,
        recordings=[
            RecordingFacts(
                name=recording.name,
                fingerprint=recording.fingerprint,
                fixation_count=recording.fixation_count,
                training_count=(split.training & study.is_scorable)[span].sum(),
                tested_count=split.tested[span].sum(),
                warnings=recording.warnings,
            )
            for recording, span in study.spans
        ],
        is_split_by_time=split.is_by_time,
        unlabelled_count=(~study.is_labelled).sum() - study.uncodable_count,
        uncodable_count=study.uncodable_count,
        frameless_count=(study.is_labelled & ~study.is_scorable).sum(),
    )
