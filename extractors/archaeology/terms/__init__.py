"""Links a record's entities to thesauri and gazetteers, and gives periods their years."""

from sequela.extractors.archaeology.terms.linker import TermLinker

__all__ = ["TermLinker"]
