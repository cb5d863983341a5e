"""Getting a page its run: saved, made on the spot, or made in the background."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from limeade_app.jobs import Job
from limeade_app.shell import Visit
from limeade_app.widgets import plain, watch, working
from limeade_core.library import Library
from simulations import runs
from simulations.runs import Run
from simulations.workers import Workers

QUICK = 150  # feeds; more are run in the background


def linked(visit: Visit, kind: str) -> Run | None:
    """The run that the URL names."""
    run_id = st.query_params.get("run")
    run = runs.load(visit.library, run_id) if run_id else None
    if run_id and not run:
        st.warning("The run in this link is no longer in the store.")
    return run if run and run.kind == kind else None


def result_for(visit: Visit, settings: Any) -> Run | None:
    """A visitor gets what is saved and starts nothing. None means that the page has said why there is no run."""
    library = visit.library
    run = runs.latest(library, settings)
    if not visit.can_edit:
        run = run or runs.latest(library, runs.kind_of(settings))
        if not run:
            st.info("No editor has run this yet.")
    elif not run or run.stale:
        if len(library.feeds()) <= QUICK:
            with working() as progress:
                return runs.run(library, settings, workers=Workers(progress, jobs=1))
        in_background(visit, settings, "Run it on the log as it is now")
    return run


def long_result_for(visit: Visit, settings: Any, label: str) -> Run | None:
    """The linked run, or else the newest saved one, while an editor can start the one with these settings."""
    kind = runs.kind_of(settings)
    if run := pinned(visit, kind):
        return run
    exact = runs.latest(visit.library, settings) if visit.can_edit else None
    run = exact or runs.latest(visit.library, kind)
    if visit.can_edit and (not exact or exact.stale):
        in_background(visit, settings, label)
        if run and not exact:
            st.caption("Below is the latest run, which had other settings.")
    elif not run:
        st.info("No editor has run this yet.")
    return run


def summary(library: Library, run_id: str, function: Callable[[pd.DataFrame], Any]) -> Any:
    """A function of a saved run's rows, in the form that `caching.cached` keeps."""
    return function(run.result) if (run := runs.load(library, run_id)) else st.rerun()


def in_background(visit: Visit, settings: Any, label: str) -> None:
    """A button that starts the run, or its progress. A run that was cancelled or killed resumes."""
    job = Job(visit.library.store.path, runs.kind_of(settings))
    if not job.running and st.button(label, type="primary", key=f"start-{job.name}"):
        st.query_params.pop("run", None)
        job.start(*runs.arguments(settings))
        st.rerun()
    if job.running:
        watch(job)
    elif job.error:
        st.error(plain(job.error))


def provenance(run: Run) -> None:
    if run.stale:
        st.warning("The papers or the log have changed since this run.", icon=":material/history:")
    with st.expander(f"Run {run.run_id}, {run.created:%d %b %Y %H:%M} UTC"):
        st.code(runs.command(run.settings), language=None, wrap_lines=True)
        st.caption(f"Data {run.fingerprint}, index generation {run.generation}, LIMEADE {run.version}.")
        st.markdown(f"[A link to this very run](?run={run.run_id})")


def pinned(visit: Visit, kind: str) -> Run | None:
    """The run that the URL names, with a way back to the settings."""
    run = linked(visit, kind)
    if run and visit.can_edit and st.button("Choose other settings", icon=":material/tune:"):
        del st.query_params["run"]
        st.rerun()
    return run
