"""The script that `limeade study serve` runs."""

from limeade_app.study.screen import show_study

show_study()
