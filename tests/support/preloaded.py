"""What the commands of mishaps.py import as they go, so that no kill lands in an import."""
# ruff: noqa: F401

import numpy.ma
import pydantic.dataclasses
import pylatexenc.latex2text
import rich.progress
import sqlalchemy.dialects.sqlite
import tylax
import typst

import exercises.language_models.seq2seq_loss.kind
import stepmark.cli.main
import stepmark.exam.build
import stepmark.jobs.scan
import stepmark.review.history
import stepmark.review.release
import stepmark.scan.reading.recogniser
from stepmark.store.tables import every_table

every_table()
