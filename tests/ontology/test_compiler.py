"""The compiler, on small made-up sources in the shape of VerbNet 3.3, VerbNet 3.4 and WordNet."""

import os
import subprocess
import sys

import pytest
from rdflib import RDFS, Graph, Literal, Namespace

from sequela.ontology import vocabulary
from sequela.ontology.compiler.__main__ import main

LEX, ROLE, SQ, VN = (Namespace(vocabulary.PREFIXES[name]) for name in ("lex", "role", "sq", "vn"))

STYLE_33 = """<!DOCTYPE VNCLASS SYSTEM "vn_class-3.dtd">
<VNCLASS ID="zap-42.9">
  <MEMBERS><MEMBER name="zap" wn="" grouping=""/><MEMBER name="zap-out"/><MEMBER name="laser-zap"/></MEMBERS>
  <THEMROLES>
    <THEMROLE type="Patient"><SELRESTRS logic="or">
      <SELRESTR Value="+" type="human"/>
      <SELRESTRS><SELRESTR Value="+" type="location"/><SELRESTR Value="-" type="region"/></SELRESTRS>
    </SELRESTRS></THEMROLE>
    <THEMROLE type="Agent"><SELRESTRS/></THEMROLE>
  </THEMROLES>
  <FRAMES><FRAME>
    <DESCRIPTION primary="NP V NP PP" secondary="Transitive; &quot;with&quot;"/>
    <EXAMPLES><EXAMPLE>The robot zapped the moth.</EXAMPLE></EXAMPLES>
    <SYNTAX>
      <NP value="Agent"><SYNRESTRS/></NP><VERB/>
      <NP value="Patient"><SYNRESTRS><SYNRESTR Value="+" type="plural"/></SYNRESTRS></NP>
      <PREP value="with | by"><SELRESTRS/></PREP><LEX value="it"/>
    </SYNTAX>
    <SEMANTICS><PRED bool="!" value="alive"><ARGS>
      <ARG type="Event" value="result(E)"/><ARG type="ThemRole" value="?Patient"/>
    </ARGS></PRED></SEMANTICS>
  </FRAME></FRAMES>
  <SUBCLASSES><VNSUBCLASS ID="zap-42.9-1">
    <MEMBERS><MEMBER name="frazzle"/></MEMBERS><THEMROLES/><FRAMES/><SUBCLASSES/>
  </VNSUBCLASS></SUBCLASSES>
</VNCLASS>"""

STYLE_34 = """<VNCLASS ID="dawdle_on-200.1">
  <MEMBERS><MEMBER fn_mapping="None" name="dawdle on" verbnet_key="dawdle#1" wn="" features=""/></MEMBERS>
  <THEMROLES><THEMROLE type="Eventuality"><SELRESTRS/></THEMROLE><THEMROLE type="Novelty"/></THEMROLES>
  <FRAMES><FRAME>
    <DESCRIPTION primary="NP V"/>
    <SYNTAX><PREP><SELRESTRS><SELRESTR Value="+" type="src"/></SELRESTRS></PREP><VP value="Eventuality"/></SYNTAX>
    <SEMANTICS><PRED value="co-temporal"><ARGS>
      <ARG type="Event" value="e1"/><ARG type="PredSpecific" value="ë2"/>
    </ARGS></PRED></SEMANTICS>
  </FRAME></FRAMES>
  <SUBCLASSES><VNSUBCLASS ID="dawdle_on-200.1-1" features="+slow"><MEMBERS/><SUBCLASS/></VNSUBCLASS></SUBCLASSES>
</VNCLASS>"""

WORDNET = {
    "data.verb": "  1 licence\n"
    "01 35 v 02 zap 0 frazzle 0 001 @ 02 v 0000 01 + 08 00 | a secret gloss\n"
    "02 35 v 01 harm 0 000 01 + 08 00 | gloss\n",
    "index.verb": "frazzle v 1 0 1 0 01\nharm v 1 0 1 0 02\nzap v 1 1 @ 1 0 01\n",
    "data.noun": "11 04 n 01 zappage 0 001 + 01 v 0101 | gloss\n"
    "12 18 n 01 zapper 0 001 + 01 v 0101 | gloss\n"
    "13 15 n 01 Zapland 0 000 | gloss\n",
    "index.noun": "zapland n 1 0 1 0 13\nzappage n 1 0 1 0 11\nzapper n 1 0 1 0 12\n",
    "verb.exc": "zapt zap\n",
    "noun.exc": "zappagen zappage\n",
    "cntlist.rev": "zap%2:35:00:: 1 7\nzapper%1:18:00:: 1 3\n",
}


def folder_of(path, files):
    path.mkdir()
    for name, text in files.items():
        (path / name).write_text(text, encoding="utf-8")
    return str(path)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    files = {"zap-42.9.xml": STYLE_33, "named-otherwise.xml": STYLE_34, "zap-42.9.xml~": "a stray backup"}
    return folder_of(tmp_path_factory.mktemp("source") / "verbnet", files)


@pytest.fixture(scope="module")
def graph(source, tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    assert main(["verbnet", source, str(out)]) == 0
    return Graph().parse(out / "verbnet.ttl").parse(out / "verbnet-frames.ttl")


def strings(graph, subject, path):
    return sorted(map(str, graph.objects(subject, path)))


def test_classes_hang_under_their_groups(graph):
    chain = list(graph.transitive_objects(VN["zap-42.9-1"], RDFS.subClassOf))
    assert chain == [VN["zap-42.9-1"], VN["zap-42.9"], VN["levin-42"], SQ.Event]
    assert strings(graph, VN["levin-42"], RDFS.label) == ["Verbs of killing"]
    assert SQ.Event in graph.transitive_objects(VN["dawdle_on-200.1-1"], RDFS.subClassOf)


def test_phrasal_members_are_spelt_one_way(graph):
    assert strings(graph, VN["zap-42.9"], LEX.member) == ["laser-zap", "zap", "zap_out"]
    assert strings(graph, VN["dawdle_on-200.1"], LEX.member) == ["dawdle_on"]


def test_roles_keep_their_order_and_restrictions(graph):
    uses = sorted(graph.objects(VN["zap-42.9"], LEX.roleUse), key=lambda use: graph.value(use, LEX.position))
    assert [graph.value(use, LEX.role) for use in uses] == [ROLE.Patient, ROLE.Agent]
    assert graph.value(uses[1], LEX.restriction) is None
    restriction = graph.value(uses[0], LEX.restriction)
    assert strings(graph, restriction, RDFS.label) == ["human or (location and not region)"]
    assert strings(graph, restriction, LEX.anyOf / LEX.broader / RDFS.label) == ["animate"]
    assert strings(graph, restriction, LEX.anyOf / LEX.allOf / LEX.excludes / RDFS.label) == ["region"]


def test_an_unknown_role_is_a_participant(graph):
    assert graph.value(ROLE.Novelty, RDFS.subPropertyOf) == SQ.participant
    assert graph.value(ROLE.Eventuality, RDFS.subPropertyOf) == ROLE.Theme


def test_frames_keep_syntax_and_semantics_but_no_example(graph):
    assert strings(graph, VN["zap-42.9"], LEX.frame / LEX.syntax) == ["Agent V Patient<+plural> {with by} (it)"]
    assert strings(graph, VN["dawdle_on-200.1"], LEX.frame / LEX.syntax) == ["{+src} Eventuality"]
    (statement,) = graph.objects(VN["zap-42.9"], LEX.frame / LEX.semantics)
    assert strings(graph, statement, RDFS.label) == ["not alive(result(E), ?Patient)"]
    assert strings(graph, statement, LEX.polarity) == ["negative"]
    assert graph.value(statement, LEX.argument1) == Literal("result(E)")
    assert graph.value(statement, LEX.argument2) == ROLE.Patient
    assert not any("moth" in value for value in graph.objects())


def test_runs_give_the_same_bytes(source, tmp_path):
    for seed in "12":
        command = [sys.executable, "-m", "sequela.ontology.compiler", "verbnet", source, str(tmp_path / seed)]
        subprocess.run(command, check=True, env={**os.environ, "PYTHONHASHSEED": seed})
    for name in ("verbnet.ttl", "verbnet-frames.ttl"):
        assert (tmp_path / "1" / name).read_bytes() == (tmp_path / "2" / name).read_bytes()


def test_english_tables(tmp_path):
    assert main(["english", folder_of(tmp_path / "wordnet", WORDNET), str(tmp_path)]) == 0
    assert (tmp_path / "english.tsv").read_text().splitlines()[2:] == [
        *("[verbs]", "frazzle", "harm", "zap\t7"),
        *("[nouns]", "zappage", "zapper"),
        *("[irregular-verbs]", "zapt\tzap"),
        *("[irregular-nouns]", "zappagen\tzappage"),
        *("[related-verbs]", "frazzle\tzap harm", "zap\tfrazzle harm"),
        *("[verbs-of-nouns]", "zappage\tzap"),
    ]


@pytest.mark.parametrize(
    ("target", "files", "message"),
    [
        ("verbnet", {}, "has no .xml files"),
        ("verbnet", {"a.xml": "<VNCLASS"}, "a.xml: unclosed token: line 1"),
        ("verbnet", {"a.xml": "<html/>"}, "expected a VerbNet class"),
        ("verbnet", {"a.xml": STYLE_33, "b.xml": STYLE_33}, "b.xml: the class zap-42.9 is defined twice"),
        ("verbnet", {"a.xml": STYLE_33.replace('"Agent"', '"Two words"')}, "'Two words'"),
        ("english", {}, "data.verb is missing"),
        ("english", {**WORDNET, "data.verb": "nonsense\n"}, "is not a WordNet 3 database"),
    ],
)
def test_a_bad_source_is_explained_and_nothing_is_written(tmp_path, capsys, target, files, message):
    assert main([target, folder_of(tmp_path / "source", files), str(tmp_path / "out")]) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
