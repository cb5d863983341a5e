"""One HTML file that opens offline. It has no script, and holds only what a visitor may see."""

from collections.abc import Sequence

import altair as alt
import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from limeade_app import GENERATED, findings
from limeade_app.charts import logs as charts
from limeade_core.library import Library
from limeade_core.store import aggregates
from limeade_core.store.events import now
from simulations import runs

WIDTH = 400


def render(library: Library, run_ids: Sequence[str] = ()) -> str:
    used, contents = findings.evidence(library, run_ids), aggregates.contents(library.store)
    activity = aggregates.activity(library.store, aggregates.Filters())
    log_charts = [charts.mix(activity.mix), charts.spread(activity.spread)] if activity.mix.any() else []
    if len(activity.periods):
        log_charts += [
            draw(activity.periods, activity.unit)
            for draw in (charts.actions_over_time, charts.feeds_over_time)
        ]
    pins = "".join(f" --run {run.run_id}" for run in used.values())
    templates = Environment(loader=PackageLoader(__name__, ""), autoescape=True, undefined=StrictUndefined)
    templates.filters |= {"svg": _svg, "table": _table}
    return templates.get_template("report.html").render(
        runs=used,
        findings=findings.find(used, library.defaults).values(),
        generated=GENERATED * library.generated,
        counts=findings.counts(contents),
        sources=contents.sources,
        untimed=activity.untimed,
        log_charts=log_charts,
        about=library.index.about,
        commands=[
            *(runs.command(run.settings) for run in used.values()),
            f"limeade report{pins} -o report.html",
        ],
        version=runs.VERSION,
        made=now(),
    )


def _svg(chart: alt.typing.ChartType) -> str:
    import vl_convert

    spec = (
        chart.properties(width=WIDTH).configure_view(stroke=None).configure_axis(gridColor="#eee").to_dict()
    )
    return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])


def _table(frame: pd.DataFrame) -> str:
    times = {name: frame[name].dt.strftime("%Y-%m-%d") for name in frame.select_dtypes("datetime")}
    small = {"p_holm": lambda p: "< 0.001" if p < 0.001 else f"{p:.3f}"}
    return frame.assign(**times).to_html(
        index=False, border=0, na_rep="", float_format="{:.3f}".format, formatters=small, escape=True
    )
