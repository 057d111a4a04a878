"""Hidden nodes, and graphs to and from dagitty, Graphviz and networkx."""

import copy
import pickle
import re
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from condind import CPDAG, DAG, UndirectedGraph
from tests.unit.small_graphs import PUBLISHED, published_text

PASTED = """
// Drawn in the browser
strict DAG study {
bb="-3,-0.5,2,1.2"
"body mass" [adjusted,pos="-0.5, .25"]
x [exposure,pos="-2.000,1.000",label="a [dose]; in mg"]   # the treatment
y [o; pos="1,1"]
gene [latent]
/* arrows: a -> b */
"body mass" -> { x y } gene -> "body mass" [beta=-0.3]
x ->
  y [pos="0,2"]
x <-> z [pos="-2,-1"]
}
"""


def notes(dag):
    return dag.hidden, dag.exposure, dag.outcome, dag.adjusted, dict(dag.positions)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_pasted_text_keeps_its_roles_and_positions(newline):
    dag, mass, u = DAG(PASTED.replace("\n", newline)), "body mass", "U(x,z)"
    assert dag.variables == (mass, "x", "y", "gene", "z", u)
    assert dag.edges == {(mass, "x"), (mass, "y"), ("gene", mass), ("x", "y"), (u, "x"), (u, "z")}
    places = {mass: (-0.5, 0.25), "x": (-2, 1), "y": (1, 1), u: (-2, -1)}
    assert notes(dag) == ({"gene", u}, {"x"}, {"y"}, {mass}, places)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("a -> {b c}", "a -> b; a -> c"),
        ("{a, b} -> {c; d} <- e", "a -> c <- b -> d <- a; c <- e -> d"),
        ("a -> {b -> c} -> d", "a -> b -> c -> d; a -> c; b -> d"),
        ("dag{a->b c->d e}", "a -> b; c -> d; e"),
        ('dag { graph [bb="0,0,1,1"] a }', "a"),
        ("dag\n{\n}", ""),
        ("dag -> graph", '"dag" -> "graph"'),
        ("a -> b # not c -> d\ne", "a -> b; e"),
        ("{u v} [latent]; x-ray [e]", 'u [l]; v [unobserved]; "x-ray"'),
        ("b ↔ a; a<->b", '"U(a,b)" [latent]; a <- "U(a,b)" -> b'),
    ],
)
def test_short_forms_mean_what_they_do_in_dagitty(text, plain):
    assert DAG(text) == DAG(plain)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dag { a -- b }", "a -- b has no direction"),
        *((f"dag {{ a{link}b }}", "unknown end") for link in ["@->", "<-@", "@-@", "@--", "--@"]),
        *(
            (f"{kind} {{ a -> b }}", f"a {kind} cannot")
            for kind in ["pdag", "mag", "pag", "digraph"]
        ),
        ("dag { a -> s  s [selected] }", "selection cannot be represented"),
        ("dag { s [s] }", "selection cannot be represented"),
        ("dag { u [latnet] }", "may be latent, .* not 'latnet'"),
        ("u -> a [latent]", r"an edge cannot be \[latent\]"),
        ('a [pos="1"]', "a position is two numbers"),
        ("dag { a [latent }", r"unexpected '\['"),
        ('dag { "a -> b }', "unexpected '\"'"),
        ("dag { a -> b } }", "unexpected '}'"),
        ("dag { a -> }", "a name at both ends"),
        ("dag { a, b -> c }", "the comma is ambiguous"),
        ("dag { a /* b }", "unexpected '/'"),
        ("a -> b#1", "unexpected '#'"),
        ("a <-> a", "self-loop"),
        ("{" * 5000, "unexpected '{'"),
    ],
)
def test_what_cannot_be_represented_is_refused(text, message):
    with pytest.raises(ValueError, match=message):
        DAG(text)


@pytest.mark.parametrize("name", sorted(file.stem for file in PUBLISHED.glob("*.txt")))
def test_published_graphs_are_read_whole_and_written_as_dagitty_wrote_them(name):
    text = published_text(name)
    if "selected" in text:
        with pytest.raises(ValueError, match=r"at 'S \[selected"):
            DAG(text)
        text = text.replace("selected,", "")
    # The frame, and the bends of arrows, are not kept.
    kept = re.sub(r"bb=.*\n|(?<= -> )(\S+) \[.*", r"\1", text)
    assert sorted(DAG(text).to_dagitty().splitlines()) == sorted(kept.strip().splitlines())


@pytest.mark.parametrize(
    "rebuild",
    [
        DAG,
        copy.deepcopy,
        lambda dag: pickle.loads(pickle.dumps(dag)),
        lambda d: DAG(d.to_dagitty()),
    ],
)
def test_copies_keep_everything(rebuild):
    dag = DAG(PASTED)
    assert rebuild(dag) == dag and notes(rebuild(dag)) == notes(dag)


names = st.text('ab ,"\\<->#/[]{}();é', max_size=4).filter(lambda name: not name.endswith("\\"))


# A graph with many edges prints as a summary, which cannot be read back.
@given(
    st.lists(names | st.sampled_from(["x", "y", "dag", "bb"]), unique=True, max_size=10),
    st.randoms(),
)
def test_hidden_nodes_and_odd_names_survive_every_round_trip(names, rng):
    edges = [edge for edge in combinations(names, 2) if rng.random() < 0.4]
    dag = DAG(edges, nodes=names, hidden=[name for name in names if rng.random() < 0.3])
    assert DAG(dag.to_dagitty()) == DAG(dag.to_networkx()) == eval(repr(dag)) == dag


def test_hidden_nodes_count_in_equality_and_roles_do_not():
    assert DAG("u -> a", hidden="u") == DAG("u [latent]; u -> a") != DAG("u -> a")
    assert DAG('a [exposure,pos="0,0"]') == DAG("a")
    assert DAG([(0, 1)], hidden=0).hidden == {0}
    assert len(DAG('"a,b" <-> c; a <-> "b,c"').hidden) == 2
    with pytest.raises(ValueError, match="unknown variable 'U'; the nearest name is 'u'"):
        DAG("u -> a", hidden="U")


def test_hidden_nodes_are_shown():
    assert repr(DAG("u -> a <-> b", hidden="u")) == """DAG("u -> a; a <-> b", hidden=['u'])"""
    assert repr(DAG([(0, 1)], hidden=0)) == "DAG([(0, 1)], hidden=[0])"
    more = DAG('a <-> b; c -> "U(a,b)"')
    assert eval(repr(more)) == DAG(more.to_dagitty()) == more


def test_the_latent_nodes_of_a_pgmpy_graph_are_hidden():
    import pgmpy.base

    assert DAG(pgmpy.base.DAG([("u", "a")], latents={"u"})) == DAG("u -> a", hidden="u")


@pytest.mark.parametrize("names", [["a\nb"], ["a\\"], ["graph"], [1, "1"]])
def test_names_that_dagitty_would_misread_are_refused(names):
    with pytest.raises(ValueError, match=re.escape(repr(names[-1]))):
        DAG(nodes=names).to_dagitty()


@pytest.mark.parametrize(
    ("graph", "dot"),
    [
        (DAG("u -> a", hidden="u"), 'digraph { "u" [style=dashed] "a" "u" -> "a" }'),
        (UndirectedGraph([(1, "node")]), 'graph { "1" "node" "1" -- "node" }'),
        (CPDAG("a -> b; a -- c"), 'digraph { "a" "b" "c" "a" -> "b" "a" -> "c" [dir=none] }'),
        (DAG(nodes=['"]; <b>&lt;\\N\\']), r'digraph { "\"]; <b>&amp;lt;\\N\\" }'),
    ],
)
def test_text_for_graphviz(graph, dot):
    assert graph.to_dot().split() == dot.split()
