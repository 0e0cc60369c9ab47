"""Every use case, by the action that its audit lines store."""

import importlib
import pkgutil
from collections.abc import Container
from functools import cache

from django.core.exceptions import ImproperlyConfigured

import tables
from tables.writing.path import Topic, UseCase
from tables.writing.results import UseCaseResult


@cache
def use_cases() -> dict[str, UseCase[..., UseCaseResult]]:
    names = [module.name for module in pkgutil.walk_packages(tables.__path__, "tables.")]
    modules = [importlib.import_module(name) for name in names if ".migrations" not in name]
    found = {id(one): one for module in modules for one in vars(module).values() if isinstance(one, UseCase)}
    by_action = {one.action: one for one in found.values()}
    if len(by_action) < len(found):
        raise ImproperlyConfigured("Two use cases declare the same action.")
    return by_action


def actions_in(topic: Topic) -> list[str]:
    return [action for action, use_case in use_cases().items() if use_case.topic == topic]


def routine_actions_of(packages: Container[str]) -> list[str]:
    """The routine actions that are declared in these folders of `tables`."""
    cases = use_cases()
    return [
        one for one in actions_in(Topic.ROUTINE) if cases[one].function.__module__.split(".")[1] in packages
    ]


def action_label(action: str) -> str:
    """An action's label, with a fallback for old actions that no longer exist."""
    use_case = use_cases().get(action)
    return str(use_case.label) if use_case else action.replace("_", " ").capitalize()
