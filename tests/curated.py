"""Curators' files for the tests of the ontology's export and checks."""

from sequela.ontology.vocabulary import PREFIXES

HEAD = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in (PREFIXES | {"ex": "https://example.org/"}).items())

MARKUP = '</dd><script>document.title = "run"</script><img src=x onerror=alert(1)> & "Δ" 地震\r\nnext'

# As curators write: with imports, and with little declared.
LOOSE = r"""
ex:mine a owl:Ontology ; owl:imports <http://127.0.0.1:9/never> ; rdfs:label "Mine" .
vn:dox-37.90 rdfs:subClassOf vn:levin-37 ; lex:arg0 role:Agent ; lex:member "dox" .
type:Doxing rdfs:subClassOf type:Crime ; lex:wholeClass vn:dox-37.90 ; lex:noun "doxing" ; ex:checkedBy "AB" , ex:ana ;
    rdfs:label "Doxing"@en ; dcterms:created "2020-01-01"^^xsd:date ; ex:weight "3"^^ex:grams ;
    skos:definition "</dd><script>document.title = \"run\"</script><img src=x onerror=alert(1)> & \"Δ\" 地震\r\nnext" .
role:Victim rdfs:subPropertyOf role:Patient .
ex:Ship a rdfs:Class ; rdfs:subClassOf sq:Thing ,
    [ a owl:Restriction ; owl:onProperty ex:flag ; owl:someValuesFrom sq:Country ] .
ex:tonnage a rdf:Property ; rdfs:domain ex:Ship ; rdfs:range xsd:integer .
ex:heron a ex:Ship ; ex:tonnage 40 ; rdfs:seeAlso <javascript:alert(1)> .
ex:ana a sq:Person ; rdfs:label "Ana Córdoba" .
ex:camp a sq:Place ; rdfs:label "Camp Larkspur" ; wgs84:lat 34.6 ; wgs84:long 69.3 ;
    gn:parentFeature <https://sws.geonames.org/1138958/> .
rule:over lex:ruleConfidence 0 .
"""


def addition(folder, turtle, name="mine.ttl"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(HEAD + turtle, "utf-8")
    return folder / name
