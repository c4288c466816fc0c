"""Works out the conditions that a query's parameters have already decided, and drops the branches that they close."""

from collections.abc import Mapping

from pyoxigraph import Store

from sequela.queries.remote.syntax import Brackets, Clause, Group, Item, split, variables, written


def fold(group: Group, prefixes: Mapping[str, str]) -> bool:
    """Returns whether the group can still match."""
    kept, can_match = [], True
    for clause in group.clauses:
        branches = [each for each in clause.groups if fold(each, prefixes)]
        if clause.keyword == "FILTER":
            condition = _condition(clause.items, prefixes)
            can_match &= condition is not False
            if not isinstance(condition, bool):
                kept.append(Clause("FILTER", [Brackets(condition)]))
        elif clause.groups and not branches:
            can_match &= clause.keyword in ("OPTIONAL", "MINUS")
        else:
            kept.append(Clause(clause.keyword, clause.items, branches))
    group.clauses = kept if can_match else [Clause("FILTER", [Brackets(["false"])])]
    return can_match or _counts_nothing(group)


def _counts_nothing(group: Group) -> bool:
    """An aggregate with no GROUP BY may give a row even so."""
    return "GROUP" not in group.modifiers and any(isinstance(item, Brackets) for item in group.head)


def _condition(items: list[Item], prefixes: Mapping[str, str]) -> bool | list[Item]:
    """An error counts as false, which is right under && and ||, and no negation is entered."""
    for operator, decisive in (("||", True), ("&&", False)):
        if operator in items:
            parts = [_condition(operand, prefixes) for operand in split(items, operator)]
            if any(part is decisive for part in parts):
                return decisive
            undecided = [item for part in parts if not isinstance(part, bool) for item in (operator, *part)]
            return undecided[1:] or not decisive
    if len(items) == 1 and isinstance(items[0], Brackets):
        inside = _condition(items[0].items, prefixes)
        return inside if isinstance(inside, bool) else [Brackets(inside)]
    if variables(items) or "EXISTS" in written(items).upper():
        return items
    return bool(Store().query(f"ASK {{ FILTER ({written(items)}) }}", prefixes=dict(prefixes)))
