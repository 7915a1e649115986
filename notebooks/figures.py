"""The notebooks' static figures, so that their cells show graphmem and not matplotlib."""

import warnings
from itertools import product

import matplotlib.dates as dates
import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
from IPython.display import display
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

INK, FAINT, ALARM = "#1f2937", "#9aa5b4", "#d9480f"
TYPES = {"service": "#a5c8f5", "datastore": "#a9dfb5", "topic": "#f7dc8c", "external": "#d5bff0", "host": "#cfd5dd"}
OTHERS = ("#a5c8f5", "#f7c59f", "#a9dfb5", "#d5bff0", "#f7dc8c")

warnings.filterwarnings("ignore", "IProgress not found")  # the model loader looks for progress bars that we do not need
plt.rcParams.update(
    {
        "figure.dpi": 90,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlelocation": "left",
        "axes.titleweight": "bold",
        "legend.frameon": False,
    }
)


def table(frame):
    """Whole sentences, plain dates, no index and no blanks spelt as NaN. Stored text is escaped."""

    def cell(value):
        if isinstance(value, tuple | list):
            return ", ".join(value)
        return f"{value:%Y-%m-%d}" if isinstance(value, pd.Timestamp) else " ".join(str(value).split())

    shown = frame.astype(object).where(frame.notna(), "").map(cell)
    with pd.option_context("display.max_colwidth", None):
        display(
            {"text/html": shown.to_html(index=False, border=0), "text/plain": shown.to_string(index=False)}, raw=True
        )


def network(graph, title, lit=()):
    """Arrows from subject to object. `lit` holds the (subject, object) pairs to stand out."""
    places, lit = _layout(nx.Graph(graph)), set(lit)
    standing_out = {node for pair in lit for node in pair} or set(graph)
    _, axes = plt.subplots(figsize=(11, 5.4), layout="tight")
    colours = {type_: TYPES.get(type_, "#eee") for _, type_ in graph.nodes(data="type")}
    boxes = {}
    for node, type_ in graph.nodes(data="type"):
        alpha = 1 if node in standing_out else 0.45
        box = {"boxstyle": "round,pad=0.45", "facecolor": colours[type_], "edgecolor": "none", "alpha": alpha}
        label = axes.text(*places[node], node, ha="center", va="center", color=INK, alpha=alpha, bbox=box)
        boxes[node] = label.get_bbox_patch()
    for start, end in nx.DiGraph(graph).edges:
        style = {"color": ALARM, "linewidth": 2} if (start, end) in lit else {"color": FAINT, "linewidth": 1}
        style |= {"patchA": boxes[start], "patchB": boxes[end], "arrowstyle": "-|>", "mutation_scale": 14}
        axes.annotate("", places[end], places[start], arrowprops=style)
    axes.update_datalim(list(places.values()))
    axes.margins(0.05)
    axes.autoscale_view()
    axes.set_title(title)
    axes.axis("off")
    _legend(axes, colours)
    plt.show()


def _layout(graph):
    """Of several tries, the one that keeps nodes farthest from others' edges, turned to lie on its long side."""

    def clearance(places):
        gaps = []
        for node, edge in product(graph, graph.edges):
            if node not in edge:
                start, along = places[edge[0]], places[edge[1]] - places[edge[0]]
                nearest = start + np.clip((places[node] - start) @ along / (along @ along), 0, 1) * along
                gaps.append(np.linalg.norm(places[node] - nearest))
        return min(gaps, default=0)

    best = max((nx.kamada_kawai_layout(graph, pos=nx.random_layout(graph, seed=n)) for n in range(30)), key=clearance)
    *_, turn = np.linalg.svd(np.array(list(best.values())))
    return {node: turn @ place for node, place in best.items()}


def ranking(frame, value, title):
    """A bar for each entity, coloured by its type."""
    _, axes = plt.subplots(figsize=(8, 0.32 * len(frame) + 0.8))
    colours = {type_: TYPES.get(type_, "#eee") for type_ in frame.type}
    axes.bar_label(axes.barh(frame.entity, frame[value], color=[colours[type_] for type_ in frame.type]), padding=3)
    axes.invert_yaxis()
    axes.set(title=title, xticks=[])
    axes.spines["bottom"].set_visible(False)
    _legend(axes, colours)
    plt.show()


def timeline(spells, until, title):
    """A row for each entity, and a bar for each of its owners."""
    _, axes = plt.subplots(figsize=(9, 0.45 * spells.entity.nunique() + 0.8))
    colours = {owner: OTHERS[n % len(OTHERS)] for n, owner in enumerate(sorted(set(spells.owner)))}
    start = dates.date2num(spells.valid_from)
    end = dates.date2num(spells.valid_to.fillna(pd.Timestamp(until, tz="UTC")))
    bars = axes.barh(spells.entity, end - start, left=start, color=list(spells.owner.map(colours)), edgecolor="white")
    axes.bar_label(bars, spells.owner, label_type="center", color=INK)
    axes.xaxis.set(major_locator=dates.MonthLocator(), major_formatter=dates.DateFormatter("%b"))
    axes.invert_yaxis()
    axes.set_title(title)
    plt.show()


def trend(counts, title):
    """A series of counts by date."""
    _, axes = plt.subplots(figsize=(9, 2.6))
    axes.step(counts.index, counts, where="post", color=ALARM, linewidth=2)
    axes.xaxis.set(major_locator=dates.MonthLocator(), major_formatter=dates.DateFormatter("%b"))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(title=title, ylim=(0, counts.max() + 1))
    plt.show()


def comparison(shares, title):
    """A group of bars for each row, and a bar for each column."""
    axes = shares.plot.bar(figsize=(8, 3), rot=0, color=OTHERS, width=0.8, title=title, xlabel="", yticks=[])
    for bars in axes.containers:
        axes.bar_label(bars, fmt="{:.0%}", padding=2)
    axes.set_ylim(0, 1.15)
    axes.spines["left"].set_visible(False)
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.12), ncols=len(shares.columns))
    plt.show()


def _legend(axes, colours):
    handles = [Patch(color=colour, label=label) for label, colour in colours.items()]
    axes.legend(handles=handles, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=len(handles))
