"""The reasons, assumptions, warnings and problems of a JSON document, in forms that are easy to compare."""

import os


def codes(notes):
    return [note["code"] for note in notes]


def problems(document):
    return [(os.path.basename(problem["path"]), problem["code"]) for problem in document["problems"]]
