from importlib import import_module

from django.apps import AppConfig

from parlor.translations.catalogs import compile_if_stale

# Plans and entry fees follow what happens to their bills.
_REGISTER_ON_IMPORT = ("tables.events.fees", "tables.games.admissions", "tables.plans.holdings")


class ParlorConfig(AppConfig):
    name = "parlor"

    def import_models(self) -> None:
        # Compile here, not in ready(): importing models may already translate, and Django reads a catalog
        # only once.
        compile_if_stale()
        super().import_models()

    def ready(self) -> None:
        # By name, because a linter's fix removes an import statement that looks unused.
        for module in _REGISTER_ON_IMPORT:
            import_module(module)
