"""A model's service that misbehaves."""

import os

from stillroom.llm.engine import Engine


class BadDriver(Engine):
    def __init__(self, *arguments):
        if arguments[-1]:
            os.abort()
        super().__init__(*arguments)
