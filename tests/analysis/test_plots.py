"""What the plots draw, read back from their artists."""

import io
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import rc_context
from matplotlib.colors import to_hex

from riskzoo.evaluate import InputError, analysis
from riskzoo.evaluate.analysis.palette import COLORS


def bars(figure):
    """By (row label, part): where the bar starts and ends, and its colour."""
    found = {}
    for axes in figure.axes:
        names = [label.get_text() for label in axes.get_yticklabels()]
        for part in axes.containers:
            for bar in part:
                ends = (bar.get_x(), bar.get_x() + bar.get_width())
                found[names[round(bar.get_center()[1])], part.get_label()] = (
                    *ends,
                    to_hex(bar.get_fc()).upper(),
                )
    return found


def texts(figure):
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(svg := io.BytesIO(), format="svg")
    return {
        node.text for node in ElementTree.fromstring(svg.getvalue()).iter("{http://www.w3.org/2000/svg}text")
    }


def test_a_negative_part_is_in_sight_and_a_missing_one_is_not_drawn(awkward):
    figure = analysis.plot_components(awkward)
    drawn, script = bars(figure), "<script>alert(1)</script>"
    assert drawn["$x$", "approx"] == (0, 2, COLORS["approx"])
    assert drawn["$x$", "usability"] == (0, -1, COLORS["usability"])
    assert drawn["$x$", "probe_gen"] == (2, 14, COLORS["probe_gen"])
    assert {part: bar[:2] for (name, part), bar in drawn.items() if name == script} == {
        "approx + usability": (0, 5),
        "probe_gen": (5, 11),
        "enc_gen": (0, -2),
    }
    assert figure.axes[0].get_xlim()[0] < -2


def test_a_risk_without_components_is_one_grey_bar(awkward):
    assert bars(analysis.plot_components(awkward.loc[["$x$"], ["train_test"]])) == {
        ("$x$", "not decomposed"): (0, 14, "#BBBBBB")
    }


def test_169_names_do_not_overlap(published):
    figure = analysis.plot_components(published)
    figure.draw_without_rendering()
    assert {name for name, _ in bars(figure)} == set(published.index)
    for axes in figure.axes:
        boxes = [label.get_window_extent() for label in axes.get_yticklabels()]
        assert not any(map(type(boxes[0]).overlaps, boxes, boxes[1:]))
        assert all(box.x0 >= 0 for box in boxes)


@pytest.mark.parametrize("plot", [analysis.plot_components, analysis.plot_labels, analysis.plot_tradeoff])
def test_names_stay_text(awkward, plot):
    assert set(awkward.index) <= texts(plot(awkward))


def test_a_long_or_unprintable_name_is_tamed(awkward):
    table = awkward.iloc[:2].set_axis(["two\nlines\x00", "a" * 100 + "z" * 100])
    assert {"two lines", "a" * 23 + "…" + "z" * 24} <= texts(analysis.plot_components(table))


def test_the_best_of_2021_has_no_usability(published):
    parts = {part for name, part in bars(analysis.plot_years(published)) if name.endswith("(2021)")}
    assert parts == {"approx + usability", "probe_gen", "enc_gen"}


def test_labels_show_the_measured_points_and_the_forecast(awkward):
    one = awkward.loc[["$x$"]]
    measured, dotted = analysis.plot_labels(one).axes[0].lines
    assert list(measured.get_xdata()) == [30, 50, 300, 1000, 6000]
    assert measured.get_ydata()[1] == one["train-nperclass-5_test"].item()
    assert dotted.get_xydata().tolist() == [
        [6000, 14],
        *([f.n_labels, f.error] for f in analysis.forecast(one)),
    ]


def test_of_many_curves_the_winners_are_named(published):
    assert [text.get_text() for text in analysis.plot_labels(published).legends[0].texts] == [
        "clip_vitl14_px336_extracts",
        "openclip_vith14_extractpred",
        "msn_vitl7_ep200",
        "166 others",
    ]


def test_the_tradeoff_marks_where_approx_is_included(published):
    marks = [
        each for each in analysis.plot_tradeoff(published).axes[0].collections if len(each.get_offsets())
    ]
    opacity = np.concatenate([each.get_facecolors()[:, 3] for each in marks])
    assert (len(opacity), (opacity == 0).sum()) == (169, 23)


@pytest.mark.parametrize(("choice", "level"), [("vit", "resnet"), ("n_parameters", "67,108,864")])
def test_shap_has_a_dot_per_encoder(published, choice, level):
    table = published.drop(columns=["approx", "usability", "enc_gen", "train-nperclass-3_test"])
    figure = analysis.plot_shap(table, choice)
    dots = {axes.get_title(): axes.collections[0] for axes in figure.axes}
    assert {name: len(each.get_offsets()) for name, each in dots.items()} == {"probe_gen": 169, "risk": 169}
    assert to_hex(dots["probe_gen"].get_facecolor()[0]).upper() == COLORS["probe_gen"]
    assert level in [label.get_text() for label in figure.axes[0].get_yticklabels()]


def test_plots_say_what_they_lack(awkward):
    for plot, table, message in [
        (analysis.plot_shap, awkward, "20 self-supervised encoders"),
        (analysis.plot_labels, awkward[["train_test", "n_train"]], "few-shot budget"),
        (analysis.plot_tradeoff, awkward[["train_test"]], "needs"),
        (analysis.plot_components, awkward.iloc[[0] * 601].reset_index(drop=True), "too many to read"),
    ]:
        with pytest.raises(InputError, match=message):
            plot(table)
