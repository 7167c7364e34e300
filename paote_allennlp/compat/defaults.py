"""Changes to AllenNLP's defaults that a plugin cannot make for itself."""

from collections.abc import Iterator
from types import ModuleType

CONFIG_VARIABLES = (
    "PAOTE_DATASET",
    "PAOTE_LANGUAGE",
    "PAOTE_ENCODER",
    "PAOTE_SEED",
    "PAOTE_GLOVE",
    "PAOTE_MODEL",
)


def plugins(module: ModuleType) -> Iterator[None]:
    """Loads this plugin, and of allennlp-models only the part that downloads nothing at import."""
    yield
    others = [name for name in module.DEFAULT_PLUGINS if name != "allennlp_models"]
    vars(module)["DEFAULT_PLUGINS"] = (*others, "allennlp_models.tagging", "paote_allennlp.plugin")


def only_the_plugin(module: ModuleType) -> Iterator[None]:
    """AllenNLP imports every module of a package. Of ours, some need extras that it does not."""
    yield
    stock = module.import_module_and_submodules

    def import_package(package_name: str, exclude: set[str] | None = None) -> None:
        if package_name in ("paote_allennlp", "paote_allennlp.plugin"):
            import paote_allennlp.plugin  # noqa: F401
        else:
            stock(package_name, exclude)

    vars(module)["import_module_and_submodules"] = import_package


def commands(module: ModuleType) -> Iterator[None]:
    """Built-in subcommands are parsed before plugins load, so ours must be registered sooner."""
    yield
    import paote_allennlp.plugin.commands  # noqa: F401


def variables(module: ModuleType) -> Iterator[None]:
    """`std.extVar` fails on an unset variable, so ours reach a config as empty strings."""
    yield
    environment = module._environment_variables
    blank = dict.fromkeys(CONFIG_VARIABLES, "")
    vars(module)["_environment_variables"] = lambda: blank | environment()
