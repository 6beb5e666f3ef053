"""Meta-Sim (Kar et al., ICCV 2019): a Distribution Transformer, trained by reconstruction, MMD and a task loss."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...errors import LtsError
from ...grammar.graph import SceneGraph
from ...grammar.place import NoRoomError, place
from ...grammar.sampling import unplaced
from ...grammar.schema import Policy
from ...grammar.transformer import Encoded, Transformer, batched
from ...tasks.labels import Sample
from ..checkpoint import Arrays, prefixed, under
from ..mmd import DistributionLoss
from ..reconstruction import reconstruct
from ..requests import Update
from ..trainable import Trainable, blank_transformer
from .iterative import Iterative, moving_average

_RECONSTRUCTED_SCENES = 256
_BASELINE_DECAY = 0.7
_SURVEY_RENDERS, _MOST_SHIFTS = 600, 64


class _Part(NamedTuple):
    """One loss's share of an update."""

    graphs: list[SceneGraph]
    loss: Callable[[Any], tuple[Tensor, float]]  # from their renders: what to descend, and what to report


class MetaSim(Iterative):
    name, measure = "metasim", "MMD, then reward"

    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        self._own, self._prior = self.settings.metasim, self.grammar.learnable_prior
        self._drawing = self.grammar.with_policy(self.grammar.prior)
        self._scenes = [unplaced(self._drawing, self.seed, index) for index in range(_RECONSTRUCTED_SCENES)]
        self._network = Trainable(blank_transformer(self.grammar, self._scenes, False), self._own.layers, self.seed)
        self._baseline = np.nan
        decoder = [each for name, each in self._network.weights.items() if name.startswith("decoder")]
        self._optimiser = torch.optim.Adam(decoder, self._own.rate)
        if not self._mutable(0).mutable:
            raise LtsError(
                f"{self.grammar.file}: metasim rewrites positions, angles and scales that are drawn from a range, "
                "and its first stage has none. Use --method auto."
            )

    def update(self, done: float, first_scene: int) -> Update:
        if not self.history:
            scenes = [self._network.blank.encode(graph.nodes, self._prior) for graph in self._scenes]
            reconstruct(self._network, scenes, self._own, self.rng())
        own, rng = self._own, self.rng()
        schedule = own.task_loss if self.target.task or self.target.judge else "never"
        matching_ends = 1 - own.task_share if schedule == "in turn" else 1
        stage = min(int(done / max(matching_ends, 1e-9) * len(own.stages)), len(own.stages) - 1)
        transformer, survey = self._mutable(stage), f"survey {stage + 1}"
        if own.survey > 1 and all(each["stage"] != survey for each in self.history):
            return self._surveying(survey, stage, first_scene, rng)
        matching = tasking = None
        if done < matching_ends:
            matching = self._matching(transformer, range(first_scene, first_scene + own.batch), rng)
        if schedule == "jointly" or done >= matching_ends:
            tasking = self._tasking(transformer, range(first_scene, first_scene + own.task_scenes), rng)

        def learn(images: np.ndarray, samples: list[Sample]) -> float:
            losses = [part.loss(seen) for part, seen in ((matching, images), (tasking, samples)) if part]
            self._optimiser.zero_grad()
            torch.stack([loss for loss, _ in losses]).sum().backward()
            self._optimiser.param_groups[0]["lr"] = own.rate * (1 - 0.9 * done)
            self._optimiser.step()
            return losses[0][1]

        stage_name, images = ("matching", matching.graphs) if matching else ("task loss", [])
        scored = tasking.graphs if tasking else []
        if self.target.judge:
            return Update(stage_name, images, (), learn, len(scored))
        return Update(stage_name, images, scored, learn)

    def result(self) -> tuple[Policy, Transformer]:
        return self.grammar.prior, replace(self._network.frozen(), mutable=self._mutable(len(self._own.stages)).mutable)

    def state(self) -> Arrays:
        moments = self._optimiser.state_dict()["state"]
        adam = {f"adam/{index}/{key}": each.numpy() for index, parts in moments.items() for key, each in parts.items()}
        weights = prefixed("weights", dict(self._network.frozen().weights))
        return super().state() | weights | adam | {"baseline": np.array([self._baseline])}

    def restore(self, state: Arrays) -> None:
        super().restore(state)
        for name, values in under("weights", state).items():
            self._network.weights[name].data = torch.tensor(values)
        saved = self._optimiser.state_dict()
        for index in saved["param_groups"][0]["params"]:
            saved["state"][index] = {key: torch.tensor(each) for key, each in under(f"adam/{index}", state).items()}
        self._optimiser.load_state_dict(saved)
        self._baseline = float(state["baseline"][0])

    @cached_property
    def _distribution_loss(self) -> DistributionLoss:
        return DistributionLoss(self.target.learning["images"], self._own.resize)

    def _mutable(self, stage: int) -> Transformer:
        return self._matched([each for listed in self._own.stages[: stage + 1] for each in listed])

    def _matched(self, patterns: Sequence[str]) -> Transformer:
        blank = self._network.blank
        return replace(blank, mutable=tuple(n for n in blank.mutable if any(fnmatchcase(n, each) for each in patterns)))

    def _transformed(self, transformer: Transformer, scenes: range) -> list[tuple[SceneGraph, Encoded, Tensor]]:
        """Unplaced scenes, with the attributes that the network gives each."""
        graphs = [unplaced(self._drawing, self.seed, index) for index in scenes]
        encoded = [transformer.encode(graph.nodes, self._prior) for graph in graphs]
        attributes = self._network.attributes(batched(encoded)).split([len(graph.nodes) for graph in graphs])
        return list(zip(graphs, encoded, attributes, strict=True))

    def _placed(self, transformer: Transformer, graph: SceneGraph, attributes: np.ndarray) -> SceneGraph | None:
        copy = replace(graph, nodes=[replace(node, attributes=dict(node.attributes)) for node in graph.nodes])
        transformer.write(copy.nodes, self._prior, attributes)
        try:
            place(copy)
        except NoRoomError:
            return None
        return copy

    def _matching(self, transformer: Transformer, scenes: range, rng: np.random.Generator) -> _Part:
        """The MMD's gradient crosses the renderer by central differences, for some attributes of each scene."""
        centres, nudged, owners, outputs, overshoot = [], [], [], [], torch.zeros(())
        for graph, encoded, attributes in self._transformed(transformer, scenes):
            bounded = attributes[torch.from_numpy((encoded.sources >= 0) & ~encoded.wraps)]
            overshoot = overshoot + (bounded - bounded.clamp(0, 1)).square().sum()
            values = attributes.detach().numpy()
            if (centre := self._placed(transformer, graph, values)) is None:
                continue
            centres.append(centre)
            cells = [(row, slot) for row, slot in np.argwhere(encoded.sources >= 0) if centre.nodes[row].matrix]
            for row, slot in rng.permutation(cells)[: self._own.differences]:
                nudge = np.zeros_like(values)
                nudge[row, slot] = self._own.step
                up, down = (self._placed(transformer, graph, values + sign * nudge) for sign in (1, -1))
                if up and down:
                    nudged += [up, down]
                    owners.append(len(centres) - 1)
                    outputs.append(attributes[row, slot] * max(len(cells) / self._own.differences, 1))

        def loss(images: np.ndarray) -> tuple[Tensor, float]:
            mmd, by_pixel = self._distribution_loss(images[: len(centres)])
            slopes = central_differences(by_pixel[owners], images[len(centres) :], self._own.step)
            return overshoot + sum(output * slope for output, slope in zip(outputs, slopes.tolist(), strict=True)), mmd

        return _Part(self._some(centres) + nudged, loss)

    def _surveying(self, name: str, stage: int, first_scene: int, rng: np.random.Generator) -> Update:
        """Not in the paper. Descent stops at a pose that only resembles the photos', such as upside down."""
        transformer, steps = self._mutable(stage), self._own.survey
        surveyed = self._matched(self._own.stages[stage])
        sources = batched([surveyed.encode(graph.nodes, self._prior) for graph in self._scenes]).sources
        slots = (sources >= 0).any(axis=0)
        drawn = rng.integers(steps, size=(_SURVEY_RENDERS, len(slots))) * slots
        grid = list(dict.fromkeys([(0,) * len(slots), *map(tuple, drawn.tolist())]))[:_MOST_SHIFTS]
        shifts = (np.array(grid) / steps + 0.5) % 1 - 0.5
        scenes = self._transformed(transformer, range(first_scene, first_scene + _SURVEY_RENDERS // len(shifts)))
        tried = [
            [
                placed
                for graph, _, each in scenes
                if (placed := self._placed(transformer, graph, each.detach().numpy() + shift))
            ]
            for shift in shifts
        ]

        def learn(images: np.ndarray, _: list[Sample]) -> float:
            parts = np.split(images, np.cumsum(list(map(len, tried)))[:-1])
            losses = [self._distribution_loss(part)[0] if len(part) else np.inf for part in parts]
            self._network.shift(shifts[np.argmin(losses)])
            return min(losses)

        return Update(name, self._some([graph for graphs in tried for graph in graphs]), (), learn)

    def _tasking(self, transformer: Transformer, scenes: range, rng: np.random.Generator) -> _Part:
        """REINFORCE, on attributes drawn round the decoder's and the score of a task model tuned on those scenes."""
        graphs, log_prob = [], torch.zeros(())
        for graph, encoded, attributes in self._transformed(transformer, scenes):
            drawn, likelihood = drawn_round(attributes, self._own.noise, rng)
            if placed := self._placed(transformer, graph, drawn):
                graphs.append(placed)
                log_prob = log_prob + likelihood[torch.from_numpy(encoded.sources >= 0)].sum() / len(scenes)

        def loss(samples: list[Sample]) -> tuple[Tensor, float]:
            if judge := self.target.judge:
                reward = judge(graphs)
            else:
                reward = self.reward(self.warm_model, samples, self._own.task_epochs, int(rng.integers(2**31)))
            baseline = moving_average(self._baseline, reward, 1)
            self._baseline = moving_average(baseline, reward, _BASELINE_DECAY)
            return -(reward - baseline) * log_prob, reward

        return _Part(self._some(graphs), loss)

    def _some(self, graphs: list[SceneGraph]) -> list[SceneGraph]:
        if not graphs:
            raise LtsError(f"{self.grammar.file}: the transformed scenes have no room for their solids. Lower 'rate'.")
        return graphs


def central_differences(by_pixel: np.ndarray, pairs: np.ndarray, step: float) -> np.ndarray:
    """A loss's slope in each attribute, from its gradient in the pixels and renders a step up and a step down."""
    return (by_pixel * (pairs[::2].astype(np.float32) - pairs[1::2])).sum(axis=(1, 2, 3)) / (2 * step)


def drawn_round(centres: Tensor, deviation: float, rng: np.random.Generator) -> tuple[np.ndarray, Tensor]:
    """Gaussian draws and their log-probabilities. The draws are detached, or those would have no gradient."""
    drawn = centres.detach().numpy() + rng.normal(0, deviation, centres.shape)
    return drawn, -(torch.from_numpy(drawn).float() - centres).square() / (2 * deviation**2)
