"""Runs a patch around the import of the AllenNLP module that it is for."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

from paote_allennlp.compat import archives, defaults, libraries

Patch = Callable[[ModuleType], Iterator[None]]
"""A generator. The module's own code runs at its `yield`."""

PATCHES: dict[str, Patch] = {
    "allennlp.common.cached_transformers": libraries.old_tokenizer_methods,
    "allennlp.common.push_to_hf": libraries.old_hub_names,
    "allennlp.data.image_loader": libraries.optional_torchvision,
    "allennlp.modules.vision.grid_embedder": libraries.optional_torchvision,
    "allennlp.modules.vision.region_detector": libraries.optional_torchvision,
    "allennlp.training.learning_rate_schedulers.pytorch_lr_schedulers": libraries.quiet_plateau,
    "allennlp.training.optimizers": libraries.old_adamw,
    "allennlp.commands": defaults.commands,
    "allennlp.common.params": defaults.variables,
    "allennlp.common.plugins": defaults.plugins,
    "allennlp.common.util": defaults.only_the_plugin,
    "allennlp.common.from_params": archives.own_files_only,
    "allennlp.common.registrable": archives.registered_parts_only,
    "allennlp.data.tokenizers.sentence_splitter": archives.included_pipelines_only,
    "allennlp.data.tokenizers.spacy_tokenizer": archives.included_pipelines_only,
    "allennlp.models.archival": archives.safe_archives,
}


class _PatchingLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        with contextmanager(PATCHES[self.name])(module):
            super().exec_module(module)


def patched_spec(name: str, path: Sequence[str] | None) -> ModuleSpec | None:
    spec = PathFinder.find_spec(name, path) if name in PATCHES else None
    if spec and spec.origin:
        spec.loader = _PatchingLoader(name, spec.origin)
    return spec
