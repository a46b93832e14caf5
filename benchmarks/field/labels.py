"""Read the labels that the failing causes were given."""

import sys
import tomllib
from pathlib import Path

from .results import Cause

FILE = Path(__file__).with_name("labels.toml")
HEADINGS = {"fix": "Would be fixed", "true": "True, nobody would act", "false": "False"}

Labels = dict[str, dict[str, str]]


def read_labels() -> Labels:
    """Give, for each project, the label of each digest."""
    labels: Labels = tomllib.loads(FILE.read_text())
    for project, causes in labels.items():
        if not isinstance(causes, dict):
            sys.exit(f"{FILE}: {project} belongs to no project. Put it under a heading [PROJECT].")
        for digest, label in causes.items():
            if not isinstance(label, str) or label not in HEADINGS:
                known = ", ".join(f'"{word}"' for word in HEADINGS)
                sys.exit(f"{FILE}: {digest} has the label {label!r}. Use one of {known}.")
    return labels


def label_of(cause: Cause, project: str, labels: Labels) -> str | None:
    """Findings that were labelled apart may have become one cause, which is worth its best."""
    known = labels.get(project, {})
    given = {known.get(digest) for digest in cause.digests}
    return next((label for label in HEADINGS if label in given), None)
