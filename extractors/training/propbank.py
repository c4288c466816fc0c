"""PropBank's links to VerbNet, as training labels."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from sequela.extractors.training.texts import json_lines
from sequela.ontology.lexicon import Lexicon


class PropBankLinks:
    def __init__(self, data: Path, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._renumbered = {
            top.partition("-")[0]: top for top in sorted({each.top for each in lexicon.classes.values()})
        }
        self.classes_of_roleset: dict[str, list[str]] = {}
        self.classes_of_lemma: dict[str, set[str]] = defaultdict(set)
        self._roles: dict[str, set[tuple[str, str, str]]] = {}
        for roleset in json_lines(data / "roles/propbank-frames/rolesets.jsonl.gz"):
            roles = {
                (top, f"ARG{role['n']}", name) for role in roleset["roles"] for top, name in self._linked(role["links"])
            }
            classes = {top for top, _, _ in roles} | {top for top, _ in self._linked(roleset["lexlinks"])}
            self._roles[roleset["id"]] = roles
            self.classes_of_roleset[roleset["id"]] = sorted(classes)
            for alias, _ in roleset["aliases"]:
                self.classes_of_lemma[alias] |= classes

    def _linked(self, links: list[list[str]]) -> Iterator[tuple[str, str]]:
        for resource, _, name, detail, *_ in links:
            if resource == "VerbNet":
                known = self._lexicon.classes.get(name)
                top = known.top if known else self._renumbered.get(name.partition("-")[0])
                if top:
                    yield top, detail

    def usual_roles(self, uses: Counter[str]) -> dict[str, dict[str, str]]:
        """For each class and PropBank label, the role that wins a vote of rolesets, weighted by their `uses`."""
        spellings = {
            (each.top, role.lower().replace("-", "_")): role
            for each in self._lexicon.classes.values()
            for role in each.roles
        }
        votes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for roleset, roles in self._roles.items():
            for top, label, name in sorted(roles):
                if role := spellings.get((top, name.lower().replace("-", "_"))):
                    votes[top, label][role] += 1 + uses[roleset]
        usual: dict[str, dict[str, str]] = defaultdict(dict)
        for (top, label), counts in sorted(votes.items()):
            if label[3:].isdigit():
                usual[top][label] = counts.most_common(1)[0][0]
        return dict(usual)
